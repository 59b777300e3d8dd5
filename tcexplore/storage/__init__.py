"""The one way to store a thing: sealed folders of a kind, on a shelf or derived from a version."""
