"""Settings, defined once for flags, `EVENTWIRE_*` variables and `eventwire.toml`."""
