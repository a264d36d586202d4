"""Where documents come from: files, feeds and PubMed."""
