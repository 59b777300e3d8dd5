"""Listing, renaming and deleting what is stored."""
