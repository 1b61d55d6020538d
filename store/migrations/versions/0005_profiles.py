"""Profiles, snapshots in place of recipes, and a table of each document's current extractions.

Every schema name becomes an implicit profile of that name. No id changes.
"""

import hashlib
import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

# What release 0.1.0 supplied when the user chose nothing. Whatever differs from these was the user's own.
_DEFAULTS = {
    "strategy": "eventwire",
    "hypotheses": 3,
    "attempts": 3,
    "batch_size": 50,
    "window_size": 12_000,
    "max_types": 20,
    "without": [],
    "min_confidence": 0.0,
    "screen": False,
}
_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_INTERVAL = 300
_SCHEMAS = {
    *("561de340d22529aeaf345de5", "3e7d8f5668b3de0ecab38f39", "7215e6c3f43d65b5cb861fb6"),
    *("afcf7a4d3e19925a5c4d09a4", "0dbcb81bcd8e31e2ca343a96", "11e75cbe0e914d9e0169e065"),
}
_PROMPTS = {
    *("2aa5ad7346e3a6d0e6ef6ae3", "7c0790f1ffd4cadf443d857e", "10fd31712c237bbc264df501", "023145536c4c38a30b32d596"),
    *("ab70da3d08ba674938a422f2", "9331541df8f4ef21f7966ee5", "32ce6de645be12f8660d68c1", "a81f79892354bda4d3d9cad0"),
    *("71bccd62861a8f26ef6711ac", "d8a18f9be95db3691860bd37", "c9a39c3a126ed9f8370c82c4", "c056802d093e699b9f206f16"),
    *("a5b8e918154d3244a1e6b502", "c8b409f9fd9084bc303ea7d6", "a8c27b27acd09b247cef4d6a", "e928f12ba2728da4ec826f80"),
    *("1d47b00d585c2959cee9e308", "c8070d88f7a113c51fe1a780", "0e211f83ba750f2cb9b67cc8"),
}
_SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

Json = dict[str, Any]


def upgrade() -> None:
    recipes = {key: json.loads(body) for key, body in _run("SELECT id, body FROM recipes")}
    _make_snapshots(recipes)
    _make_profiles(recipes)
    _make_subscriptions(recipes)
    _key_stories_by_profile()
    _make_records()
    _key_incidents_by_profile()
    _rename("steps", "setbacks", "retries")
    _rename("steps", "strikes", "faults")
    op.add_column("steps", sa.Column("obstacle", sa.Text()))
    op.add_column("workers", sa.Column("queues", sa.Text()))
    op.add_column("workers", sa.Column("silence", sa.Text()))
    op.add_column("documents", sa.Column("metadata", sa.Text()))
    op.add_column("documents", sa.Column("deleted_at", sa.Double()))


def _make_snapshots(recipes: dict[str, Json]) -> None:
    op.rename_table("recipes", "snapshots")
    if op.get_bind().dialect.name == "postgresql":
        _run("ALTER TABLE snapshots RENAME CONSTRAINT pk_recipes TO pk_snapshots")
    op.add_column("snapshots", sa.Column("saved_at", sa.Double(), nullable=False, server_default="0"))
    for key, recipe in recipes.items():
        choices = _choices(recipe)
        chosen = {
            "own_schema": not isinstance(choices["ontology"], str),
            "own_model": bool(choices["models"]),
            "method": sorted(choices["method"]),
            "prompts": sorted(choices["prompts"]),
        }
        body = json.dumps(recipe | {"version": "0.1.0", "chosen": chosen})
        _run("UPDATE snapshots SET body = :body WHERE id = :id", body=body, id=key)


