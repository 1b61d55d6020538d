"""A PDF says only where each glyph is drawn. These modules make lines, columns and paragraphs of them again."""
