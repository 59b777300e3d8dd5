"""Recommending headings for texts, and saying why."""
