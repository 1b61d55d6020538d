"""When one decision stands in the way of another, or of an undo."""

from collections.abc import Iterator, Sequence
from typing import NoReturn

from ..incidents.corrections.replay import overlap
from ..schemas.decision import Signed
from ..schemas.errors import Conflict
from ..schemas.queries import DecisionFilter
from ..schemas.ruling import Action, Ruling
from ..store.database import Connection
from ..store.review import decisions, rulings
from ..store.review.rulings import Article, Filed
from .log import decision_numbered

_ON_CONTENT: tuple[Action, ...] = ("add", "change", "mark", "dismiss")
_CLASHES: dict[Action, tuple[Action, ...]] = {
    "change": _ON_CONTENT,
    "mark": _ON_CONTENT,
    "dismiss": (*_ON_CONTENT, "pin"),
    "pin": ("dismiss", "pin"),
}


def check_unseen(connection: Connection, request: Signed, proposed: Sequence[Filed]) -> None:
    """Refuse rulings on what has been decided since their reviewer looked."""
    clashing = [theirs for ours, theirs in _pairs(connection, proposed) if _clashes(ours.ruling, theirs.ruling)]
    if request.seen is not None:
        unseen = {theirs.last_touched for theirs in clashing if theirs.last_touched > request.seen}
    elif any(ours.ruling.action in ("change", "mark") for ours in proposed):
        standing = sorted({theirs.decision for theirs in clashing if not theirs.undone_by})[-500:]
        entries = decisions.entries(connection, DecisionFilter(numbers=standing), 1) if standing else []
        unseen = {entry.number for entry in entries if entry.reviewer != request.reviewer}
    else:
        unseen = set()
    if unseen:
        _refuse(connection, max(unseen), "{who} got there first, in decision {number}: {summary}. Nothing was changed.")


def check_undo(connection: Connection, number: int, undone: Sequence[Filed]) -> None:
    """Refuse to undo what a later decision rests on, since nothing would come of it."""
    whole_article = any(filed.ruling.action == "complete" for filed in undone)
    later = [
        theirs.decision
        for ours, theirs in _pairs(connection, [] if whole_article else undone)
        if theirs.decision > number and not theirs.undone_by and _rests_on(theirs.ruling, ours.ruling)
    ]
    if later:
        _refuse(
            connection, max(later), "Undo decision {number} first, in which {who} went on from this one: {summary}."
        )


def _pairs(connection: Connection, own: Sequence[Filed]) -> Iterator[tuple[Filed, Filed]]:
    """Each ruling with every other on its article."""
    by_article: dict[Article, list[Filed]] = {}
    for ours in own:
        if ours.article not in by_article:
            by_article[ours.article] = rulings.of_article(connection, ours.article)
        yield from ((ours, theirs) for theirs in by_article[ours.article])


def _clashes(ours: Ruling, theirs: Ruling) -> bool:
    if ours.action == "complete":
        return theirs.action in _ON_CONTENT
    if ours.action == "add":
        return theirs.action == "add" and bool(
            ours.event and theirs.event and overlap(ours.event.trigger, theirs.event.trigger)
        )
    return ours.event_id == theirs.event_id and theirs.action in _CLASHES.get(ours.action, ())


def _rests_on(later: Ruling, earlier: Ruling) -> bool:
    if later.action == "complete":
        return earlier.action == "dismiss" or earlier.mark == "wrong"
    if later.event_id != earlier.event_id:
        return False
    if later.action == "moved":
        return earlier.action == "moved"
    if earlier.action == "change" and earlier.change and later.change:
        return bool(earlier.change.parts & later.change.parts) or "event_type" in earlier.change.parts
    if earlier.action == "pin":
        return later.action in ("pin", "dismiss")
    return earlier.action == "add" or earlier.action == later.action == "mark"


def _refuse(connection: Connection, number: int, message: str) -> NoReturn:
    other = decision_numbered(connection, number)
    raise Conflict(message.format(who=other.reviewer, number=number, summary=other.summary), number)
