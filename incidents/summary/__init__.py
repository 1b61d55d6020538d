"""An incident as the sum of its reports."""
