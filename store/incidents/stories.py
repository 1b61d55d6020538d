"""Which story each incident is in. Writing needs the incidents' lock.

An article's reports that tell one story share a mark, which moves and goes with them. A story is the incidents that
such marks connect, and has the id of the oldest. An incident that stands alone has none stored.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, union, update

from ...schemas.incident import Summary
from ...schemas.story import connected, linked
from ..bulk import SKIP, among, insert_rows, listed, update_rows
from ..dialect import chunks
from ..packing import unpack
from ..prepared import Prepared
from ..tables.incidents import incidents, past_stories, reports
from .incidents import reserve
from .reports import Membership

MAX_REPORTS = 300
"""A document with more is a list and no story, and comparing them all would hold the lock too long."""
OLD_DAYS = 60
"""An incident first reported so long before an article is not its news, whatever the reader took it for. Otherwise a
misread look back would silence the alert of a later happening."""

STORY_ID = func.coalesce(incidents.c.story_id, incidents.c.id)

_TELLING: Any = {
    "incident": {"subject", "schema_name", "profile", "event_type", "entities"},
    "spellings": True,
}
_IS_TOLD = reports.c.summary.is_not(None)
_SEVERAL = select(reports.c.document_id).where(_IS_TOLD).group_by(reports.c.document_id)
_SEVERAL = _SEVERAL.having(func.count().between(2, MAX_REPORTS))
_AMONG = _SEVERAL.where(reports.c.document_id.in_(bindparam("documents", expanding=True)))
_REPORTS = (
    select(*reports.c["document_id", "incident", "summary", "story_mark"])
    .add_columns(reports.c.reported, incidents.c.reported.label("first_reported"))
    .join_from(reports, incidents, incidents.c.number == reports.c.incident)
    .where(reports.c.document_id.in_(_AMONG.correlate(None)), _IS_TOLD)
    .order_by(reports.c.document_id)
)
_MARK = update(reports).values(story_mark=bindparam("mark"))
_MARK = _MARK.where(*(reports.c[name] == bindparam(f"of_{name}") for name in ("document_id", "incident")))

_REPORTING = Prepared(select(reports.c.document_id).where(among(reports.c.document_id, "documents"), _IS_TOLD))
_CHOSEN = among(incidents.c.number, "numbers")
_MEMBER = select(*incidents.c["number", "id", "story_id"])
_THEIR_STORIES = select(incidents.c.story_id).where(_CHOSEN).correlate(None)
_MEMBERS = Prepared(union(_MEMBER.where(_CHOSEN), _MEMBER.where(incidents.c.story_id.in_(_THEIR_STORIES))))
_OTHER = reports.alias()
_LINKS = (
    select(reports.c.incident, _OTHER.c.incident)
    .join(_OTHER, (_OTHER.c.document_id == reports.c.document_id) & (_OTHER.c.story_mark == reports.c.story_mark))
    .where(among(reports.c.incident, "numbers"), reports.c.incident != _OTHER.c.incident)
    .distinct()
)


def is_old(reported: float, first_reported: float) -> bool:
    return reported - first_reported > OLD_DAYS * 86_400


class Marks:
    """Make one after reports are removed and before others are added, and `relink` once their incidents are saved."""

    def __init__(
        self, connection: Connection, added: Sequence[Membership], old: Sequence[bool], removed: Sequence[Membership]
    ) -> None:
        """`old` says for each added report whether its incident `is_old`."""
        self._connection, self._loosened = connection, {member.incident for member in removed}
        documents = {member.source.document_id for member in (*added, *removed)}
        self._mixed = {key for (key,) in _REPORTING.rows(connection, {"documents": listed(documents)})}
        """The documents that have stored reports as well, such as another profile's."""
        news: dict[str, dict[int, Any]] = {}
        for member, is_too_old in zip(added, old, strict=True):
            if member.summary and not is_too_old and member.source.document_id not in self._mixed:
                news.setdefault(member.source.document_id, {})[member.incident] = member.summary
        groups = {key: _linked(own) for key, own in news.items() if 1 < len(own) <= MAX_REPORTS}
        marks = {(key, one): mark for key, own in groups.items() for mark, group in enumerate(own) for one in group}
        self.of_added = [marks.get((member.source.document_id, member.incident)) for member in added]
        self._groups = [group for own in groups.values() for group in own]

    def relink(self, joined: Collection[int]) -> None:
        groups = self._groups + _mark(self._connection, sorted(self._mixed))
        _derive(self._connection, groups, {*self._loosened, *joined}, announce=True)


