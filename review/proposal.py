"""What a request comes to, before it is checked against other decisions and carried out."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from ..schemas.entity import Spelling
from ..schemas.errors import InputError
from ..schemas.event import Event, unresolved
from ..schemas.ruling import Action, Effects, Ruling
from ..store.review.rulings import Article, Filed
from .articles import Judged, ReviewedArticle

MAX_ARTICLES, MAX_EVENTS = 500, 10_000
"""That one decision publishes again. Other writers wait for it."""

_QUOTED = 80


@dataclass(frozen=True, slots=True)
class Proposal:
    rulings: Sequence[Filed] = ()
    articles: Sequence[Article] = ()
    """Those to publish again, in this order."""
    loosened: Collection[str] = ()
    """The incidents whose events in those articles are grouped afresh. All others stay where they are."""
    returned: Mapping[tuple[Article, str], str] = field(default_factory=dict)
    """For an undo, by article and event id, the incident that each goes back to."""
    incident: str | None = None
    spellings: Mapping[Spelling, int] = field(default_factory=dict)
    effects: Effects = field(default_factory=Effects)
    undoes: int | None = None
    overrules: Sequence[int] = ()
    """Contrary decisions on the same names, which stand again if this one is undone."""


def check_size(kind: str, articles: int, events: int = 0) -> None:
    if articles > MAX_ARTICLES:
        raise InputError(kind, f"it would change {articles:,} articles, and the limit is {MAX_ARTICLES}")
    if events > MAX_EVENTS:
        raise InputError(kind, f"its articles have {events:,} events, and the limit is {MAX_EVENTS:,}")


def ruling_on(
    reviewed: ReviewedArticle, item: Judged, action: Action, note: str | None = None, **details: object
) -> Filed:
    ruling = Ruling.model_validate(
        {"action": action, "revision": reviewed.document.revision, "event": unresolved(item.anchor), **details}
    )
    return Filed(reviewed.article, ruling, note)


def quoted(words: str) -> str:
    line = " ".join(words.split())
    return f"“{line if len(line) <= _QUOTED else line[: _QUOTED - 1] + '…'}”"


def named(event: Event) -> str:
    return f"{event.event_type} {quoted(event.trigger.text)}"
