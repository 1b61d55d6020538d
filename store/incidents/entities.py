"""The spellings of entities' names, each with a count of the reports that use it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from sqlalchemy import Connection, delete, select, union

from ...schemas.entity import Spelling
from ..bulk import among, insert_rows, listed
from ..prepared import Prepared
from ..tables.incidents import entity_names

MAX_HOPS = 3
"""A chain of aliases is followed this far."""

LINKING = ("stated", "initials", "declared", "denied")
_DECIDED = entity_names.c.relation.in_(["declared", "denied"])
_AROUND = Prepared(
    union(
        select(entity_names).where(among(entity_names.c.entity_id, "ids")),
        select(entity_names).where(among(entity_names.c.alias_id, "ids"), entity_names.c.relation.in_(LINKING)),
    )
)
_UNUSED = delete(entity_names).where(among(entity_names.c.entity_id, "ids"), entity_names.c.reports <= 0)
_COUNTING = (
    f"ON CONFLICT ({', '.join(Spelling._fields)}) DO UPDATE SET reports = entity_names.reports + excluded.reports"
)


class Spellings:
    """The stored spellings, each read once, and those that are about to be stored."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._asked: set[str] = set()
        self._stored: dict[Spelling, int] = {}
        self._added: Counter[Spelling] = Counter()
        self._of: dict[str, set[Spelling]] = {}

    def around(self, entity_ids: Collection[str]) -> Counter[Spelling]:
        """The spellings of these entities, and of all that an alias links them with."""
        found: set[Spelling] = set()
        reached, wanted = set(entity_ids), set(entity_ids)
        for _ in range(MAX_HOPS + 1):
            self._read(wanted - self._asked)
            further = {spelling for key in wanted for spelling in self._of.get(key, ())}
            found |= further
            wanted = {key for spelling in further if spelling.relation in LINKING for key in spelling[:2]} - reached
            reached |= wanted
        return Counter({spelling: self._stored.get(spelling, 0) + self._added[spelling] for spelling in sorted(found)})

    def add(self, spellings: Iterable[Spelling]) -> None:
        for spelling in spellings:
            self._added[spelling] += 1
            self._file(spelling)

    def _read(self, entity_ids: set[str]) -> None:
        self._asked |= entity_ids
        for *fields, count in _AROUND.rows(self._connection, {"ids": listed(entity_ids)}) if entity_ids else ():
            self._stored[spelling := Spelling(*fields)] = count
            self._file(spelling)

    def _file(self, spelling: Spelling) -> None:
        for key in spelling[: 2 if spelling.relation in LINKING else 1]:
            self._of.setdefault(key, set()).add(spelling)


def spellings_around(connection: Connection, entity_ids: Collection[str]) -> Counter[Spelling]:
    return Spellings(connection).around(entity_ids)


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
    insert_rows(connection, entity_names, rows, _COUNTING)
    if lowered := {spelling.entity_id for spelling, change in changes.items() if change < 0}:
        connection.execute(_UNUSED, {"ids": listed(lowered)})
