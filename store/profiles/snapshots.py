"""Stored snapshots."""

from sqlalchemy import Connection, delete, func, select

from ...settings.snapshot import Snapshot
from ..dialect import NOW, insert_new
from ..tables.core import extractions, records
from ..tables.profiles import snapshots
from .students import keep_student, remove_unused_students


def save_snapshot(connection: Connection, snapshot: Snapshot) -> None:
    if connection.scalar(select(snapshots.c.id).where(snapshots.c.id == snapshot.id)) is None:
        row = {"id": snapshot.id, "schema_name": snapshot.ontology.name, "body": snapshot.model_dump_json()}
        connection.execute(insert_new(connection, snapshots).values(saved_at=NOW), row)
        if snapshot.student:
            keep_student(connection, snapshot.student)


def load_snapshot(connection: Connection, snapshot_id: str) -> Snapshot:
    body = connection.execute(select(snapshots.c.body).where(snapshots.c.id == snapshot_id)).scalar_one()
    return Snapshot.model_validate_json(body).model_copy(update={"stored_id": snapshot_id})


def snapshot_ids(connection: Connection, schema_name: str | None = None, prefix: str = "") -> list[str]:
    query = select(snapshots.c.id).where(snapshots.c.id.startswith(prefix, autoescape=True))
    if schema_name is not None:
        query = query.where(snapshots.c.schema_name == schema_name)
    return list(connection.scalars(query.order_by(snapshots.c.saved_at, snapshots.c.id)))


def record_counts(connection: Connection) -> dict[str, dict[str, int]]:
    """By profile and then by snapshot, the one last used first."""
    keys = records.c.profile, extractions.c.snapshot_id
    query = select(*keys, func.count()).join_from(records, extractions, extractions.c.id == records.c.extraction_id)
    counts: dict[str, dict[str, int]] = {}
    for profile, snapshot_id, count in connection.execute(
        query.group_by(*keys).order_by(func.max(records.c.submitted_at).desc())
    ):
        counts.setdefault(profile, {})[snapshot_id] = count
    return counts


def unused_snapshots(connection: Connection, before: float) -> list[str]:
    old = select(snapshots.c.id).where(snapshots.c.saved_at < before)
    return list(connection.scalars(old.where(snapshots.c.id.not_in(select(extractions.c.snapshot_id)))))


def remove_snapshots(connection: Connection, snapshot_ids: list[str]) -> None:
    """Hold the intake lock: a submission may have taken one of them up again."""
    used = select(extractions.c.snapshot_id).where(extractions.c.snapshot_id.in_(snapshot_ids))
    connection.execute(delete(snapshots).where(snapshots.c.id.in_(snapshot_ids), snapshots.c.id.not_in(used)))
    remove_unused_students(connection)
