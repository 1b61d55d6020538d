"""One file per store format."""
