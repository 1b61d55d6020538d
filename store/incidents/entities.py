"""The spellings of entities' names, each with a count of the reports that use it."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache

from sqlalchemy import BindParameter, Connection, bindparam, delete, select, union

from ...schemas.entity import Spelling
from ..dialect import chunks, upsert
from ..prepared import Prepared
from ..tables.incidents import entity_names

MAX_HOPS = 3
"""A chain of aliases is followed this far."""

_IDS: BindParameter[list[str]] = bindparam("ids", expanding=True)
LINKING = ("stated", "initials", "declared", "denied")
_DECIDED = entity_names.c.relation.in_(["declared", "denied"])
_AROUND = union(
    select(entity_names).where(entity_names.c.entity_id.in_(_IDS)),
    select(entity_names).where(entity_names.c.alias_id.in_(_IDS), entity_names.c.relation.in_(LINKING)),
)
_UNUSED = delete(entity_names).where(entity_names.c.entity_id.in_(_IDS), entity_names.c.reports <= 0)


def spellings_around(connection: Connection, entity_ids: Collection[str]) -> Counter[Spelling]:
    """The spellings of these entities, and of all that an alias links them with."""
    found: Counter[Spelling] = Counter()
    asked: set[str] = set()
    wanted = set(entity_ids)
    for _ in range(MAX_HOPS + 1):
        for chunk in chunks(sorted(wanted)):
            for *spelling, count in connection.execute(_AROUND, {"ids": chunk}):
                found[Spelling(*spelling)] = count
        asked |= wanted
        linked = (spelling for spelling in found if spelling.relation in LINKING)
        wanted = {entity_id for spelling in linked for entity_id in spelling[:2]} - asked
    return found


def all_spellings(connection: Connection) -> dict[Spelling, int]:
    return {Spelling(*spelling): count for *spelling, count in connection.execute(select(entity_names))}


def decided_spellings(connection: Connection) -> dict[Spelling, int]:
    """Those that come from reviewers and not from reports."""
    return {Spelling(*spelling): count for *spelling, count in connection.execute(select(entity_names).where(_DECIDED))}


def going_by(connection: Connection, alias_ids: Collection[str], limit: int = 50) -> dict[str, list[str]]:
    """For each of these names that is in use, the entities that go by it, be it only as a surname."""
    query = select(entity_names.c.alias_id, entity_names.c.entity_id).where(entity_names.c.alias_id.in_(alias_ids))
    denial = entity_names.alias()
    same_pair = (denial.c.entity_id == entity_names.c.entity_id) & (denial.c.alias_id == entity_names.c.alias_id)
    query = query.where(~select(denial.c.text).where(same_pair, denial.c.relation == "denied").exists())
    found: dict[str, list[str]] = {}
    for alias_id, entity_id in connection.execute(query.distinct().limit(20 * limit)):
        if len(found.setdefault(alias_id, [])) < limit:
            found[alias_id].append(entity_id)
    return found


def count_spellings(connection: Connection, changes: Mapping[Spelling, int]) -> None:
    """Add to each count, and drop a spelling that no report uses any more. Needs the incidents' lock."""
    rows = [spelling._asdict() | {"reports": change} for spelling, change in changes.items() if change]
    if rows:
        _counting(connection.dialect.name).execute(connection, *rows)
    lowered = {spelling.entity_id for spelling, change in changes.items() if change < 0}
    for chunk in chunks(sorted(lowered)):
        connection.execute(_UNUSED, {"ids": chunk})


@cache
def _counting(dialect: str) -> Prepared:
    statement = upsert(dialect, entity_names)
    total = {"reports": entity_names.c.reports + statement.excluded.reports}
    return Prepared(statement.on_conflict_do_update(index_elements=list(entity_names.primary_key), set_=total))
