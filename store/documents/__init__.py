"""Documents, their texts and records, and their removal."""
