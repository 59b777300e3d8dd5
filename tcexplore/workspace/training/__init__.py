"""Training a model, training it further, and repairing it."""
