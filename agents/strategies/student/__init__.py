"""The strategy for a student: a small encoder with heads trained for one schema. Start at `strategy.py`."""
