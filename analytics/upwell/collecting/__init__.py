"""Filling the library from files, feeds and PubMed. Nothing here prints: it returns results and reports progress."""
