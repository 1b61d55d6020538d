"""Forms of earlier releases that their sample stores lack, and that a migration mends."""

import json

import pytest
from sqlalchemy import create_engine, text

from compatibility.observing import command, json_lines
from eventwire.schemas.loading import parse_schema
from eventwire.service.incidents import get_incident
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


def altered(connection, firm, old, new, tables=(("incident_bodies", "account"), ("reports", "account"))):
    for table, column in tables:
        statement = f"UPDATE {table} SET {column} = replace({column}, :old, :new) WHERE {column} LIKE :firm"
        assert connection.execute(text(statement), {"old": old, "new": new, "firm": f"%{firm}%"}).rowcount


def test_incidents_keep_their_meaning_and_a_rebuild_withdraws_general_remarks(released, db_url, model):
    ids = {incident["title"].partition(": ")[2]: incident["id"] for incident in released.answers["incidents"]}
    has_entities = released.version != "0.1.0"
    engine = create_engine(db_url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as connection:
        everywhere = (("incident_bodies", "account"), ("reports", "account"), ("extractions", "events"))
        altered(connection, "Unsentia", '"modality":"actual"', '"modality":"generic"', everywhere)
        connection.execute(text("UPDATE incidents SET modality = 'generic' WHERE id = :id"), {"id": ids["Unsentia"]})
        if has_entities:
            altered(connection, "Kelder", '"role":"victim"', '"role":null')
            altered(connection, "Norvane", '"profile":{', '"profile":{"recalled":true,')
    engine.dispose()

    def listed(*flags):
        return {incident["subject"]: incident for incident in json_lines(command("incidents", *flags))}

    def alerts():
        with Store(db_url) as store, store.reading() as connection:
            counts = ("alerts WHERE is_news", "deliveries WHERE body LIKE '%\"sentence\"%'")
            return [connection.scalar(text(f"SELECT count(*) FROM {rows}")) for rows in counts]

    assert listed("--all").keys() == ids.keys()
    assert ids.keys() - listed().keys() == {"Unsentia", *["Norvane"] * has_entities}
    assert [named["role"] for named in listed()["Kelder"]["entities"]] == ["victim"]
    before = alerts()
    command("rebuild")
    assert {"Kelder", "Norvane", "Revisia"} <= listed().keys() and "Unsentia" not in listed("--all")
    with Store(db_url) as store:
        assert get_incident(store, ids["Unsentia"]).sources == 0
    assert (alerts(), model.requests) == (before, [])


@pytest.mark.parametrize("version", ["0.2.0"])
def test_an_upgrade_finds_stories_and_raises_no_alert(released, db_url):
    engine = create_engine(db_url.replace("postgresql:", "postgresql+psycopg:"))
    count = text("SELECT (SELECT count(*) FROM alerts), (SELECT change FROM incident_clock)")
    with engine.begin() as connection:
        # As if the breach of Kelder had been told in the article on Norvane, as a ransom that Norvane was asked for.
        told = "SELECT document_id FROM reports WHERE account LIKE '%Databreach: Norvane%' ORDER BY document_id LIMIT 1"
        connection.execute(
            text(
                f"UPDATE reports SET document_id = ({told}), "
                "account = replace(replace(account, 'Kelder', 'Norvane'), 'Databreach', 'Ransom') "
                "WHERE account LIKE '%Databreach: Kelder%'"
            )
        )
        before = connection.execute(count).one()
    engine.dispose()
    with Store(db_url) as store, store.reading() as connection:
        assert connection.execute(count).one() == before
    stories = {incident["subject"]: incident["story_id"] for incident in json_lines(command("incidents"))}
    assert stories["Kelder"] == stories["Norvane"] and len(set(stories.values())) == len(stories) - 1


@pytest.mark.parametrize("version", ["0.2.0"])
def test_stored_incidents_can_be_found_by_when_they_happened(released):
    dated = {incident["id"] for incident in released.answers["incidents"] if incident["occurred"] == "2026-03-13"}
    found = command("incidents", "--all", "--by", "happened", "--since", "2026-03-13", "--until", "2026-03-13")
    assert {incident["id"] for incident in json_lines(found)} == dated != set()
