"""The ways to run the four agents: with a remote model, with local ones, as in the paper, or as a baseline."""
