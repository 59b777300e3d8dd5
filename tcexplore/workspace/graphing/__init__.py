"""Drawing and comparing concept graphs."""
