"""Incidents, their reports and entities, and their indexes."""
