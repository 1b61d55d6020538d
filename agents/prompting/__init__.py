"""What the agents share to talk to a model: templates, quoting, and reading replies."""
