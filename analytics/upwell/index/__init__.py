"""Which documents hold which terms: segments, counts and queries."""
