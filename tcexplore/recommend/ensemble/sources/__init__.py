"""The sources of candidates, one in each file."""
