"""The people, organisations, places and things that an article names."""
