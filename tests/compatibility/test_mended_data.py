"""Forms of release 0.1.0 that its sample store lacks, and that a migration mends."""

import json

import pytest
from sqlalchemy import create_engine, text

from eventwire.schemas.loading import parse_schema
from eventwire.store.database import Store


@pytest.mark.parametrize("version", ["0.1.0"])
def test_trials_get_their_form_and_failed_examples_are_dropped(released, db_url):
    engine = create_engine(db_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        connection.execute(text("UPDATE documents SET source = 'try box'"))
        failure = {"body": '{"sentences":[],"cues":[]}'}
        connection.execute(text("INSERT INTO examples (key, body) VALUES ('failed', :body)"), failure)
    engine.dispose()
    with Store(db_url) as store, store.reading() as connection:
        stored = connection.scalars(text("SELECT DISTINCT metadata FROM documents WHERE metadata IS NOT NULL"))
        forms = [json.loads(form) for form in stored]
        keys = connection.scalars(text("SELECT key FROM examples")).all()
    pasted = [parse_schema(form["definition"]) for form in forms if form["choice"] == "(own)"]
    assert {"choice": "casie"} in forms and "Recall" in [schema.types[0].name for schema in pasted]
    assert keys and "failed" not in keys
