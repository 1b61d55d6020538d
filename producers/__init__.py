"""Feeds and files to documents."""
