"""Extractions, their steps and calls, and the workers that run them."""
