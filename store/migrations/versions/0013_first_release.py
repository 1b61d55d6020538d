"""What release 0.1.0 stored in forms of its own: feed entries, trials, and failures to write examples."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

_BUILT_IN = ("ace05", "casie", "fewevent", "genia2011", "news", "speed")
_TRIALS = sa.text(
    "SELECT d.id, s.schema_name, s.body FROM documents d "
    "JOIN extractions e ON e.document_id = d.id JOIN snapshots s ON s.id = e.snapshot_id "
    "WHERE d.source = 'try box' AND coalesce(d.metadata, '{}') = '{}' AND d.deleted_at IS NULL"
)
_SET_FORM = sa.text("UPDATE documents SET metadata = :form WHERE id = :id")


def upgrade() -> None:
    connection = op.get_bind()
    connection.execute(
        sa.text("UPDATE feed_entries SET body = replace(body, :old, :new) WHERE body LIKE '%recipe_id%'"),
        {"old": '"recipe_id"', "new": '"edition"'},
    )
    # A model's failure was stored as empty examples. Without the row, they are written again.
    connection.execute(sa.text("DELETE FROM examples WHERE body = :empty"), {"empty": '{"sentences":[],"cues":[]}'})
    # A trial kept only its snapshot, and not what was typed into the form.
    for document_id, name, body in connection.execute(_TRIALS).all():
        pasted = {"choice": "(own)", "definition": json.dumps(json.loads(body)["ontology"], indent=2)}
        form = {"choice": name} if name in _BUILT_IN else pasted
        connection.execute(_SET_FORM, {"id": document_id, "form": json.dumps(form)})