def _make_profiles(recipes: dict[str, Json]) -> None:
    op.create_table(
        "profiles",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("schema_name", sa.Text(), nullable=False),
        sa.Column("implicit", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("choices", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_profiles")),
    )
    op.create_index(op.f("ix_profiles_schema_name"), "profiles", ["schema_name"])
    of_feeds = _run("SELECT recipe_id FROM feeds ORDER BY id").scalars().all()
    used = (
        _run("SELECT recipe_id FROM extractions WHERE wanted GROUP BY recipe_id ORDER BY max(number)").scalars().all()
    )
    latest = {recipes[key]["ontology"]["name"]: recipes[key] for key in (*of_feeds, *used)}
    for name, recipe in latest.items():
        _run(
            "INSERT INTO profiles VALUES (:name, :name, TRUE, FALSE, :body)",
            name=name,
            body=json.dumps(_choices(recipe)),
        )


def _make_subscriptions(recipes: dict[str, Json]) -> None:
    op.create_table(
        "subscriptions",
        sa.Column("feed_id", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("choices", sa.Text()),
        sa.PrimaryKeyConstraint("feed_id", "profile", name=op.f("pk_subscriptions")),
    )
    for feed_id, key, own_model in _run("SELECT id, recipe_id, own_model FROM feeds").all():
        # A feed without a model of its own takes the polling process's, or else the one that it was added with.
        choices = _choices(recipes[key])
        if not own_model:
            choices |= {"models": {}, "last_models": choices["models"]}
        name = recipes[key]["ontology"]["name"]
        _run(
            "INSERT INTO subscriptions VALUES (:feed, :name, :body)", feed=feed_id, name=name, body=json.dumps(choices)
        )
    _rename("feeds", "recipe_id", "edition")
    _run("ALTER TABLE feeds DROP COLUMN own_model")
    op.add_column("feeds", sa.Column("interval_given", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("feeds", sa.Column("delay", sa.Double(), nullable=False, server_default="0"))
    _run('UPDATE feeds SET interval_given = ("interval" <> :usual)', usual=_INTERVAL)
    last_poll = "CASE WHEN failures > 0 THEN last_error_at ELSE last_success END"
    _run(f"UPDATE feeds SET delay = next_at - {last_poll} WHERE next_at > {last_poll}")


def _key_stories_by_profile() -> None:
    """The index was keyed by a digest of the schema, which is also mixed into each of its keys."""
    scopes = _run(
        "SELECT s.scope, min(e.schema_name) FROM stories s LEFT JOIN extractions e ON e.id = s.extraction_id "
        "GROUP BY s.scope"
    ).all()
    for scope, name in scopes:
        if name is None:  # all of its documents have been pruned
            continue
        change = int(scope[:15], 16) ^ int(_digest("profile", name)[:15], 16)
        own = "story IN (SELECT number FROM stories WHERE scope = :scope)"
        _run(f"UPDATE story_keys SET key = (key | {change}) - (key & {change}) WHERE {own}", scope=scope)  # XOR
        _run("UPDATE stories SET scope = :name WHERE scope = :scope", name=name, scope=scope)
    later = "SELECT 1 FROM stories s WHERE s.document_id = stories.document_id AND s.scope = stories.scope"
    later += " AND s.number > stories.number"
    _run(f"UPDATE stories SET newest = FALSE, unsettled = FALSE WHERE newest AND EXISTS ({later})")
    _rename("stories", "scope", "profile")
    _run("ALTER TABLE stories DROP COLUMN extraction_id")


def _make_records() -> None:
    op.create_table(
        "records",
        sa.Column("number", _SERIAL, nullable=False),
        sa.Column("document_id", sa.Text(), nullable=False),
        sa.Column("profile", sa.Text(), nullable=False),
        sa.Column("extraction_id", sa.Text(), nullable=False),
        sa.Column("submitted_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("pk_records")),
        sqlite_autoincrement=True,
    )
    # Each takes its extraction's number, so that a cursor which a client holds still means the same.
    _run(
        "INSERT INTO records SELECT e.number, e.document_id, e.schema_name, e.id, "
        "CASE WHEN e.newest THEN d.updated_at ELSE e.submitted_at END "
        "FROM extractions e JOIN documents d ON d.id = e.document_id WHERE e.wanted"
    )
    if op.get_bind().dialect.name == "postgresql":
        _run("SELECT setval(pg_get_serial_sequence('records', 'number'), max(number)) FROM extractions")
    op.create_index(op.f("ix_records_extraction_id"), "records", ["extraction_id"], unique=True)
    op.create_index(op.f("ix_records_document_id_profile"), "records", ["document_id", "profile"], unique=True)

    op.drop_index("ix_extractions_status_lane_priority_number", "extractions")
    _rename("extractions", "recipe_id", "snapshot_id")
    _rename("extractions", "schema_name", "profile")
    op.add_column("extractions", sa.Column("server", sa.Text(), nullable=False, server_default=""))
    op.add_column("extractions", sa.Column("purpose", sa.Text(), nullable=False, server_default="record"))
    op.add_column("extractions", sa.Column("restorations", sa.Integer(), nullable=False, server_default="0"))
    trials = "document_id IN (SELECT id FROM documents WHERE source = 'try box')"
    _run(f"UPDATE extractions SET purpose = 'trial', profile = '' WHERE NOT wanted AND {trials}")
    superseded = "NOT wanted AND purpose = 'record' AND status IN ('queued', 'running')"
    _run(
        "UPDATE steps SET state = 'held', due_at = NULL "
        f"WHERE finished_at IS NULL AND extraction_id IN (SELECT id FROM extractions WHERE {superseded})"
    )
    _run(f"UPDATE extractions SET status = 'cancelled' WHERE {superseded}")
    _run("ALTER TABLE extractions DROP COLUMN newest")
    _run("ALTER TABLE extractions DROP COLUMN wanted")
    op.create_index(
        "ix_extractions_queue", "extractions", ["status", "lane", "snapshot_id", "server", "priority", "number"]
    )


def _key_incidents_by_profile() -> None:
    _rename("reports", "schema_name", "profile")
    _rename("copies", "schema_name", "profile")
    op.add_column("incidents", sa.Column("profile", sa.Text(), nullable=False, server_default=""))
    sqlite = op.get_bind().dialect.name == "sqlite"
    name = (
        "json_extract(account, '$.incident.schema_name')"
        if sqlite
        else "CAST(account AS json) #>> '{incident,schema_name}'"
    )
    _run(f"UPDATE incidents SET profile = (SELECT {name} FROM incident_bodies b WHERE b.number = incidents.number)")
    op.drop_index("ix_incidents_listing", "incidents")
    listed = ["day", "reported", "number", "modality", "event_type", "confidence", "sources", "profile"]
    op.create_index("ix_incidents_listing", "incidents", listed)


def _choices(recipe: Json) -> Json:
    ontology, models = recipe["ontology"], recipe["models"]
    usual = models["planning"]
    if recipe["local"]:
        named = {} if usual == _LOCAL_MODEL else {"local_model": usual}
    else:
        usual = max(models.values(), key=list(models.values()).count)
        named = {"model": usual} | {f"{agent}_model": model for agent, model in models.items() if model != usual}
    return {
        "ontology": ontology["name"] if _digest(ontology) in _SCHEMAS else ontology,
        "models": named,
        "method": {name: value for name, value in recipe["method"].items() if value != _DEFAULTS[name]},
        "prompts": {name: source for name, source in recipe["prompts"].items() if _digest(source) not in _PROMPTS},
    }


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:24]


def _rename(table: str, old: str, new: str) -> None:
    _run(f"ALTER TABLE {table} RENAME COLUMN {old} TO {new}")


def _run(statement: str, **values: object) -> sa.CursorResult[*tuple[Any, ...]]:
    return op.get_bind().execute(sa.text(statement), values)
