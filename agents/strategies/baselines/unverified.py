"""The baselines' way out: their events get spans, and no second attempt."""

from collections import Counter
from collections.abc import Sequence

from ....settings.snapshot import Snapshot
from ....text.english.modality import judge_modality
from ....text.spans import Finder
from ...values import Attempt, BaselineEvent, Hypothesis, Mention, Unverified, Window
from ...verification.binding import bind
from ...verification.checks import check
from ...verification.grounding import Ground
from ...verification.syntax import Construction


def ground_proposals(snapshot: Snapshot, window: Window, proposals: Sequence[BaselineEvent]) -> Unverified:
    finder = Finder(window.document, window.start, window.end)
    pairs = []
    for proposal in proposals:
        known = snapshot.ontology.event_type(proposal.event_type)
        hypothesis = Hypothesis(
            trigger=proposal.trigger,
            event_type=known.name if known else proposal.event_type,
            confidence=1,
            places=tuple(finder.find(proposal.trigger)),
        )
        pairs.append((hypothesis, proposal.arguments))
    return ground_hypotheses(snapshot, window, pairs)


def ground_hypotheses(
    snapshot: Snapshot, window: Window, pairs: Sequence[tuple[Hypothesis, dict[str, list[str]]]]
) -> Unverified:
    """The events of hypotheses with their arguments. What has no span or no role is left out, and counted."""
    ground = Ground(window)
    attempts, calls = [], []
    for number, (hypothesis, arguments) in enumerate(pairs):
        attempts.append(Attempt(number=number, mention=Mention(hypotheses=(hypothesis,))))
        calls.append(Construction(repr(arguments), number, hypothesis.event_type, hypothesis.trigger, dict(arguments)))
    events = []
    tally: Counter[str] = Counter()
    for number, (bound,) in bind(attempts, calls, ground).items():
        checked = check(bound, attempts[number].hypothesis, None, snapshot.ontology, ground)
        tally.update(proposed=checked.proposed, invented=checked.invented)
        if (event := checked.event) and event.confidence >= (snapshot.method.min_confidence or 0):
            modality = judge_modality(window.document, event.trigger.start, event.trigger.end)
            events.append(event.model_copy(update={"modality": modality}))
    return Unverified(events=tuple(events), tally=+tally)
