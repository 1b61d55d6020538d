"""The method from end to end: what each stage does with a job, and which jobs follow it.

    retrieve ─▶ plan (per window) ─▶ code (per batch) ─▶ verify ─▶ events
                                       ▲                   │
                                       └───────────────────┘ patch, or next hypothesis

Nothing here knows about queues or storage: a stage takes a job and returns an outcome.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field

from ..schemas.errors import ContextOverflow
from ..schemas.event import Event
from ..schemas.model import Model, Reply
from ..schemas.value import Value
from ..settings.snapshot import Snapshot
from ..text.windows import windows
from .loop import decide
from .prompting.replies import shown
from .retrieval.narrowing import TypeIndex
from .strategies.base import Crew
from .strategies.baselines.unverified import publish_unverified
from .values import Attempt, Examples, Mention, Plan, Window
from .verification.agent import verify

Stage = Literal["retrieve", "plan", "code", "verify"]

SMALLEST_WINDOW = 200
MAX_SPLITS_FOR_ROOM = 3
"""Times that a window is halved because the reply was cut off. For a prompt that overflows, there is no limit."""


class Job(Value):
    """One step's input."""

    stage: Stage
    start: int = 0
    end: int = 0
    types: tuple[str, ...] | None = None
    """The event types that retrieval ranked first for the window; None for all."""
    splits: int = 0
    attempts: tuple[Attempt, ...] = ()
    code: str = ""
    truncated: bool = False


class Outcome(Value):
    """One step's result."""

    trace: dict[str, Any] = Field(default_factory=dict)
    events: tuple[Event, ...] = ()
    successors: tuple[Job, ...] = Field(default=(), exclude=True)
    problem: str | None = None
    """Why events may be missing."""
    tally: dict[str, int] = Field(default_factory=dict)


