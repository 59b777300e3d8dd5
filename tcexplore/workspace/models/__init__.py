"""Opening a stored model."""
