"""The four panes. Each shows what it is given, and knows nothing of the others."""
