"""Fitting the weights by which reports are grouped into incidents."""
