"""A definition that lists kinds, "a flood, storm or fire causes harm", is put to the model with only one of them.

Asked about the whole list, it says no to a sentence that tells of one kind.
"""

import re

from ....schemas.ontology import EventType
from ....text.english.words import content_words
from .similarity import Lexicon, cosines

_KIND = r"(?:an? )?[a-z-]+"
_KINDS = re.compile(rf"\b([Aa])n? ((?:{_KIND}, )+{_KIND},? or {_KIND})\b")
_BETWEEN = re.compile(r"(?:,? or |, )(?:an? )?")
NEAR = 0.5
"""The cosine from which a word of the sentence counts as being of a kind."""


def narrowed(lexicon: Lexicon, event_type: EventType, sentence: str) -> EventType:
    """The type with its list cut down to the kind that the sentence comes nearest, if it comes near any."""
    listed, words = _KINDS.search(event_type.description), content_words(sentence)
    if not (listed and words):
        return event_type
    kinds = _BETWEEN.split(listed[2])
    nearness = cosines(lexicon.vectors(kinds), lexicon.vectors(words)).max(axis=1)
    if nearness.max() < NEAR:
        return event_type
    kind = kinds[int(nearness.argmax())]
    article = listed[1] + "n" * (kind[0] in "aeiou")
    definition = f"{event_type.description[: listed.start()]}{article} {kind}{event_type.description[listed.end() :]}"
    return event_type.model_copy(update={"description": definition})
