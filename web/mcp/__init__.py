"""The read-only MCP server, through which an assistant asks the store."""
