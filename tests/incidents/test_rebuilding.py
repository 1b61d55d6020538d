"""The resolve step and `rebuild`, through the whole pipeline."""

import pytest
from structlog.testing import capture_logs

from eventwire.incidents.grouping import score
from eventwire.incidents.grouping.succession import succeed
from eventwire.resolving import placement
from eventwire.resolving.rebuilding import rebuild
from eventwire.schemas.queries import IncidentFilter, RecordFilter
from eventwire.service import incidents, retention
from eventwire.store.documents.records import all_records
from support.web import Served, article


def breach(victim, more=""):
    return article(f"Hackers [Databreach breached] {{victim {victim}}}{more}.")


@pytest.fixture
def served(store, model):
    with Served(store, model, working=True) as served:
        yield served


def listed(store):
    found, _ = incidents.list_incidents(store, IncidentFilter(), 50, None)
    return {incident.id: incident.sources for incident in found}


def cited(store):
    return [event.incident_id for record in all_records(store.reading, RecordFilter()) for event in record.events]


def test_an_id_follows_its_earliest_report():
    documents = [[("old", "x")], [("old", "y")], [("small", "z")], [("large", "z")], [("large", "z")]]
    succession = succeed(documents, ["x", "y", "z"], {"old", "small", "large", "y"})
    assert (succession.ids["x"], succession.ids["z"], succession.retired) == ("old", "large", {"small": "large"})
    assert succession.ids["y"] not in ("old", "small", "large", "y")


def test_rebuild_joins_and_splits_with_no_call_and_every_id_still_leads_somewhere(served, store, model, monkeypatch):
    with monkeypatch.context() as worse_rules:
        worse_rules.setattr(score, "SAME", 2)
        for more in ("", " again", " badly"):
            served.extract(breach("Acme", more))
    served.extract(breach("Globex"))
    old, calls = cited(store), len(model.requests)
    assert len(set(old)) == 4

    done = rebuild(store)
    acme, globex = incidents.get_incident(store, old[0]).id, old[3]
    assert (done.before, done.after, done.joined, listed(store)) == (4, 2, 2, {acme: 3, globex: 1})
    assert [incidents.get_incident(store, key).id for key in old] == cited(store) == [acme] * 3 + [globex]
    cursor = incidents.last_change(store)
    rebuild(store)
    assert incidents.changes_after(store, cursor, 10) == []
    assert len(model.requests) == calls
    assert served.extract(breach("Acme", " once more"))[0]["events"][0]["incident_id"] == acme

    monkeypatch.setattr(score, "SAME", 2)
    assert rebuild(store).split == 1
    assert set(cited(store)) == listed(store).keys() and len(listed(store)) == 5
    assert all(incidents.get_incident(store, key).sources for key in old)


def test_rebuild_takes_in_what_happens_meanwhile(served, store):
    [gone] = served.extract(breach("Globex"))
    served.extract(breach("Acme"))
    meanwhile = [lambda: served.extract(breach("Acme", " again")), lambda: retention.delete(store, [gone["id"]])]
    rebuild(store, lambda *_: [meanwhile.pop()() for _ in list(meanwhile)])
    assert listed(store) == {cited(store)[0]: 2}


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_events_outlive_a_failure_to_resolve_them(served, store, model, monkeypatch):
    with monkeypatch.context() as broken, capture_logs():
        broken.setattr(placement, "place", lambda *_, **__: 1 / 0)
        [record] = served.extract(breach("Acme"))
    assert (record["status"], [event["incident_id"] for event in record["events"]]) == ("partial", [None])
    assert "not grouped into incidents" in record["error"]
    calls = len(model.requests)
    served.client.post("/retry", data={"document": record["id"], "back": "/"})
    record = served.finished(record["id"])
    assert (record["status"], len(model.requests)) == ("done", calls)
    assert listed(store) == {record["events"][0]["incident_id"]: 1}


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_entities_and_joined_ids_on_the_pages_and_in_the_api(served):
    [kelder], [norvane] = served.extract(breach("Kelder")), served.extract(breach("Norvane"))
    served.extract(article("Norvane, formerly known as Kelder, is a firm. Hackers [Databreach hit] {victim the firm}."))
    kept, retired = (record["events"][0]["incident_id"] for record in (kelder, norvane))
    client = served.client
    assert client.get(f"/api/v1/incidents/{retired}").json()["id"] == kept
    assert client.get(f"/incidents/{retired}").headers["location"] == f"/incidents/{kept}"
    assert client.get(f"/api/v1/records/{norvane['id']}").json()["events"][0]["incident_id"] == kept

    [entity] = client.get("/api/v1/entities", params={"name": "KELDER Inc."}).json()["items"]
    assert (entity["name"], entity["kind"], entity["aliases"]) == ("Norvane", "other", ["Kelder"])
    alias_id = kelder["events"][0]["arguments"]["victim"][0]["entity"]["id"]
    assert client.get(f"/api/v1/entities/{alias_id}").json() == entity
    history = client.get(f"/api/v1/entities/{alias_id}/incidents").json()
    assert ([item["id"] for item in history["items"]], history["days"]) == ([kept], {"2026-03-16": 1})
    assert f'href="/incidents/{kept}"' in client.get(f"/entities/{alias_id}").text
    assert f'href="/entities/{entity["id"]}"' in client.get(f"/incidents/{kept}").text
    assert client.get("/entities/unknown").status_code == client.get("/api/v1/entities/unknown").status_code == 404
