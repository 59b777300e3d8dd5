"""Finding and reading MeSH headings, and browsing their tree."""
