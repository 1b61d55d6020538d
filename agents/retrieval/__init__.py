"""The retrieval agent: examples of each event type, and the windows and types worth planning for."""
