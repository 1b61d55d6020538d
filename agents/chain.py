"""The method from end to end: what each stage does with a job, and which jobs follow it.

    retrieve ─▶ plan (per window) ─▶ code (per batch) ─▶ verify ─▶ events
                                       ▲                   │
                                       └───────────────────┘ patch, or next hypothesis

A hypothesis that the planner drafted passes through `code` without a call, and through `verify` too if it was sure.
Nothing here knows about queues or storage: a stage takes a job and returns an outcome.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from ..schemas.document import storable
from ..schemas.errors import ContextOverflow
from ..schemas.event import Event
from ..schemas.model import Model, Reply
from ..schemas.trace import AttemptTrace, HypothesisTrace, Trace, VerdictTrace
from ..schemas.value import Value
from ..text.windows import windows
from .coding.drafts import code_from_drafts
from .loop import decide
from .planning.mentions import MAX_MENTIONS
from .prompting.replies import shown
from .retrieval.narrowing import TypeIndex
from .strategies.base import Agents, Strategy
from .values import Attempt, Examples, Hypothesis, Mention, Plan, Unverified, Window
from .verification.agent import verify
from .verification.syntax import MAX_CHARACTERS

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
    earlier: Trace | None = None
    """What the stage before wrote, if it handed this job on without storing its own outcome."""

    @property
    def window(self) -> tuple[int, int]:
        return self.start, self.end


class Outcome(Value):
    """One step's result."""

    trace: Trace = Trace()
    earlier: Trace | None = None
    events: tuple[Event, ...] = ()
    successors: tuple[Job, ...] = Field(default=(), exclude=True)
    problem: str | None = None
    """Why events may be missing."""
    tally: dict[str, int] = Field(default_factory=dict)


