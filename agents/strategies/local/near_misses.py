"""Why a sentence that nearly gave an event did not, and what the user can add to the schema."""

from collections.abc import Sequence

from .questions import statement
from .triggers import Candidate, Judged

MAX_NOTES = 10
_NEARLY = 0.04
"""The least confidence that is worth a note."""
_UNLIKE_A_TRIGGER = -3.0
"""The log odds below which a sentence's best word is not worth naming."""
_QUOTED = 160


def explain(
    text: str, judged: Sequence[Judged], candidates: Sequence[Candidate], kept: Sequence[Candidate], least: float
) -> tuple[str, ...]:
    """A note for each sentence and type that came close, the closest first."""
    best: dict[int, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.confidence):
        best[id(candidate.pairing)] = candidate
    told = {candidate.pairing.sentence for candidate in kept}
    found = {id(candidate.pairing) for candidate in kept}
    notes = []
    for sentence in judged:
        pairing = sentence.pairing
        nearest = best.get(id(pairing))
        confidence = nearest.confidence if nearest else 0.0
        # Where the sentence gave an event of another type, only a close call is news.
        is_told = pairing.sentence in told
        is_close = confidence >= least / 2 if is_told else (confidence >= _NEARLY or sentence.named > 0)
        if is_close and id(pairing) not in found:
            quoted = _shortened(text[slice(*pairing.sentence)])
            notes.append((confidence, f"Nearly {pairing.event_type.name}: «{quoted}» {_why(sentence, nearest, least)}"))
    return tuple(note for _, note in sorted(notes, key=lambda note: -note[0])[:MAX_NOTES])


def _why(sentence: Judged, nearest: Candidate | None, least: float) -> str:
    event_type = sentence.pairing.event_type
    as_example = f"add the sentence to the examples of {event_type.name}"
    doubted = nearest is not None and nearest.features["entailed"] < 0
    if nearest is None or nearest.features["ranked"] < _UNLIKE_A_TRIGGER:
        if doubted:
            return (
                f"It fits the type's name, but the model doubts that it says that {statement(event_type)}. "
                f"If it counts, widen the definition's first sentence to cover it, or {as_example}."
            )
        return (
            "It is about such an event, but no word of it stands out as the trigger. "
            f"If it counts, put its verb or noun in the definition, or {as_example}."
        )
    word = nearest.word.text
    score = f"confidence {min(nearest.confidence, least - 0.01):.2f}, and {least:.2f} is needed"
    if not event_type.description.strip():
        return f'"{word}" has {score}. {event_type.name} has no definition: write one sentence that says what happens.'
    if doubted:
        return (
            f'"{word}" could be the trigger, but the model doubts that the sentence says that {statement(event_type)} '
            f"({score}). If it counts, widen the definition's first sentence to cover it, or {as_example}."
        )
    return (
        f'It fits the definition, but the model doubts that "{word}" names the event ({score}). '
        f'If it counts, use "{word.lower()}" in the definition, or {as_example}.'
    )


def _shortened(sentence: str) -> str:
    plain = " ".join(sentence.split())
    return plain if len(plain) <= _QUOTED else plain[: _QUOTED - 1] + "…"
