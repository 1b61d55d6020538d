"""Verification's semantic question, asked of the whole sentence, and the user's counter-examples."""

from collections.abc import Sequence

from ....schemas.local import LocalModel
from ....schemas.ontology import EventType
from ....settings.snapshot import Snapshot
from ....text.english.words import MAX_SENTENCE
from ....text.windows import sentence_around
from ...prompting.templates import render
from ...values import Claim, Window
from .questions import statement, yes_odds

CLEAR_NO = -2.5
"""Log odds of yes below which a claim is refused."""
_ALIKE = 0.5


def judge(snapshot: Snapshot, model: LocalModel, window: Window, claims: Sequence[Claim]) -> list[str | None]:
    types = {each.name: each for each in snapshot.ontology.types}
    places = [sentence_around(window.document, each.trigger.start, each.trigger.end, MAX_SENTENCE) for each in claims]
    pairs = [(window.document[slice(*at)], types[each.event_type]) for at, each in zip(places, claims, strict=True)]
    prompts = [render(snapshot, "small_verification", text=text, statement=statement(each)) for text, each in pairs]
    return [
        f"the sentence does not say that {statement(each)}" if odds < CLEAR_NO else _counter_example(model, text, each)
        for (text, each), odds in zip(pairs, yes_odds(model, "verification", prompts), strict=True)
    ]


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
