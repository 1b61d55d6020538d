"""The strategy for small local models: they judge sentences and point at words. Start at `agents.py`."""

REVISION = 5
"""Raise it with any change that alters events."""
