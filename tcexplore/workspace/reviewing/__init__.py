"""Deciding on recommended headings."""
