"""From raw text to words, phrases and fingerprints."""
