"""A fitted model joined to its corpus, and the questions that it answers."""
