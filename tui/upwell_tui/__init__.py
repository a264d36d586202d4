"""The terminal front ends: the command line and the app."""
