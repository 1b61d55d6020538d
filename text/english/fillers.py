"""Words that two copies of one story may differ in."""

_HEDGES = "about almost approximately around at estimated fewer least less more nearly over roughly some than to up"
QUALIFIERS = frozenset(_HEDGES.split())
_ASIDES = "said says stated told announced reported confirmed added according that has have also company firm a an the"
FILLERS = frozenset(_ASIDES.split())
