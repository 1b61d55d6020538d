"""The parts of `ops/fit_weights.py`."""
