"""Reading and naming a model's topics."""
