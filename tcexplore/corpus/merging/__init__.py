"""Finding the copies of one paper among records, and keeping the best of each."""
