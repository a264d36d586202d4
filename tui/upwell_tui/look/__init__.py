"""Colours, symbols and the fitting of text into cells."""
