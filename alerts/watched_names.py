"""The ids that a name on a watchlist would have in an article."""

import re

from ..incidents.entities.names import initials, name_words
from ..schemas.entity import entity_id
from ..schemas.watchlist import WatchedName

_ASIDE = re.compile(r"\(([^()]*)\)")
_ALSO = re.compile(
    r"(?:formerly|previously|now|also|aka|a\.k\.a\.|fka|dba|d/b/a|t/a|trading as)(?: known as)?:? (.+)", re.I
)
_WITHOUT_UMLAUTS = str.maketrans(dict(zip("äöüøåÄÖÜØÅ", ["ae", "oe", "ue", "oe", "aa"] * 2, strict=True)))


def entity_ids_of(watched: WatchedName) -> set[str]:
    spellings = [watched.name, *watched.aliases]
    spellings += [spelling.translate(_WITHOUT_UMLAUTS) for spelling in spellings if not spelling.isascii()]
    return {entity_id(key) for spelling in spellings for key in _keys(spelling) if key}


def _keys(spelling: str) -> list[str]:
    """A remark in brackets is another name in "Orrin Savings Bank (OSB)", and none in "Acme (UK) Ltd"."""
    words = name_words(_ASIDE.sub(" ", spelling))
    keys = ["".join(name_words(spelling)), "".join(words)]
    for aside in _ASIDE.findall(spelling):
        also = _ALSO.fullmatch(aside.strip())
        key = "".join(name_words(also[1] if also else aside))
        keys += [key] if also or (len(words) > 1 and key == initials(words)) else []
    return keys
