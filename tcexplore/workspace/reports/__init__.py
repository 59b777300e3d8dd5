"""Accounts of a whole model: its overview, its report, and word clouds to export."""
