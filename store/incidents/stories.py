"""Which story each incident is in. Writing needs the incidents' lock.

An article's reports that tell one story share a mark, which moves and goes with them. A story is the incidents that
such marks connect, and has the id of the oldest. An incident that stands alone has none stored.
"""

import json
from collections.abc import Collection, Sequence
from itertools import groupby
from operator import attrgetter

from sqlalchemy import Connection, bindparam, func, select, update

from ...schemas.story import connected, linked
from ..dialect import chunks, insert_new
from ..tables.incidents import incidents, past_stories, reports
from .incidents import reserve

MAX_REPORTS = 300
"""A document with more is a list and no story, and comparing them all would hold the lock too long."""
OLD_DAYS = 60
"""An incident first reported so long before an article is not its news, whatever the reader took it for. Otherwise a
misread look back would silence the alert of a later happening."""

STORY_ID = func.coalesce(incidents.c.story_id, incidents.c.id)

_IS_TOLD = reports.c.summary.is_not(None)
_SEVERAL = select(reports.c.document_id).where(_IS_TOLD).group_by(reports.c.document_id)
_SEVERAL = _SEVERAL.having(func.count().between(2, MAX_REPORTS))
_AMONG = _SEVERAL.where(reports.c.document_id.in_(bindparam("documents", expanding=True)))
_REPORTS = (
    select(*reports.c["document_id", "incident", "summary", "story_mark"], incidents.c.story_id)
    .add_columns((reports.c.reported - incidents.c.reported > OLD_DAYS * 86_400).label("is_old"))
    .join_from(reports, incidents, incidents.c.number == reports.c.incident)
    .where(reports.c.document_id.in_(_AMONG.correlate(None)), _IS_TOLD)
    .order_by(reports.c.document_id)
)
_MARK = update(reports).values(story_mark=bindparam("mark"))
_MARK = _MARK.where(*(reports.c[name] == bindparam(f"of_{name}") for name in ("document_id", "incident")))

_CHOSEN = incidents.c.number.in_(bindparam("numbers", expanding=True))
_MEMBER = select(*incidents.c["number", "id", "story_id"])
_THEIR_STORIES = select(incidents.c.story_id).where(_CHOSEN).correlate(None)
_MEMBERS = _MEMBER.where(_CHOSEN).union(_MEMBER.where(incidents.c.story_id.in_(_THEIR_STORIES)))
_OTHER = reports.alias()
_LINKS = (
    select(reports.c.incident, _OTHER.c.incident)
    .join(_OTHER, (_OTHER.c.document_id == reports.c.document_id) & (_OTHER.c.story_mark == reports.c.story_mark))
    .where(reports.c.incident.in_(bindparam("numbers", expanding=True)), reports.c.incident < _OTHER.c.incident)
    .distinct()
)
_MOVE = update(incidents).where(incidents.c.number == bindparam("moved"))


def relink(connection: Connection, document_ids: Collection[str], loosened: Collection[int]) -> None:
    """Follow new reports of these documents. `loosened` numbers the incidents that lost a report or were joined."""
    _derive(connection, _mark(connection, sorted(document_ids)), loosened, announce=True)


def derive_all(connection: Connection, announce: bool = True) -> None:
    """With `announce`, an incident whose story changes comes again in the stream of changes."""
    in_stories = connection.scalars(select(incidents.c.number).where(incidents.c.story_id.is_not(None))).all()
    _derive(connection, _mark(connection, connection.scalars(_SEVERAL).all()), in_stories, announce)


def current_id(connection: Connection, story_id: str) -> str | None:
    """The story that an id now leads to: that of the incident with this id, else of the oldest that once had it."""
    asked = incidents.alias()
    leads_to = incidents.c.id == func.coalesce(asked.c.merged_into, asked.c.id)
    query = select(STORY_ID, incidents.c.sources).join_from(asked, incidents, leads_to).order_by(asked.c.number)
    former = asked.c.number.in_(select(past_stories.c.incident).where(past_stories.c.story_id == story_id))
    found = [*connection.execute(query.where(asked.c.id == story_id)), *connection.execute(query.where(former))]
    return str(max(found, key=lambda row: row.sources > 0)[0]) if found else None


def _mark(connection: Connection, document_ids: Sequence[str]) -> set[int]:
    """Returns the incidents that these documents link and that are not yet in one story."""
    unsettled: set[int] = set()
    for chunk in chunks(document_ids):
        marked = []
        found = connection.execute(_REPORTS, {"documents": chunk}).all()
        for document_id, own in groupby(found, attrgetter("document_id")):
            rows = {row.incident: row for row in own}
            groups = linked({number: json.loads(row.summary) for number, row in rows.items() if not row.is_old})
            marks = {number: mark for mark, group in enumerate(groups) for number in group}
            marked += [
                {"of_document_id": document_id, "of_incident": number, "mark": marks.get(number)}
                for number, row in rows.items()
                if row.story_mark != marks.get(number)
            ]
            unsettled.update(*(group for group in groups if len({rows[key].story_id or key for key in group}) > 1))
        if marked:
            connection.execute(_MARK, marked)
    return unsettled


def _derive(connection: Connection, unsettled: set[int], loosened: Collection[int], announce: bool) -> None:
    """Work out again the stories of these incidents, and of all that share one with them."""
    numbers = sorted({*unsettled, *loosened})
    members = {row.number: row for chunk in chunks(numbers) for row in connection.execute(_MEMBERS, {"numbers": chunk})}
    if not (unsettled or any(member.story_id for member in members.values())):
        return
    links = (connection.execute(_LINKS, {"numbers": chunk}) for chunk in chunks(sorted(members)))
    groups = connected((one, other) for found in links for one, other in found)
    story_ids = {number: members[min(group)].id for group in groups for number in group}
    moved = [member for number, member in sorted(members.items()) if member.story_id != story_ids.get(number)]
    if not moved:
        return
    rows = [{"moved": member.number, "story_id": story_ids.get(member.number)} for member in moved]
    if announce:
        rows = [row | {"change": change} for row, change in zip(rows, reserve(connection, len(rows)), strict=True)]
    connection.execute(_MOVE, rows)
    if left := [{"story_id": member.story_id, "incident": member.number} for member in moved if member.story_id]:
        connection.execute(insert_new(connection, past_stories), left)
