"""The strategy for small local models: it proposes by similarity and lets the model score. Start at `agents.py`."""

REVISION = 3
"""Raise it with any change that alters events, so that finished documents become new work."""
