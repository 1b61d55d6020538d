"""Python, YAML and live classes become specs; `assembly` checks a spec and makes it a schema."""
