"""Fitting the heads that say what happened to whom. `incidents/happenings/` runs them."""
