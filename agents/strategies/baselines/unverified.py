"""The baselines' way out: their events get spans, and no second attempt."""

from collections import Counter
from collections.abc import Mapping

from ....schemas.event import Event
from ....schemas.model import Model
from ....settings.snapshot import Snapshot
from ....text.english.modality import judge_modality
from ...values import Attempt, Examples, Hypothesis, Mention, Window
from ...verification.binding import bind
from ...verification.checks import check
from ...verification.grounding import Ground
from ...verification.syntax import Construction
from ..base import Crew


def publish_unverified(
    snapshot: Snapshot, crew: Crew, model: Model, window: Window, examples: Mapping[str, Examples]
) -> tuple[tuple[Event, ...], Counter[str]]:
    """A baseline's events for a window. What has no span or no role is left out, and counted."""
    ground = Ground(window)
    pairs: list[tuple[Hypothesis, dict[str, list[str]]]]
    if snapshot.method.strategy == "embedding":
        pairs = [(mention.hypotheses[0], {}) for mention in crew.plan(window, examples).mentions]
    else:
        from .methods import run_baseline

        pairs = []
        for each in run_baseline(snapshot, model, window):
            known = snapshot.ontology.event_type(each.event_type)
            name = known.name if known else each.event_type
            places = tuple(ground.finder.find(each.trigger))
            pairs.append(
                (Hypothesis(trigger=each.trigger, event_type=name, confidence=1, places=places), each.arguments)
            )
    attempts = [Attempt(number=number, mention=Mention(hypotheses=(each,))) for number, (each, _) in enumerate(pairs)]
    calls = [
        Construction(repr(arguments), number, each.event_type, each.trigger, dict(arguments))
        for number, (each, arguments) in enumerate(pairs)
    ]
    events = []
    tally: Counter[str] = Counter()
    for number, (bound,) in bind(attempts, calls, ground).items():
        checked = check(bound, attempts[number].hypothesis, None, snapshot.ontology, ground)
        tally.update(proposed=checked.proposed, invented=checked.invented)
        if (event := checked.event) and event.confidence >= snapshot.method.min_confidence:
            events.append(
                event.model_copy(
                    update={"modality": judge_modality(window.document, event.trigger.start, event.trigger.end)}
                )
            )
    return tuple(events), +tally
