"""Classifying papers by their graphs and by their words: labels, methods, cross-validation and results."""
