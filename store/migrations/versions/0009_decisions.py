"""Decisions. Each mark becomes one, and reaches its incident with the next `eventwire rebuild`."""

import json
import time
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_PROFILES = sa.text(
    "SELECT records.profile FROM records "
    "JOIN extractions ON extractions.id = records.extraction_id "
    "JOIN snapshots ON snapshots.id = extractions.snapshot_id "
    "WHERE records.document_id = :document AND snapshots.schema_name = :schema"
)
_TEXTS = sa.text("SELECT revision, text FROM texts WHERE document_id = :document")


def upgrade() -> None:
    decisions = op.create_table(
        "decisions",
        sa.Column("number", _SERIAL, nullable=False),
        sa.Column("made_at", sa.Double(), nullable=False),
        sa.Column("reviewer", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("incident", sa.Text(), nullable=True),
        sa.Column("undoes", sa.BigInteger(), nullable=True),
        sa.Column("undone_by", sa.BigInteger(), nullable=True),
        sa.Column("effects", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_decisions")),
        sqlite_autoincrement=True,
    )
    rulings = op.create_table(
        "rulings",
        sa.Column("number", _SERIAL, nullable=False),
        sa.Column("decision", sa.BigInteger(), nullable=False),
        sa.Column("undone_by", sa.BigInteger(), nullable=True),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("event_id", sa.Text(), nullable=False),
        sa.Column("incident", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("body", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_rulings")),
    )
    op.create_index(op.f("ix_rulings_decision"), "rulings", ["decision"])
    op.create_index(op.f("ix_rulings_incident"), "rulings", ["incident"])
    op.create_index(op.f("ix_rulings_document_id_profile"), "rulings", ["document_id", "profile"])
    op.add_column("extractions", sa.Column("corrected", sa.Text(), nullable=True))
    op.add_column("reports", sa.Column("least_confidence", sa.Double(), nullable=True))
    op.execute(
        "UPDATE reports SET least_confidence = (SELECT confidence FROM incidents WHERE number = reports.incident) "
        "WHERE account IS NOT NULL"
    )
    unjudged = sa.text("least_confidence IS NOT NULL")
    op.create_index(
        "ix_reports_queue",
        "reports",
        ["least_confidence", "incident", "profile"],
        sqlite_where=unjudged,
        postgresql_where=unjudged,
    )
    _carry_marks_over(decisions, rulings)


def _carry_marks_over(decisions: sa.Table, rulings: sa.Table) -> None:
    """One on a pruned article has nothing left to change, and stays only a mark."""
    connection = op.get_bind()
    entry = decisions.insert().values(made_at=time.time(), reviewer="anonymous", kind="mark", effects="{}")
    for key, schema in connection.execute(sa.text("SELECT key, schema_name FROM marked_records ORDER BY key")).all():
        stored = connection.execute(sa.text("SELECT record FROM marked_records WHERE key = :key"), {"key": key})
        record = json.loads(stored.scalar_one())
        which = {"document": record["id"], "schema": schema}
        revisions = [number for number, text in connection.execute(_TEXTS, which) if text == record["text"]]
        profiles = connection.scalars(_PROFILES, which).all() if revisions else []
        marks = connection.execute(sa.text("SELECT mark, event FROM marks WHERE key = :key"), {"key": key}).all()
        for profile in profiles:
            for mark, event in marks:
                number = connection.execute(entry.returning(decisions.c.number)).scalar_one()
                row = _ruling(mark, json.loads(event), revisions[0])
                connection.execute(
                    rulings.insert().values(decision=number, document_id=record["id"], profile=profile, **row)
                )


def _ruling(mark: str, event: dict[str, Any], text_revision: int) -> dict[str, str]:
    body = {"action": "mark", "revision": text_revision, "event": event, "mark": mark}
    if mark == "right":
        body["change"] = {part: event[part] for part in ("event_type", "modality", "trigger", "arguments")}
    note = f"{event['event_type']} “{event['trigger']['text'][:80]}” {mark}"
    return {"action": "mark", "event_id": event["id"], "note": note, "body": json.dumps(body)}
