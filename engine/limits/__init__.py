"""The limits on remote models that a whole fleet shares."""
