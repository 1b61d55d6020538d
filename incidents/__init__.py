"""From mentions to incidents. Pure: nothing here reads the store."""
