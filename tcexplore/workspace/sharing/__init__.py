"""A model as one file for a colleague."""
