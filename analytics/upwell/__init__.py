"""Upwell shows what is rising in a stream of text."""
