"""The Agent-Event-Coder method. Start at `chain.py`."""
