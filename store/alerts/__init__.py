"""Watchlists, their alerts, and the outbox."""
