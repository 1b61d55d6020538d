"""Reviewing: making decisions, and reading the log, the queue and the labels that they leave."""
