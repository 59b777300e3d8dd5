"""Looking up a word."""
