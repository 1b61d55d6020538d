"""Pure text handling: windows, span matching, dates and numbers."""
