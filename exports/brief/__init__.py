"""The brief: one outline, written as Markdown or as HTML."""
