"""What each worker tells the others about its calls to a model."""

from functools import cache

from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.sql.dml import Insert

from ..dialect import NOW, upsert
from ..tables.models import model_reports

CURRENT_FOR = 3.0
"""A worker with a call in flight reports every second or so."""
FORGET_AFTER = 3600.0

_OF_OTHERS = select(model_reports.c.worker, model_reports.c.body, NOW - model_reports.c.posted_at).where(
    model_reports.c.model == bindparam("key"),
    model_reports.c.worker != bindparam("own"),
    model_reports.c.posted_at.between(NOW - CURRENT_FOR, NOW + CURRENT_FOR),
)


def post(connection: Connection, key: str, worker: str, body: str) -> None:
    connection.execute(_post(connection.dialect.name), {"model": key, "worker": worker, "body": body})


def of_others(connection: Connection, key: str, worker: str) -> list[tuple[str, str, float]]:
    """Each other worker, its report, and the report's age in seconds."""
    rows = connection.execute(_OF_OTHERS, {"key": key, "own": worker})
    return [(other, body, max(age, 0.0)) for other, body, age in rows]


def forget_old(connection: Connection) -> None:
    connection.execute(delete(model_reports).where(model_reports.c.posted_at < NOW - FORGET_AFTER))


@cache
def _post(dialect: str) -> Insert:
    statement = upsert(dialect, model_reports).values(posted_at=NOW)
    changes = {"body": statement.excluded.body, "posted_at": NOW}
    return statement.on_conflict_do_update(index_elements=["model", "worker"], set_=changes)
