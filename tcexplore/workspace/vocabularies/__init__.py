"""Loading MeSH or UMLS."""
