"""Inputs that are easy to misread silently. Each test is named after its folder in `cases/`."""

# Pages


# Feeds


# Values


# PDF


# Saved files


# Schemas
