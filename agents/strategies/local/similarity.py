"""The cheap first look: how near each sentence and its words are to each event type, by embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ....schemas.local import Embedder, Floats
from ....schemas.ontology import EventType
from ....text.english import grammar
from ....text.english.words import Word, content_words, is_content, spelled_out, stem, words_of
from ....text.windows import Range
from .phrases import is_verb
from .ranking import Features

_HAPPENINGS = "happened arrival opened decision changing collapse launched removal won agreement destroy increase"
_THINGS = "people worker company building owners computer city official equipment group customers document"
_NEVER_TRIGGERS = grammar.DETERMINERS | grammar.PRONOUNS | grammar.VERB_GROUP | {"and", "or", "of"}
_NEIGHBOURS = 4
"""Sentences on each side whose topic is a sentence's context."""


class Lexicon:
    """Word vectors, each computed once. Thread-safe."""

    _LIMIT = 50_000

    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._known: dict[str, Floats] = {}

    def vectors(self, words: Sequence[str]) -> Floats:
        # A full table is replaced, not emptied: other threads may be reading it.
        known = self._known = self._known if len(self._known) < self._LIMIT else {}
        if new := [word for word in dict.fromkeys(words) if word not in known]:
            known.update(zip(new, self.embedder.embed(new), strict=True))
        return np.stack([known[word] for word in words])


class TypeVectors:
    """One event type as vectors. Its cues count as words of its definition."""

    def __init__(self, lexicon: Lexicon, event_type: EventType, cues: Sequence[str] = ()) -> None:
        name = spelled_out(event_type.name)
        defining = content_words(f"{name} {event_type.description} {event_type.mention}")
        self.event_type = event_type
        self.words = list(dict.fromkeys([name, *defining, *cues]))
        self.word_vectors = lexicon.vectors(self.words)
        self.stems = {stem(word) for word in self.words}
        self.role_stems = {stem(word) for role in event_type.roles for word in spelled_out(role.name).split()}
        self.centre = _direction(self.word_vectors)
        self.topic = lexicon.embedder.embed([f"{name}: {event_type.description}"])[0]


@dataclass(frozen=True, slots=True)
class Pairing:
    """A sentence and an event type that it may state."""

    sentence: Range
    event_type: EventType
    words: list[Word]
    """Those that could be a trigger."""
    features: list[Features]
    """For each word."""


def compare(lexicon: Lexicon, text: str, sentences: Sequence[Range], types: Sequence[TypeVectors]) -> list[Pairing]:
    """Every sentence with every type."""
    if not sentences or not types:
        return []
    sentence_vectors = lexicon.embedder.embed([text[start:end] for start, end in sentences])
    topics = cosines(sentence_vectors, np.stack([vectors.topic for vectors in types]))
    centres = np.stack([vectors.centre for vectors in types])
    happening = _direction(lexicon.vectors(_HAPPENINGS.split())) - _direction(lexicon.vectors(_THINGS.split()))
    pairings = []
    for number, sentence in enumerate(sentences):
        tokens = words_of(text, *sentence)
        possible = [at for at, word in enumerate(tokens) if _may_be_trigger(word)]
        if not possible:
            continue
        words = [tokens[at] for at in possible]
        word_vectors = lexicon.vectors([word.lower for word in words])
        stems = [stem(word.lower) for word in words]
        eventful = cosines(word_vectors, happening[None])[:, 0].tolist()
        forms = [_form(tokens, at) | {"happening": cosine} for at, cosine in zip(possible, eventful, strict=True)]
        context = topics[max(0, number - _NEIGHBOURS) : number + _NEIGHBOURS + 1].mean(axis=0)
        to_centres = cosines(word_vectors, centres)
        behind = to_centres.max(axis=1, keepdims=True) - to_centres
        for column, vectors in enumerate(types):
            to_words = cosines(word_vectors, vectors.word_vectors)
            columns = {
                "name": to_words[:, 0].tolist(),
                "nearest": to_words.max(axis=1).tolist(),
                "centre": to_centres[:, column].tolist(),
                "centre_behind": behind[:, column].tolist(),
                "definition": cosines(word_vectors, vectors.topic[None])[:, 0].tolist(),
                "is_known": [root in vectors.stems for root in stems],
                "is_role": [root in vectors.role_stems for root in stems],
            }
            whole = {
                "topic": float(topics[number, column]),
                "topic_behind": float(topics[number].max() - topics[number, column]),
                "context": float(context[column]),
            }
            features = [
                form | whole | {name: values[row] for name, values in columns.items()} for row, form in enumerate(forms)
            ]
            pairings.append(Pairing(sentence, vectors.event_type, words, features))
    return pairings


def cosines(rows: Floats, columns: Floats) -> Floats:
    found: Floats = np.einsum("rd,cd->rc", rows, columns)
    return found


def _may_be_trigger(word: Word) -> bool:
    return word.text.isalpha() and 1 < len(word.text) < 30 and word.lower not in _NEVER_TRIGGERS


def _form(words: list[Word], at: int) -> Features:
    """What the word's shape and neighbours say about its part in the sentence."""
    word = words[at].lower
    before = words[at - 1].lower if at else ""
    verb = is_verb(words, at)
    return {
        "content": is_content(word),
        "past": grammar.is_past(word),
        "verb": verb,
        "adjective": grammar.is_past(word) and before in (grammar.DETERMINERS | grammar.PREPOSITIONS) - {"that"},
        "doer": word.endswith(("er", "ers", "or", "ors", "ist", "ists", "ant", "ants")) and not verb,
        "proper": at > 0 and words[at].text[0].isupper() and not _is_title_case(words),
    }


def _is_title_case(words: list[Word]) -> bool:
    return not any(word.text.islower() and is_content(word.text) for word in words)


def _direction(vectors: Floats) -> Floats:
    total: Floats = vectors.sum(axis=0)
    return total / np.float32(np.linalg.norm(total))
