"""The parts of the Search PubMed page."""
