"""The statistics, related terms and groups of Whitney, Engel and Cramer (2009)."""