@dataclass(frozen=True)
class Chain:
    """The four stages for one snapshot."""

    snapshot: Snapshot
    crew: Crew
    model: Model
    examples: Callable[[], Mapping[str, Examples]]
    """Every type's stored examples, written first if need be."""
    index: Callable[[], TypeIndex]
    screen: Callable[[Window], bool] | None = None
    """Whether a window may hold an event."""

    def retrieve(self, document: str, job: Job) -> Outcome:
        method, schema = self.snapshot.method, self.snapshot.ontology
        found = [Window(document, start, end) for start, end in windows(document, method.window_size)]
        if found:
            self.examples()
        kept = [window for window in found if self.screen is None or self.screen(window)]
        # The local planner compares words with every type, and the paper asks about each in turn.
        narrows = len(schema.types) > method.max_types and method.strategy == "eventwire" and not self.snapshot.local
        jobs = tuple(
            Job(
                stage="plan",
                start=window.start,
                end=window.end,
                types=tuple(self.index().ranked(window.text)[: method.max_types]) if narrows else None,
            )
            for window in kept
        )
        starts = {window.start for window in kept}
        skipped = [[window.start, window.end] for window in found if window.start not in starts]
        trace = {"windows": len(found), "skipped": skipped}
        return Outcome(trace=trace, successors=jobs, tally=+Counter(windows=len(found), skipped=len(skipped)))

    def plan(self, document: str, job: Job) -> Outcome:
        window = Window(document, job.start, job.end)
        method = self.snapshot.method
        examples = {name: each for name, each in self.examples().items() if job.types is None or name in job.types}
        try:
            if method.strategy not in ("eventwire", "paper"):
                events, tally = publish_unverified(self.snapshot, self.crew, self.model, window, examples)
                return Outcome(events=events, tally=tally)
            plan = self.crew.plan(window, examples)
        except ContextOverflow as error:
            if split := self._split(document, job, str(error)):
                return split
            raise
        if (
            plan.truncated
            and job.splits < MAX_SPLITS_FOR_ROOM
            and (split := self._split(document, job, "the reply was cut off"))
        ):
            return split
        paper = method.strategy == "paper"
        mentions = _one_per_type(plan, method.hypotheses) if paper else list(plan.mentions)
        attempts = [
            Attempt(number=number, mention=mention) for number, mention in enumerate(self._confident(mentions), 1)
        ]
        size = 1 if paper else method.batch_size
        return Outcome(
            trace={
                "mentions": [each.mention.model_dump(mode="json")["hypotheses"] for each in attempts],
                "notes": plan.notes,
            },
            successors=tuple(_coding(job, *attempts[at : at + size]) for at in range(0, len(attempts), size)),
            problem="the planning reply was cut off, so events may be missing" if plan.truncated else None,
        )

    def code(self, document: str, job: Job) -> Outcome:
        reply = self.crew.code(Window(document, job.start, job.end), job.attempts)
        following = job.model_copy(update={"stage": "verify", "code": reply.text, "truncated": reply.truncated})
        return Outcome(
            trace={"attempts": [_named(each) for each in job.attempts], "code": reply.text}, successors=(following,)
        )

    def verify(self, document: str, job: Job) -> Outcome:
        method = self.snapshot.method
        window = Window(document, job.start, job.end)
        tally: Counter[str] = Counter()
        events: list[Event] = []
        successors, trace, problem = [], [], None
        for attempt, verdict in verify(
            self.snapshot, self.crew, window, job.attempts, Reply(job.code, job.truncated), tally
        ):
            move = decide(attempt, verdict, method)
            events += move.events
            if move.next:
                successors.append(_coding(job, move.next))
            tally[move.action] += 1
            tally.update({f"failed {each.check}" for each in verdict.diagnostics})
            if move.action == "give up" and not move.events and not verdict.declined:
                problem = problem or _unanswered(job, attempt)
            diagnostics = [str(each) for each in verdict.diagnostics]
            trace.append(_named(attempt) | {"action": move.action, "diagnostics": diagnostics})
        return Outcome(
            trace={"verdicts": trace},
            events=tuple(events),
            successors=tuple(successors),
            problem=problem,
            tally=+tally,
        )

    def _confident(self, mentions: list[Mention]) -> list[Mention]:
        method = self.snapshot.method
        limit = 1 if "verification" in method.without else method.hypotheses
        ranked = [
            tuple(each for each in mention.hypotheses if each.confidence >= method.min_confidence)
            for mention in mentions
        ]
        return [Mention(hypotheses=hypotheses[:limit]) for hypotheses in ranked if hypotheses]

    def _split(self, document: str, job: Job, reason: str) -> Outcome | None:
        length = job.end - job.start
        if length < 2 * SMALLEST_WINDOW:
            return None
        parts = windows(document, length * 3 // 5, job.start, job.end)
        jobs = tuple(
            job.model_copy(update={"start": start, "end": end, "splits": job.splits + 1}) for start, end in parts
        )
        return Outcome(trace={"notes": [f"split into {len(jobs)} smaller windows: {reason}"]}, successors=jobs)


def _one_per_type(plan: Plan, limit: int) -> list[Mention]:
    """The paper's form: one event for each type, from its k best hypotheses anywhere in the text."""
    hypotheses = sorted(
        (each for mention in plan.mentions for each in mention.hypotheses), key=lambda each: -each.confidence
    )
    names = dict.fromkeys(each.event_type for each in hypotheses)
    return [Mention(hypotheses=tuple(each for each in hypotheses if each.event_type == name)[:limit]) for name in names]


def _unanswered(job: Job, attempt: Attempt) -> str | None:
    """Code that fails is a result. A reply that is cut off, or is a refusal in prose, says nothing about the text."""
    trigger = shown(attempt.hypothesis.trigger)
    if job.truncated:
        return f"the coding reply for {trigger} was cut off"
    if attempt.hypothesis.places and len(job.code.split()) > 3 and not set(job.code) & set("(=#{"):
        return f"the coder wrote no code for {trigger}: {shown(job.code)}"
    return None


def _coding(job: Job, *attempts: Attempt) -> Job:
    return Job(stage="code", start=job.start, end=job.end, attempts=attempts)


def _named(attempt: Attempt) -> dict[str, Any]:
    hypothesis = attempt.hypothesis
    return {
        "mention": attempt.number,
        "hypothesis": attempt.rank + 1,
        "attempt": attempt.count,
        "trigger": hypothesis.trigger,
        "event_type": hypothesis.event_type,
    }
