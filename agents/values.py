"""What the agents hand each other. Offsets always refer to the whole document."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from pydantic import Field

from ..schemas.event import Event, Happening, Modality, Span
from ..schemas.value import Value

Check = Literal["semantic", "type", "structural"]
Scalar = bool | int | float | str | None

HAPPENING_FIELD = "_happening"
"""Where a constructor call holds its happening. No role's name starts with an underscore."""


@dataclass(frozen=True, slots=True)
class Window:
    """The part of a document that one planning call reads."""

    document: str
    start: int
    end: int
    title: str | None = None
    published: datetime | None = None

    @classmethod
    def whole(cls, text: str, title: str | None = None, published: datetime | None = None) -> "Window":
        return cls(text, 0, len(text), title, published)

    def at(self, start: int, end: int) -> "Window":
        """Another part of the same document."""
        return replace(self, start=start, end=end)

    @property
    def text(self) -> str:
        return self.document[self.start : self.end]


class Examples(Value):
    """What retrieval wrote for one event type, from its definition alone."""

    sentences: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    """Words that often state the event."""


class Draft(Value):
    """The arguments that the planner wrote for a hypothesis, unchecked."""

    arguments: dict[str, list[Scalar | dict[str, Scalar]]] = Field(default_factory=dict)
    names: dict[str, str] = Field(default_factory=dict)
    """The name that a description among them means, by the description's folded text."""
    confidences: dict[str, float] = Field(default_factory=dict)
    """A student's confidence in each argument, by `ROLE:START`."""


class HappeningDraft(Value):
    """What the planner wrote of a happening, unchecked."""

    subject: Scalar = None
    main: bool = True
    occurred: Scalar = None


class Hypothesis(Value):
    """A guess that a trigger states an event of a type."""

    trigger: str
    event_type: str
    confidence: float
    rationale: str = ""
    modality: Modality | None = None
    """None when the planner did not say; the sentence's grammar then decides."""
    places: tuple[tuple[int, int], ...] = ()
    """Where the trigger may be: one place if the planner pinned it, none if it is not in the text."""
    draft: Draft | None = None
    happening: str | None = None
    """The planner's label, which mentions of one happening share within a reply."""
    happening_draft: HappeningDraft | None = None
    report: Happening | None = None
    """What the planner says of that happening, with its spans found."""
    is_final: bool = False
    """Whether the semantic question is needless: a student's confidence answers it, or no row rests on it."""


class Mention(Value):
    """One place that may state an event, with its hypotheses, best first."""

    hypotheses: tuple[Hypothesis, ...] = Field(min_length=1)


class Plan(Value):
    """The planner's answer for a window."""

    mentions: tuple[Mention, ...] = ()
    notes: tuple[str, ...] = ()
    """For the trace: what was set aside, and why."""
    truncated: bool = False
    """Whether the reply held, or would have held, more mentions than these."""
    overfull: bool = False
    """Whether that is because it passed the limit on mentions."""
    looped: bool = False
    """Whether that is because it repeated itself, which a smaller window does not mend."""


class Unverified(Value):
    """A baseline's answer for a window: events with spans, which no check sends back."""

    events: tuple[Event, ...] = ()
    tally: dict[str, int] = Field(default_factory=dict)


class Diagnostic(Value):
    """One failed check, in words that a coder can act on."""

    check: Check
    code: str
    message: str
    role: str | None = None
    """Set when the fault is in one argument alone."""

    def __str__(self) -> str:
        return f"{self.check} error [{self.code}]: {self.message}"


class Attempt(Value):
    """Where one mention stands in the two loops."""

    number: int
    """The mention's number in its window. Code for it is assigned to `h<number>`."""
    mention: Mention
    rank: int = 0
    """Which hypothesis is being tried."""
    count: int = 1
    """Which attempt at that hypothesis this is."""
    last_code: str | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    """What was wrong with `last_code`."""
    judged: dict[str, str | None] = Field(default_factory=dict)
    """Answers to the semantic question so far, so that none is paid for twice."""
    settled: tuple[str, ...] = ()
    """Code for the same trigger word that is already accepted."""
    answered: bool = False
    """Whether an earlier attempt gave one of the trigger's events."""
    salvage: tuple[Event, ...] = ()
    """The last resort: the best events so far that failed on arguments alone, without those arguments."""

    @property
    def hypothesis(self) -> Hypothesis:
        return self.mention.hypotheses[self.rank]

    @property
    def draft(self) -> Draft | None:
        """What makes a coding call needless. A patch is always the coder's."""
        return self.hypothesis.draft if self.count == 1 else None


class Claim(Value):
    """A grounded trigger and its type, for the semantic check."""

    trigger: Span
    event_type: str
    confidence: float

    @property
    def key(self) -> str:
        return f"{self.trigger.start}:{self.trigger.end}:{self.event_type}"


class BaselineEvent(Value):
    """A baseline's event, as bare strings."""

    event_type: str
    trigger: str
    arguments: dict[str, list[str]] = Field(default_factory=dict)
