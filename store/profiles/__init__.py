"""Profiles, their snapshots and their students."""