@dataclass(frozen=True)
class Chain:
    """The four stages for one snapshot."""

    strategy: Strategy
    agents: Agents
    examples: Callable[[], Mapping[str, Examples]]
    """Every type's stored examples, written first if need be."""
    index: Callable[[], TypeIndex]
    screen: Callable[[Window], bool] | None = None
    """Whether a window may hold an event."""

    def through(self, wrap: Callable[[Model], Model]) -> "Chain":
        """The same chain, sending one step's prompts through `wrap(model)`. Examples are no step's own."""
        return replace(self, agents=self.agents.through(wrap))

    def run(self, article: Window, job: Job) -> Outcome:
        stages = {"retrieve": self.retrieve, "plan": self.plan, "code": self.code, "verify": self.verify}
        if job.earlier is None:
            return stages[job.stage](article, job)
        outcome = stages[job.stage](article, job.model_copy(update={"earlier": None}))
        return outcome.model_copy(update={"earlier": job.earlier, "tally": outcome.tally | _counted(job.earlier)})

    def retrieve(self, article: Window, job: Job) -> Outcome:
        size = self.strategy.snapshot.method.window_size
        found = [article.at(start, end) for start, end in windows(article.document, size)]
        if found:
            self.examples()
        jobs, skipped = [], []
        for window in found:
            if self.screen is None or self.screen(window):
                jobs.append(Job(stage="plan", start=window.start, end=window.end, types=self._likely_types(window)))
            else:
                skipped.append((window.start, window.end))
        trace = Trace(windows=len(found), skipped=tuple(skipped))
        return Outcome(trace=trace, successors=tuple(jobs), tally=_counted(trace))

    def plan(self, article: Window, job: Job) -> Outcome:
        window = article.at(*job.window)
        examples = {name: found for name, found in self.examples().items() if job.types is None or name in job.types}
        try:
            plan = self.agents.plan(window, examples)
        except ContextOverflow as error:
            if split := self._split(article, job, str(error)):
                return split
            raise
        if isinstance(plan, Unverified):
            return Outcome(trace=Trace(window=job.window), events=plan.events, tally=plan.tally)
        shortfall = f"held more than {MAX_MENTIONS} mentions" if plan.overfull else "was cut off"
        shortfall = "repeated itself without end" if plan.looped else shortfall
        may_split = plan.truncated and not plan.looped and job.splits < MAX_SPLITS_FOR_ROOM
        if may_split and (split := self._split(article, job, f"the reply {shortfall}")):
            return split
        mentions = self._worth_trying(plan)
        attempts = [Attempt(number=number, mention=mention) for number, mention in enumerate(mentions, 1)]
        traced = tuple(tuple(map(_traced_hypothesis, mention.hypotheses)) for mention in mentions)
        return Outcome(
            trace=Trace(window=job.window, mentions=traced, notes=plan.notes),
            successors=tuple(_coding(job, *batch) for batch in _batches(attempts, self.strategy.rules.batch_size)),
            problem=f"the planning reply {shortfall}, so events may be missing" if plan.truncated else None,
        )

    def code(self, article: Window, job: Job) -> Outcome:
        drafted = code_from_drafts(job.attempts)
        reply = Reply(drafted) if drafted else self.agents.code(article.at(*job.window), job.attempts)
        code = storable(reply.text[: MAX_CHARACTERS + 1])  # enough for the structural check to refuse it
        following = job.model_copy(update={"stage": "verify", "code": code, "truncated": reply.truncated})
        trace = Trace(window=job.window, attempts=tuple(map(_traced_attempt, job.attempts)), code=code)
        return Outcome(trace=trace, successors=(following,))

    def verify(self, article: Window, job: Job) -> Outcome:
        schema, rules = self.strategy.snapshot.ontology, self.strategy.rules
        window = article.at(*job.window)
        reply = Reply(job.code, job.truncated)
        tally: Counter[str] = Counter()
        events: list[Event] = []
        successors, verdicts, problem = [], [], None
        for attempt, verdict in verify(schema, rules, self.agents.judge, window, job.attempts, reply, tally):
            move = decide(attempt, verdict, rules)
            events += move.events
            if move.next:
                successors.append(_coding(job, move.next))
            tally[move.action] += 1
            tally.update({f"failed {diagnostic.check}" for diagnostic in verdict.diagnostics})
            if move.action == "give up" and not move.events and not verdict.declined:
                problem = problem or _unanswered(job, attempt)
            diagnostics = tuple(map(str, verdict.diagnostics))
            verdicts.append(VerdictTrace(**vars(_traced_attempt(attempt)), action=move.action, diagnostics=diagnostics))
        return Outcome(
            trace=Trace(window=job.window, verdicts=tuple(verdicts)),
            events=tuple(events),
            successors=tuple(successors),
            problem=problem,
            tally=+tally,
        )

    def _likely_types(self, window: Window) -> tuple[str, ...] | None:
        snapshot = self.strategy.snapshot
        if not self.strategy.narrows_types or len(snapshot.ontology.types) <= snapshot.method.max_types:
            return None
        return tuple(self.index().ranked(window.text)[: snapshot.method.max_types])

    def _worth_trying(self, plan: Plan) -> list[Mention]:
        rules = self.strategy.rules
        kept = []
        for mention in _one_per_type(plan) if rules.one_event_per_type else plan.mentions:
            confident = [guess for guess in mention.hypotheses if guess.confidence >= rules.min_confidence]
            if confident:
                kept.append(Mention(hypotheses=tuple(confident[: rules.hypotheses])))
        return kept

    def _split(self, article: Window, job: Job, reason: str) -> Outcome | None:
        length = job.end - job.start
        if length < 2 * SMALLEST_WINDOW:
            return None
        parts = windows(article.document, length * 3 // 5, job.start, job.end)
        jobs = tuple(
            job.model_copy(update={"start": start, "end": end, "splits": job.splits + 1}) for start, end in parts
        )
        note = f"split into {len(jobs)} smaller windows: {reason}"
        return Outcome(trace=Trace(window=job.window, notes=(note,)), successors=jobs)


def _counted(trace: Trace) -> Counter[str]:
    return +Counter(windows=trace.windows or 0, skipped=len(trace.skipped or ()))


def _one_per_type(plan: Plan) -> list[Mention]:
    """The paper's form: one event for each type, from its best hypotheses anywhere in the text."""
    hypotheses = [hypothesis for mention in plan.mentions for hypothesis in mention.hypotheses]
    by_type: dict[str, list[Hypothesis]] = {}
    for hypothesis in sorted(hypotheses, key=lambda hypothesis: -hypothesis.confidence):
        by_type.setdefault(hypothesis.event_type, []).append(hypothesis)
    return [Mention(hypotheses=tuple(ranked)) for ranked in by_type.values()]


def _batches(attempts: list[Attempt], size: int) -> list[list[Attempt]]:
    """Drafts go apart from the hypotheses that need a call."""
    drafted = [attempt for attempt in attempts if attempt.draft]
    undrafted = [attempt for attempt in attempts if not attempt.draft]
    return [group[at : at + size] for group in (drafted, undrafted) for at in range(0, len(group), size)]


def _unanswered(job: Job, attempt: Attempt) -> str | None:
    """Code that fails is a result. A reply that is empty, cut off, oversized or prose says nothing about the text."""
    trigger = shown(attempt.hypothesis.trigger)
    if job.truncated:
        return f"the coding reply for {trigger} was cut off"
    if len(job.code) > MAX_CHARACTERS:
        return f"the coding reply for {trigger} is longer than {MAX_CHARACTERS:,} characters"
    if job.code.strip().strip("`").strip() in ("", "python", "json"):
        return f"the coding reply for {trigger} was empty"
    if attempt.hypothesis.places and len(job.code.split()) > 3 and not set(job.code) & set("(=#{"):
        return f"the coder wrote no code for {trigger}: {shown(job.code)}"
    return None


def _coding(job: Job, *attempts: Attempt) -> Job:
    return Job(stage="code", start=job.start, end=job.end, attempts=attempts)


def _traced_hypothesis(hypothesis: Hypothesis) -> HypothesisTrace:
    return HypothesisTrace(**{name: getattr(hypothesis, name) for name in HypothesisTrace.model_fields})


def _traced_attempt(attempt: Attempt) -> AttemptTrace:
    return AttemptTrace(
        mention=attempt.number,
        hypothesis=attempt.rank + 1,
        attempt=attempt.count,
        trigger=attempt.hypothesis.trigger,
        event_type=attempt.hypothesis.event_type,
    )
