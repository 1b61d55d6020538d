"""Values, event types, settings, errors and protocols that every other folder shares."""
