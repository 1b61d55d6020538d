"""Labelled or predicted events, in the one form that is scored."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field

from ..schemas.document import Document
from ..schemas.event import Happening
from ..text.windows import Range

Scalar = bool | int | float | str


def value_key(value: Scalar) -> str:
    """Equal for values that mean the same, such as 2 and 2.0."""
    whole = isinstance(value, float) and value.is_integer()
    return str(int(value) if whole else value).casefold()


@dataclass(frozen=True, slots=True)
class RoleValue:
    """What an argument means: a number, a choice, a flag or a date."""

    role: str
    value: Scalar
    place: Range
    """Its argument's range. For a label that gives a value and no words, this lies outside the text."""


@dataclass(frozen=True, slots=True)
class Label:
    """One event. Its ranges count tokens where its passage has tokens, and characters otherwise."""

    event_type: str
    trigger: Range
    arguments: tuple[tuple[str, Range], ...] = ()
    confidence: float | None = None
    values: tuple[RoleValue, ...] = ()
    modality: str | None = None
    """None where a label does not say."""
    happening: str | None = None
    """Shared by a text's mentions of one happening."""
    report: Happening | None = None


@dataclass
class Effort:
    """What predictions cost, and how many of their values were not in the text."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cost: float = 0.0
    seconds: float = 0.0
    proposed: int = 0
    invented: int = 0
    """Of the values proposed, those that were not in the text."""
    published: int = 0
    invented_published: int = 0

    def __add__(self, other: "Effort") -> "Effort":
        return Effort(**{name: value + getattr(other, name) for name, value in vars(self).items()})


@dataclass
class Passage:
    """One row of a file: a text and its events."""

    id: str
    group: str
    """The article that it is from. Intervals resample whole articles."""
    document: Document
    """All that the extractor sees."""
    events: list[Label] = field(default_factory=list)
    tokens: list[Range] | None = None
    unjudged: list[Label] = field(default_factory=list)
    """Events that nobody marked right or wrong. Predicting one neither gains nor loses."""
    rejected: list[Label] = field(default_factory=list)
    """Events that were marked wrong."""
    marked: bool = False
    complete: bool = False
    """A reviewer has said that it has no other events."""
    failed: bool = False
    effort: Effort = field(default_factory=Effort)

    @property
    def text(self) -> str:
        return self.document.text

    def characters(self, place: Range) -> Range:
        """Where a label's range lies in the text."""
        if self.tokens is None:
            return place
        start, end = place
        return (self.tokens[start][0], self.tokens[end - 1][1]) if 0 <= start < end <= len(self.tokens) else (0, 0)

    def units(self, characters: Range) -> Range:
        """A piece of the text as a label's range: every token that it touches."""
        if self.tokens is None:
            return characters
        start, end = characters
        first = bisect_right(self.tokens, start, key=lambda token: token[1])
        return first, bisect_left(self.tokens, end, key=lambda token: token[0])
