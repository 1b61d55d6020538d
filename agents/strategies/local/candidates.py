"""Proposing triggers: words whose embedding is near an event type's cues."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ....schemas.local import Embedder, Floats
from ....schemas.ontology import EventType
from ....text.english import grammar
from ....text.english.words import Word, content_words, is_content, passages, spelled_out, stem, words_of
from ....text.windows import Range
from ...values import Examples, Window
from .phrases import is_verb

_NEAR = 0.55
"""A word further than this from all of a type's cues and definition is not considered."""

_HAPPENINGS = "happened arrival opened decision changing collapse launched removal won agreement destroy increase"
_THINGS = "people worker company building owners computer city official equipment group customers document"


@dataclass(frozen=True, slots=True)
class Candidate:
    """A word that may state an event of a type, and the evidence so far."""

    word: Word
    sentence: Range
    event_type: EventType
    cue: str
    features: dict[str, float]


class _Profile:
    """One event type as vectors."""

    def __init__(self, event_type: EventType, examples: Examples, lexicon: "Lexicon") -> None:
        name = spelled_out(event_type.name)
        self.event_type = event_type
        self.defining = content_words(f"{name} {event_type.description} {event_type.mention}") or [name]
        self.cues = list(dict.fromkeys([name, *examples.cues, *_shown_cues(event_type, examples, lexicon)]))
        self.cue_vectors = lexicon.vectors(self.cues)
        self.defining_vectors = lexicon.vectors(self.defining)
        self.cue_stems = {stem(cue) for cue in self.cues}
        self.defining_stems = {stem(word) for word in self.defining}
        self.role_stems = {stem(word) for role in event_type.roles for word in spelled_out(role.name).split()}
        self.centre = _direction(self.cue_vectors)
        definition = f"{name}: {event_type.description}"
        self.topic = _direction(lexicon.embedder.embed([definition, *examples.sentences, *event_type.examples]))


class Lexicon:
    """Word vectors, each computed once."""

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


class Proposer:
    """Thread-safe."""

    def __init__(self, embedder: Embedder) -> None:
        self._lexicon = Lexicon(embedder)
        self._profiles: dict[tuple[str, Examples], _Profile] = {}

    def propose(self, window: Window, types: Sequence[EventType], examples: Mapping[str, Examples]) -> list[Candidate]:
        text = window.document
        places = passages(text, window.start, window.end)
        if not places or not types:
            return []
        profiles = [self._profile(each, examples.get(each.name, Examples())) for each in types]
        sentence_vectors = self._lexicon.embedder.embed([text[start:end] for start, end in places])
        topics = sentence_vectors @ np.stack([profile.topic for profile in profiles]).T
        happening = _direction(self._lexicon.vectors(_HAPPENINGS.split()))
        happening = happening - _direction(self._lexicon.vectors(_THINGS.split()))
        found = []
        for number, place in enumerate(places):
            words = words_of(text, *place)
            content = [at for at, word in enumerate(words) if is_content(word.text)]
            if not content:
                continue
            vectors = self._lexicon.vectors([words[at].lower for at in content])
            stems = [stem(words[at].lower) for at in content]
            around = topics[max(0, number - 4) : number + 5].mean(axis=0)
            centres = vectors @ np.stack([profile.centre for profile in profiles]).T
            for column, profile in enumerate(profiles):
                to_cues = vectors @ profile.cue_vectors.T
                to_definition = (vectors @ profile.defining_vectors.T).max(axis=1)
                for row in np.flatnonzero(np.maximum(to_cues.max(axis=1), to_definition) > _NEAR):
                    features = {
                        "cue": to_cues[row].max(),
                        "cues": centres[row, column],
                        "cues_behind": centres[row].max() - centres[row, column],
                        "is_cue": stems[row] in profile.cue_stems,
                        "definition": to_definition[row],
                        "in_definition": stems[row] in profile.defining_stems,
                        "is_role": stems[row] in profile.role_stems and not is_verb(words, content[row]),
                        "happening": vectors[row] @ happening,
                        "topic": topics[number, column],
                        "topic_behind": topics[number].max() - topics[number, column],
                        "context": around[column],
                    } | _form(words, content[row])
                    features["doer"] = features["doer"] and not features["is_cue"]  # "transfer" names no person
                    cue = profile.cues[int(to_cues[row].argmax())]
                    numbers = {name: float(value) for name, value in features.items()}
                    found.append(Candidate(words[content[row]], place, profile.event_type, cue, numbers))
        return found

    def _profile(self, event_type: EventType, examples: Examples) -> _Profile:
        key = (event_type.name, examples)
        if key not in self._profiles:
            self._profiles[key] = _Profile(event_type, examples, self._lexicon)
        return self._profiles[key]


def _shown_cues(event_type: EventType, examples: Examples, lexicon: Lexicon) -> list[str]:
    """From each of the user's examples, the word and the verb most like the type: one is its trigger, presumably."""
    centre = _direction(lexicon.vectors([spelled_out(event_type.name), *examples.cues]))
    groups = []
    for sentence in event_type.examples:
        words = words_of(sentence)
        verbs = [word.lower for at, word in enumerate(words) if is_content(word.text) and is_verb(words, at)]
        groups += [content_words(sentence), verbs]
    return [group[int((lexicon.vectors(group) @ centre).argmax())] for group in groups if group]


def _form(words: list[Word], at: int) -> dict[str, bool]:
    """What the word's shape and neighbours say about its part in the sentence."""
    word = words[at].lower
    before = words[at - 1].lower if at else ""
    after = words[at + 1].lower if at + 1 < len(words) else ""
    verb = before in grammar.VERB_GROUP or before in grammar.PRONOUNS
    return {
        "past": grammar.is_past(word),
        "verb": verb,
        "object": after in grammar.DETERMINERS,
        "adjective": grammar.is_past(word)
        and before in grammar.DETERMINERS | grammar.PREPOSITIONS
        and before != "that",
        "doer": word.endswith(("er", "ers", "or", "ors", "ist", "ists", "ant", "ants")) and not verb,
        "name": at > 0 and words[at].text[0].isupper(),
    }


def _direction(vectors: Floats) -> Floats:
    total: Floats = vectors.sum(axis=0)
    return total / np.float32(np.linalg.norm(total))
