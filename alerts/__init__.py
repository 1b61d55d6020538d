"""Watchlists, alerts and webhooks: matching, wording, the outbox and sending."""
