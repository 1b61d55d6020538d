"""The day on which each incident happened, so that filters can go by it."""

import json
from datetime import date

import sqlalchemy as sa
from alembic import op

from eventwire.text.times import days_of

revision = "0017"
down_revision = "0016"

_DATED = sa.text(
    "SELECT number, summary FROM incident_bodies WHERE number > :after AND summary LIKE '%\"occurred\"%' "
    "ORDER BY number LIMIT 1000"
)
_SAVE = sa.text("UPDATE incidents SET occurred_day = :day WHERE number = :number")


def upgrade() -> None:
    op.add_column("incidents", sa.Column("occurred_day", sa.Integer()))
    connection, after = op.get_bind(), -1
    while rows := connection.execute(_DATED, {"after": after}).all():
        after = rows[-1].number
        dated = [
            {"number": number, "day": (days[0] - date(1970, 1, 1)).days}
            for number, summary in rows
            if (days := days_of(json.loads(summary)["incident"].get("occurred") or ""))
        ]
        if dated:
            connection.execute(_SAVE, dated)
