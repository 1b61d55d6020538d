"""From what a user chose to the snapshot that work runs under."""
