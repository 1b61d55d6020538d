"""The coding agent: Python that builds each hypothesis's event."""
