"""Asking PubMed, and fetching its papers."""
