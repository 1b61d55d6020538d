"""Feeds to documents: parsing, identity, scheduling and the poll."""
