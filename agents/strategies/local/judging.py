"""Verification's semantic question, asked of the whole sentence, and the user's counter-examples."""

from collections.abc import Sequence

from ....schemas.local import LocalModel, Statement
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import passage_around
from ...values import Claim, Window
from .kinds import narrowed
from .questions import DefinitionQuestions, claim_about, statement
from .similarity import Lexicon

CLEAR_NO = -4.0
"""A claim is refused if the log odds of both its definition and its name are below this."""
_ALIKE = 0.5


def judge(
    snapshot: Snapshot,
    model: LocalModel,
    lexicon: Lexicon,
    questions: DefinitionQuestions,
    window: Window,
    claims: Sequence[Claim],
) -> list[str | None]:
    types = {event_type.name: event_type for event_type in snapshot.ontology.types}
    pairs = []
    for claim in claims:
        start, end = passage_around(window.document, (claim.trigger.start, claim.trigger.end))
        sentence = window.document[start:end]
        pairs.append((sentence, narrowed(lexicon, types[claim.event_type], sentence)))
    answers = questions.states_definition("verification", pairs)
    return [_refusal(snapshot, model, *pair, odds) for pair, odds in zip(pairs, answers, strict=True)]


def _refusal(snapshot: Snapshot, model: LocalModel, sentence: str, event_type: EventType, odds: float) -> str | None:
    if (
        odds < CLEAR_NO
        and sentence not in event_type.examples
        and not _fits_name(snapshot, model, sentence, event_type)
    ):
        return (
            f"the sentence does not say that {statement(event_type)}; "
            "if it should count, widen the definition's first sentence"
        )
    return _counter_example(model, sentence, event_type)


def _fits_name(snapshot: Snapshot, model: LocalModel, sentence: str, event_type: EventType) -> bool:
    """The second opinion. A definition often names participants that the sentence leaves out."""
    (found,) = model.entail("verification", [Statement(claim_about(snapshot, event_type, "name"), sentence)])
    return found.odds >= CLEAR_NO


def _counter_example(model: LocalModel, sentence: str, event_type: EventType) -> str | None:
    """A refusal if the sentence is more like one of the type's counter-examples than like anything that shows it."""
    against = event_type.counter_examples
    if not against:
        return None
    vectors = model.embed([sentence, *against, *event_type.examples, statement(event_type)])
    likeness = vectors[1:] @ vectors[0]
    nearest = int(likeness.argmax())
    if nearest < len(against) and likeness[nearest] > _ALIKE:
        return f"the sentence is most like the counter-example {against[nearest]!r}"
    return None
