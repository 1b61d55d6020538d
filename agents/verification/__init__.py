"""The verification agent: the structural, type, grounding and semantic checks."""
