"""Each article's rulings. Writing needs the incidents' lock."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from ...schemas.ruling import Ruling
from ..dialect import chunks, insert_new
from ..prepared import Prepared
from ..tables.core import texts
from ..tables.decisions import decisions, rulings

Article = tuple[str, str]
"""A document's id and a profile."""


@dataclass(frozen=True, slots=True)
class Filed:
    """A ruling, with whose it is."""

    article: Article
    ruling: Ruling
    note: str | None = None
    decision: int = 0
    undone_by: int | None = None

    @property
    def last_touched(self) -> int:
        return self.undone_by or self.decision


_ROWS = select(*rulings.c["document_id", "profile", "body", "note", "decision", "undone_by"]).order_by(rulings.c.number)
_OF_ARTICLE = (rulings.c.document_id == bindparam("document")) & (rulings.c.profile == bindparam("of_profile"))
_OWN = Prepared(_ROWS.where(_OF_ARTICLE))
_LAST_TOUCHED = func.max(func.coalesce(rulings.c.undone_by, rulings.c.decision))
_OWN_LAST_TOUCHED = Prepared(select(_LAST_TOUCHED).where(_OF_ARTICLE))
_PINNED = select(rulings.c.incident).where(rulings.c.action == "pin", rulings.c.undone_by.is_(None)).distinct()


def of_article(connection: Connection, article: Article) -> list[Filed]:
    """Oldest first, the undone ones too."""
    return [_filed(*row) for row in _OWN.rows(connection, _which(article))]


def of_decision(connection: Connection, number: int) -> list[Filed]:
    return [_filed(*row) for row in connection.execute(_ROWS.where(rulings.c.decision == number))]


def last_touched(connection: Connection, article: Article) -> int:
    """The number of the last decision or undo on an article, or zero."""
    return _OWN_LAST_TOUCHED.first(connection, _which(article))[0] or 0


def all_last_touched(connection: Connection) -> dict[Article, int]:
    query = select(rulings.c.document_id, rulings.c.profile, _LAST_TOUCHED)
    rows = connection.execute(query.group_by(rulings.c.document_id, rulings.c.profile))
    return {(document_id, profile): number for document_id, profile, number in rows}


def labelled_articles(connection: Connection, profile: str | None) -> list[Article]:
    """Those with a standing ruling on what their events are, rather than on where they belong."""
    query = select(*rulings.c["document_id", "profile"]).distinct().order_by(*rulings.c["document_id", "profile"])
    query = query.where(rulings.c.undone_by.is_(None), rulings.c.action.in_(["add", "change", "mark", "complete"]))
    rows = connection.execute(query.where(rulings.c.profile == profile) if profile else query)
    return [(document_id, name) for document_id, name in rows]


def pinned(connection: Connection, incident_ids: Collection[str] | None = None) -> set[str]:
    """The incidents, among these or all, whose sources a reviewer has chosen."""
    query = _PINNED if incident_ids is None else _PINNED.where(rulings.c.incident.in_(incident_ids))
    return set(connection.scalars(query))


def text_of(connection: Connection, document_id: str, revision: int) -> str | None:
    text: str | None = connection.scalar(
        select(texts.c.text).where(texts.c.document_id == document_id, texts.c.revision == revision)
    )
    return text


def add(connection: Connection, decision: int, added: Sequence[Filed]) -> None:
    rows = [
        {
            "decision": decision,
            "document_id": filed.article[0],
            "profile": filed.article[1],
            "action": filed.ruling.action,
            "event_id": filed.ruling.event_id,
            "incident": filed.ruling.incident,
            "note": filed.note,
            "body": filed.ruling.model_dump_json(exclude_defaults=True),
        }
        for filed in added
    ]
    if rows:
        connection.execute(insert(rulings), rows)


def undo(connection: Connection, decision: int, undone_by: int) -> None:
    connection.execute(update(rulings).where(rulings.c.decision == decision).values(undone_by=undone_by))


def copy(source: Connection, scratch: Connection, article: Article) -> None:
    """Give a scratch store an article's rulings, with the texts that they point into."""
    rows = source.execute(select(rulings).where(_OF_ARTICLE), _which(article)).mappings().all()
    if rows:
        scratch.execute(insert_new(scratch, rulings), [dict(row) for row in rows])
        for row in source.execute(select(texts).where(texts.c.document_id == article[0])).mappings():
            scratch.execute(insert_new(scratch, texts), dict(row))


def remove(connection: Connection, document_ids: Sequence[str], profile: str | None) -> None:
    """With each decision that then concerns no article, and its undo. An alias concerns the whole store."""
    removal = delete(rulings) if profile is None else delete(rulings).where(rulings.c.profile == profile)
    in_use = select(rulings.c.number).where(rulings.c.decision == decisions.c.number).exists()
    for chunk in chunks(document_ids):
        concerned = connection.scalars(removal.where(rulings.c.document_id.in_(chunk)).returning(rulings.c.decision))
        for numbers in chunks(sorted(set(concerned))):
            remove_decisions(connection, decisions.c.number.in_(numbers) & ~in_use & (decisions.c.kind != "alias"))


def remove_decisions(connection: Connection, condition: ColumnElement[bool]) -> None:
    for chunk in chunks(connection.scalars(delete(decisions).where(condition).returning(decisions.c.number)).all()):
        connection.execute(delete(rulings).where(rulings.c.decision.in_(chunk)))
        connection.execute(delete(decisions).where(decisions.c.undoes.in_(chunk)))


def _which(article: Article) -> dict[str, str]:
    return {"document": article[0], "of_profile": article[1]}


def _filed(document_id: str, profile: str, body: str, note: str | None, decision: int, undone_by: int | None) -> Filed:
    return Filed((document_id, profile), Ruling.model_validate_json(body), note, decision, undone_by)
