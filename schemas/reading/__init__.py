"""Python, YAML and live classes become drafts; `assembly` checks a draft and makes it a schema."""
