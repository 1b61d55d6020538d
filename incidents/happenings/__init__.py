"""Whom an article's events happened to, which are its news, and when. Start at `ranking.py`."""
