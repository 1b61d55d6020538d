"""The forms of watched names, their other columns, and the articles that name them. Stored watchlists keep their roles.

Their names get their new forms when they are next used, and what the store holds now never alerts for those.
"""

import json

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("watchlists", sa.Column("stamp", sa.Text()))
    op.add_column("watchlists", sa.Column("held_until", sa.BigInteger(), server_default="0", nullable=False))
    op.add_column("watched_names", sa.Column("notes", sa.Text()))
    op.add_column("watched_entities", sa.Column("form", sa.Text(), server_default="given", nullable=False))
    op.add_column("watched_entities", sa.Column("words", sa.Text()))
    op.create_index("ix_watched_names_watchlist_name", "watched_names", ["watchlist", "name"])
    op.create_index("ix_watched_entities_watchlist_position", "watched_entities", ["watchlist", "position"])
    op.create_table(
        "sightings",
        sa.Column("number", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), primary_key=True),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("watchlist", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("reported", sa.Double(), nullable=False),
        sa.Column("is_held", sa.Boolean(), nullable=False),
        sa.Column("types", sa.Text()),
        sa.Column("raised_at", sa.Double()),
        sa.Column("due_at", sa.Double()),
        sqlite_autoincrement=True,
    )
    key = ["document_id", "watchlist", "name"]
    due, raised = sa.text("due_at IS NOT NULL"), sa.text("raised_at IS NOT NULL")
    op.create_index("ix_sightings_document_id_watchlist_name", "sightings", key, unique=True)
    op.create_index("ix_sightings_listing", "sightings", ["watchlist", "reported"])
    op.create_index("ix_sightings_raised", "sightings", key[1:], sqlite_where=raised, postgresql_where=raised)
    op.create_index("ix_sightings_due_at", "sightings", ["due_at"], sqlite_where=due, postgresql_where=due)
    connection = op.get_bind()
    save = sa.text(
        "UPDATE watchlists SET body = :body, held_until = (SELECT coalesce(max(number), 0) FROM incidents) "
        "WHERE name = :name"
    )
    for name, body in connection.execute(sa.text("SELECT name, body FROM watchlists")).all():
        fields = json.loads(body)
        connection.execute(save, {"name": name, "body": json.dumps(fields | {"any_role": not fields.get("roles")})})
