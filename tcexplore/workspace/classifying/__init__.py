"""Classifying papers by their words and graphs."""
