"""Clients for feeds and PubMed, and lists of feeds."""
