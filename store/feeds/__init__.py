"""Feeds, their entries, and the index of copies."""
