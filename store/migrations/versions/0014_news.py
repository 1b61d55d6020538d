"""Each incident's subject, and whether it is news. Nothing is regrouped: `eventwire rebuild` does that."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_BATCH = 1000
_MARK_NEWS = sa.text("UPDATE incidents SET is_news = true WHERE number = :number")


def upgrade() -> None:
    op.drop_index("ix_incidents_about", "incidents")
    op.drop_column("incidents", "about")
    op.add_column("incidents", sa.Column("is_news", sa.Boolean(), nullable=False, server_default=sa.false()))
    for batch in _rewritten("incident_bodies", ["number"]):
        if news := [key for key, incident in batch if _is_news(incident)]:
            op.get_bind().execute(_MARK_NEWS, news)
    for _ in _rewritten("reports", ["document_id", "profile", "incident"]):
        pass
    op.create_index(
        "ix_incidents_news",
        "incidents",
        ["day", "reported", "number", "event_type", "confidence", "sources", "profile", "is_news"],
        sqlite_where=sa.text("is_news = 1"),
        postgresql_where=sa.text("is_news"),
    )


def _rewritten(name: str, keys: Sequence[str]) -> Iterator[list[tuple[dict[str, Any], dict[str, Any]]]]:
    """Rewrite a table's accounts. Yields each batch's keys with their incidents."""
    table = sa.table(name, *map(sa.column, [*keys, "account"]))
    order = [table.c[key] for key in keys]
    first = sa.select(table).where(table.c.account.is_not(None)).order_by(*order).limit(_BATCH)
    save = sa.text(f"UPDATE {name} SET account = :account WHERE " + " AND ".join(f"{key} = :{key}" for key in keys))
    query = first
    while rows := op.get_bind().execute(query).all():
        batch = [(dict(zip(keys, row, strict=False)), _described(json.loads(row.account))) for row in rows]
        op.get_bind().execute(save, [key | {"account": json.dumps(body, separators=(",", ":"))} for key, body in batch])
        yield [(key, account["incident"]) for key, account in batch]
        query = first.where(sa.tuple_(*order) > sa.tuple_(*rows[-1][:-1]))


def _described(account: dict[str, Any]) -> dict[str, Any]:
    incident, features = account["incident"], account.get("profile", {})
    incident["subject"] = incident["title"].partition(": ")[2] or None
    incident["background"] = features.get("recalled", False)
    entities: dict[tuple[str, str | None], dict[str, Any]] = {}
    for entity in incident.get("entities", []):
        entity["role"] = entity["role"] or _role_of(entity["name"], features)
        known = entities.setdefault((entity["id"], entity["role"]), entity)
        if known is not entity:
            known["sources"] = known.get("sources", 1) + entity.get("sources", 1)
    incident["entities"] = list(entities.values())
    return account


def _role_of(subject: str, features: dict[str, Any]) -> str | None:
    """A subject with no role stood in the one to whose names it had been added."""
    names, words = features.get("names", {}), set(subject.casefold().split())

    def holds_it(role: str) -> bool:
        return any(words.intersection(name) for naming in names[role] for name, _ in naming)

    roles: list[str] = [role for role in features.get("title_roles", []) if role in names]
    return max(roles, key=holds_it, default=None)


def _is_news(incident: dict[str, Any]) -> bool:
    return bool(incident["modality"] == "actual" and incident["subject"] and not incident["background"])
