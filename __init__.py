"""Verified, structured events from a stream of news."""
