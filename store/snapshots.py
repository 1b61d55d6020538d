"""Stored snapshots."""

from sqlalchemy import Connection, select

from ..settings.snapshot import Snapshot
from .dialect import insert_new
from .tables.core import snapshots


def save_snapshot(connection: Connection, snapshot: Snapshot) -> None:
    if connection.scalar(select(snapshots.c.id).where(snapshots.c.id == snapshot.id)) is None:
        row = {"id": snapshot.id, "schema_name": snapshot.ontology.name, "body": snapshot.model_dump_json()}
        connection.execute(insert_new(connection, snapshots), row)


def load_snapshot(connection: Connection, snapshot_id: str) -> Snapshot:
    body = connection.execute(select(snapshots.c.body).where(snapshots.c.id == snapshot_id)).scalar_one()
    return Snapshot.model_validate_json(body)
