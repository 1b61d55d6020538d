"""The simpler strategies that the paper compares its method with."""
