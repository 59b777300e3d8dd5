"""Measuring recommenders on a corpus."""
