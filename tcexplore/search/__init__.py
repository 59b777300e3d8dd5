"""Search strategies for PubMed and Ovid: their terms, their syntax, and what they find in a corpus."""
