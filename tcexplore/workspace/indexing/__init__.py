"""Indexing a whole corpus, or auditing its indexing."""
