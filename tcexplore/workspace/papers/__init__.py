"""Selecting papers, and seeing them as a list, a map or trends."""
