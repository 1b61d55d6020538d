"""Fitting the weights of the zero-shot method. Start at `__main__.py`."""
