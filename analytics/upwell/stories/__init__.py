"""Upwell's own statistic: bursts of terms against honest baselines, merged into one story for each event."""
