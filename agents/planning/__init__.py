"""The planning agent: the mentions in a window, each with ranked hypotheses."""
