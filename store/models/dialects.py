"""How each model wants its requests written, as JSON that only `llm/` reads."""

from sqlalchemy import Connection, select

from ..dialect import NOW, upsert
from ..tables.models import model_dialects

KEPT_FOR = 86_400
"""Servers are upgraded and plans change, so a dialect is learnt anew after a day."""


def load(connection: Connection, key: str) -> str | None:
    is_recent = model_dialects.c.learnt_at.between(NOW - KEPT_FOR, NOW + KEPT_FOR)
    body: str | None = connection.scalar(select(model_dialects.c.body).where(model_dialects.c.model == key, is_recent))
    return body


def save(connection: Connection, key: str, body: str) -> None:
    values = {"body": body, "learnt_at": NOW}
    statement = upsert(connection.dialect.name, model_dialects).values(model=key, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["model"], set_=values))
