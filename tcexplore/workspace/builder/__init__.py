"""Building a search for PubMed or Ovid, and testing it against papers that it should find."""
