"""Finding, opening and exporting corpora, and making sub-corpora."""
