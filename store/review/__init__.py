"""Decisions, and what they say about each event."""