def derive_all(connection: Connection, announce: bool = True) -> None:
    """With `announce`, an incident whose story changes comes again in the stream of changes."""
    _mark(connection, connection.scalars(_SEVERAL).all())
    derive_from_marks(connection, announce)


def derive_from_marks(connection: Connection, announce: bool = True) -> None:
    in_stories = select(incidents.c.number).where(incidents.c.story_id.is_not(None))
    marked = select(reports.c.incident).where(reports.c.story_mark.is_not(None))
    _derive(connection, [], connection.scalars(union(in_stories, marked)).all(), announce, read_all=True)


def ids_of(connection: Connection, incident_ids: Collection[str]) -> dict[str, str]:
    """Each incident's story."""
    query = select(incidents.c.id, STORY_ID).where(among(incidents.c.id, "ids"))
    return dict(connection.execute(query, {"ids": listed(incident_ids)}).all())


def current_id(connection: Connection, story_id: str) -> str | None:
    """The story that an id now leads to: that of the incident with this id, else of the oldest that once had it."""
    asked = incidents.alias()
    leads_to = incidents.c.id == func.coalesce(asked.c.merged_into, asked.c.id)
    query = select(STORY_ID, incidents.c.sources).join_from(asked, incidents, leads_to).order_by(asked.c.number)
    former = asked.c.number.in_(select(past_stories.c.incident).where(past_stories.c.story_id == story_id))
    found = [*connection.execute(query.where(asked.c.id == story_id)), *connection.execute(query.where(former))]
    return str(max(found, key=lambda row: row.sources > 0)[0]) if found else None


def _linked(summaries: dict[int, Summary]) -> list[set[int]]:
    news = {key: summary for key, summary in summaries.items() if not summary.incident.background}
    return linked({key: summary.model_dump(include=_TELLING) for key, summary in news.items()}) if len(news) > 1 else []


def _mark(connection: Connection, document_ids: Sequence[str]) -> list[set[int]]:
    """Mark these documents' stored reports. Returns the groups of incidents that they link."""
    found: list[set[int]] = []
    for chunk in chunks(document_ids):
        marked = []
        for document_id, own in groupby(connection.execute(_REPORTS, {"documents": chunk}), attrgetter("document_id")):
            rows = list(own)
            news = (row for row in rows if not is_old(row.reported, row.first_reported))
            groups = linked({row.incident: json.loads(unpack(row.summary)) for row in news})
            marks = {number: mark for mark, group in enumerate(groups) for number in group}
            marked += [
                {"of_document_id": document_id, "of_incident": row.incident, "mark": marks.get(row.incident)}
                for row in rows
                if row.story_mark != marks.get(row.incident)
            ]
            found += groups
        if marked:
            connection.execute(_MARK, marked)
    return found


def _derive(
    connection: Connection,
    groups: Sequence[set[int]],
    loosened: Collection[int],
    announce: bool,
    read_all: bool = False,
) -> None:
    """Link these groups, and see what is left of the stories of incidents that lost a report or were joined."""
    numbers = set(loosened).union(*groups)
    members = {row.number: row for row in _MEMBERS.rows(connection, {"numbers": listed(numbers)})} if numbers else {}
    # Only a loosened story's reports are read, since a large incident has many.
    shaken = {members[number].story_id for number in loosened} - {None}
    doubted = {number for number, row in members.items() if read_all or row.story_id in shaken}
    doubted.update(*(group for group in groups if not group.isdisjoint(loosened)))
    firm: dict[str, set[int]] = {}
    for number, row in members.items():
        if row.story_id and row.story_id not in shaken:
            firm.setdefault(row.story_id, set()).add(number)
    links = _chains([*firm.values(), *(group for group in groups if group.isdisjoint(loosened))])
    if doubted:
        links += [(one, other) for one, other in connection.execute(_LINKS, {"numbers": listed(doubted)})]
    story_ids = {number: members[min(group)].id for group in connected(links) for number in group}
    moved = [row for number, row in sorted(members.items()) if row.story_id != story_ids.get(number)]
    rows: list[dict[str, object]] = [{"number": row.number, "story_id": story_ids.get(row.number)} for row in moved]
    if announce and rows:
        rows = [row | {"change": change} for row, change in zip(rows, reserve(connection, len(rows)), strict=True)]
    update_rows(connection, incidents, "number", rows)
    left = [{"story_id": row.story_id, "incident": row.number} for row in moved if row.story_id]
    insert_rows(connection, past_stories, left, SKIP)


def _chains(groups: Iterable[set[int]]) -> list[tuple[int, int]]:
    return [link for group in groups for link in pairwise(group)]
