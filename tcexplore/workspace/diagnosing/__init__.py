"""Checking a model's topics."""
