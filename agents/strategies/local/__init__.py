"""The strategy for small local models: they judge sentences and point at words. Start at `agents.py`."""

REVISION = 4
"""Raise it with any change that alters events."""
