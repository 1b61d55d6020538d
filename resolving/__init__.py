"""Writing an article's reports into incidents, taking them out again, and rebuilding."""
