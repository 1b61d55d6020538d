import json
import re
import threading
import weakref
from contextlib import ExitStack
from itertools import islice

import pytest

from eventwire.schemas.errors import StoreUnavailable
from eventwire.store.documents.articles import version_of
from eventwire.store.documents.records import current_extraction
from eventwire.store.profiles.snapshots import load_snapshot
from eventwire.web.api import stream
from support.labels import invented_article, signature
from support.stories import commit, prepare, tell
from support.web import eventually

RECALL = {"name": "recalls", "types": {"Recall": {"description": "A product is withdrawn.", "roles": {"maker": "who"}}}}


@pytest.fixture(autouse=True)
def quick_stream(monkeypatch):
    monkeypatch.setattr(stream, "POLL_SECONDS", 0.02)


def breach(store, firm, **details):
    return tell(store, firm, f"{{victim {firm} Freight}} was [Databreach breached].", **details)[0]


def pages(client, address, **query):
    while True:
        page = client.get(address, params=query).raise_for_status().json()
        yield page["items"]
        if page["next_cursor"] is None:
            return
        query["cursor"] = page["next_cursor"]


def incidents_in(messages, count):
    return list(islice((each for each in messages if "data" in each), count))


def test_a_submission_is_extracted_once_and_revised_under_its_id(serve, store):
    web, labelled = serve(store, working=True), invented_article(2)
    (record,) = web.extract(labelled, source="default")
    assert (record["status"], record["source"], record["source_id"]) == ("done", "api:default", "2")
    assert signature(record["events"]) == signature(labelled["events"])

    body = {"id": 2, "text": labelled["text"], "published": "2026-03-16"}
    again = web.client.post("/api/v1/documents", json=body)
    assert (again.status_code, again.json()) == (200, {"id": record["id"], "new": False})
    assert web.client.get(again.headers["location"]).json() == record

    incident = f"/api/v1/incidents/{record['events'][0]['incident_id']}"
    (source,) = web.client.get(f"{incident}/sources").json()["items"]
    assert (source["document_id"], source["facts"]["time"][0]["value"]) == (record["id"], "2026-03-13")

    revised = web.client.post("/api/v1/documents", json=body | {"text": "Nothing happened after all."})
    assert (revised.status_code, revised.json()) == (202, {"id": record["id"], "new": True})
    assert web.finished(record["id"])["revision"] == 2
    assert web.client.get(incident).json()["sources"] == 0
    assert "Withdrawn" in web.client.get(incident.removeprefix("/api/v1")).text


def test_a_batch_is_stored_whole_or_not_at_all_and_read_back_in_pages(serve, store, monkeypatch):
    client = serve(store).client
    rows = [{"id": number, "text": f"Text {number}\x00\ud800 😀"} for number in range(45)]

    def post(rows):
        body = json.dumps({"documents": rows})
        return client.post("/api/v1/documents/batch", content=body, headers={"Content-Type": "application/json"})

    assert post([*rows, {"title": "x"}]).json()["error"]["message"] == "documents[45].text: Field required"
    too_long = post([{"text": "a", "title": "x" * 2001}]).json()["error"]["message"]
    assert too_long == "documents[0].title: It has 2,001 characters, and at most 2,000 are allowed"
    assert list(pages(client, "/api/v1/records")) == [[]]
    assert [each["new"] for each in post([*rows, rows[0]]).json()["items"]] == [True] * 45 + [False]

    found = list(pages(client, "/api/v1/records", limit=15, status="queued"))
    assert [len(page) for page in found] == [15, 15, 15]
    assert [each["text"] for page in found for each in page] == [f"Text {n}\ufffd\ufffd 😀" for n in range(45)]
    assert list(pages(client, "/api/v1/records", status="done")) == [[]]
    monkeypatch.setattr("eventwire.store.documents.records.MAX_CHARACTERS_READ", 300)
    assert [len(page) for page in pages(client, "/api/v1/records")] == [29, 16]


def test_a_schema_is_a_known_name_or_data_and_never_a_file(serve, sqlite, tmp_path):
    web = serve(sqlite)
    (tmp_path / "own.yaml").write_text(json.dumps(RECALL))

    def post(**fields):
        return web.client.post("/api/v1/documents", json={"text": "Kettles were recalled.", **fields})

    for schema, first_type in ((None, "Databreach"), ("news", "Attack"), (RECALL, "Recall")):
        record_id = post(schema=schema).json()["id"]
        with sqlite.reading() as connection:
            snapshot = load_snapshot(
                connection, version_of(connection, current_extraction(connection, record_id)).snapshot_id
            )
        assert (snapshot.ontology.types[0].name, snapshot.models) == (first_type, web.snapshot.models)
    for schema in ("own.yaml", str(tmp_path / "own.yaml"), "../builtin/news", "class A:\n  mention: str", {"types": 3}):
        assert post(schema=schema).status_code == 422
    assert post(model="other").json()["error"]["message"] == "model: There is no such field"


def test_incidents_are_filtered_and_paged_without_repeats_while_more_arrive(serve, store):
    client = serve(store).client
    made = [breach(store, firm) for firm in ("Belcor", "Dunfen", "Galhol", "Jaskel", "Lormar")]
    (denial,) = tell(store, "no", "{victim Nimost Bank} was not [Databreach breached].", source="other")
    paging = pages(client, "/api/v1/incidents", limit=2, modality="actual")
    found = next(paging)
    breach(store, "Prasul")
    assert [each["id"] for page in (found, *paging) for each in page] == made[::-1]

    def ids(**query):
        return [each["id"] for each in next(pages(client, "/api/v1/incidents", **query))]

    assert ids(q="dunf") == ids(q="dunf", type="databreach") == [made[1]]
    assert ids(modality="negated") == ids(source="other", all=True) == [denial]
    assert (
        ids(source="other")
        == ids(type="Ransom")
        == ids(min_confidence=0.95)
        == ids(since="2026-03-17")
        == ids(until="2026-03-15")
        == []
    )

    for copy in ("one", "two"):
        tell(store, copy, duplicate_of="Belcor")
    assert [len(page) for page in pages(client, f"/api/v1/incidents/{made[0]}/sources", limit=2)] == [2, 1]


def test_the_stream_resumes_without_a_gap(serve, store, monkeypatch):
    monkeypatch.setattr(stream, "PAGE", 2)
    web = serve(store)
    old = breach(store, "Belcor")
    with web.stream() as messages:
        greeting = next(messages)
    missed = [breach(store, firm) for firm in ("Dunfen", "Galhol", "Jaskel", "Lormar", "Nimost")]
    with web.stream("cursor=0", last_event_id=greeting["id"]) as messages:
        first = incidents_in(messages, 3)
    with web.stream(last_event_id=first[-1]["id"]) as messages:
        rest = incidents_in(messages, 2)
        tell(store, "Belcor", "It was all a mistake.")
        (withdrawal,) = incidents_in(messages, 1)
    assert [each["data"]["id"] for each in first + rest] == missed
    assert (withdrawal["event"], withdrawal["data"]["id"], withdrawal["data"]["sources"]) == ("incident", old, 0)

    (ransom,) = tell(store, "r", "A gang [Ransom extorted] {victim Ostpra\u2028Bank}.")
    with web.stream("cursor=0&type=Ransom") as messages:
        assert incidents_in(messages, 1)[0]["data"]["id"] == ransom


def test_waiting_clients_hold_no_thread_or_connection_and_leave_nothing(serve, store, monkeypatch):
    web, messages, open_streams = serve(store), stream._messages, weakref.WeakSet()
    monkeypatch.setattr(stream, "_messages", lambda *given: open_streams.add(made := messages(*given)) or made)
    with ExitStack() as stack:
        # More than the 40 threads that serve requests, and than the pool's 8 connections.
        streams = [stack.enter_context(web.stream()) for _ in range(50)]
        assert web.client.get("/").status_code == 200
        made = breach(store, "Belcor")
        assert {incidents_in(each, 1)[0]["data"]["id"] for each in streams} == {made}
        assert sum(thread.name.startswith("AnyIO") for thread in threading.enumerate()) < 10
        assert len(open_streams) == 50
    eventually(lambda: not any(each.ag_frame for each in list(open_streams)))


def test_an_outage_is_a_503_and_the_stream_outlasts_it(serve, sqlite, monkeypatch):
    web, tried = serve(sqlite), threading.Event()

    def down():
        tried.set()
        raise StoreUnavailable("the store at a private address is unavailable")

    ready = prepare("Belcor", "{victim Belcor Freight} was [Databreach breached].")
    with web.stream() as messages:
        with monkeypatch.context() as outage:
            outage.setattr(sqlite, "reading", down)
            assert tried.wait(30)
            [made] = commit(sqlite, ready)
            for address in ("/healthz", "/api/v1/records", "/"):
                answer = web.client.get(address)
                assert (answer.status_code, answer.headers["retry-after"]) == (503, "5")
                assert "private" not in answer.text
        assert incidents_in(messages, 1)[0]["data"]["id"] == made
    assert web.client.get("/healthz").json() == {"status": "ok"}


def test_bad_input_gets_a_4xx_in_one_form(serve, store):
    client, huge = serve(store).client, "9" * 40
    made = breach(store, "Belcor")
    cursors = [f"cursor={each}" for each in ("x", "-1", "1.5", "%D9%A3", huge, "%00")]
    refused = [
        *(f"/api/v1/{route}?{cursor}" for route in ("records", "incidents", "stream") for cursor in cursors),
        *(f"/api/v1/incidents/{made}/sources?{cursor}" for cursor in cursors),
        *(f"/api/v1/{route}?cursor=999" for route in ("incidents", "stream")),
        *(f"/api/v1/records?{each}" for each in ("limit=0", f"limit={huge}", "status=x", "since=x", f"since={huge}")),
        *(f"/api/v1/incidents?{each}" for each in ("min_confidence=nan", "min_confidence=1e999", "typ=x", "q=a%00")),
        *("/api/v1/records/%00", "/api/v1/records/%ED%A0%80", "/api/v1/incidents/x", "/api/v1/x", "/api/v1/documents"),
        f"/api/v1/incidents?source={'x' * 9000}",
    ]
    bodies = [
        *(b"", b"{", b"[]", b"null", b"\xff\xfe\xfd", b"[" * 100_000, b'{"text": 1}', b'{"text": NaN}'),
        *(b'{"text": "a", %s}' % each for each in (b'"id": ' + b"9" * 5000, b'"id": "\\u0000"', b'"id": "\\ud800"')),
        *(b'{"text": "a", "published": %s}' % each for each in (b"1e999", huge.encode(), b'"soon"', b"[]", b"true")),
        *(
            b'{"text": "a", "schema": %s}' % each
            for each in (b"{}", b'{"\\ud800": 1}', b'{"a":' * 300 + b"1" + b"}" * 300)
        ),
        b'{"text": "a", "\\ud800": 1}',
        b'{"text": "%s"}' % (b"a" * 5_000_001),
    ]
    answers = [client.get(address) for address in refused]
    answers += [
        client.post("/api/v1/documents", content=b, headers={"Content-Type": "application/json"}) for b in bodies
    ]
    answers += [
        client.get("/api/v1/stream", headers={"Last-Event-ID": "x"}),
        client.post("/api/v1/documents", data={"text": "a"}),
        client.post("/api/v1/documents/batch", json={"documents": [{"text": "a"}] * 501}),
    ]
    for answer in answers:
        assert 400 <= answer.status_code < 500, (answer.url, answer.request.content[:80])
        assert set(answer.json()["error"]) == {"code", "message"} and len(answer.content) < 1000

    assert client.get("/api/v1/status").json()["backlog"] == 0
    odd = [
        "q=%22%27*%26%7C!(%5C",
        "q=%ED%A0%80",
        "since=0001-01-01&until=9999-12-31",
        "type=%F0%9F%98%80",
        "source=%25",
    ]
    for address in (
        *(f"{route}?{query}" for route in ("/", "/api/v1/incidents") for query in odd),
        *(f"/api/v1/records?{each}" for each in ("since=0001-01-01T00:00:00%2B23:00", f"cursor={huge[:18]}")),
        f"/api/v1/incidents/{made}/sources?cursor={huge[:18]}",
        f"/articles?cursor={huge[:18]}",
    ):
        assert client.get(address).status_code == 200, address
    for address in (
        "/?cursor=x",
        f"/incidents/{made}?skip={huge}",
        f"/articles/x?start={huge}",
        "/articles/x",
        "/try/x",
    ):
        answer = client.get(address)
        assert 400 <= answer.status_code < 500 and "<h1>" in answer.text, address
    for address, form in (
        ("/retry", {"document": "\x00"}),
        ("/try", {"text": "a", "choice": "\x00"}),
        ("/try", {"text": "a", "choice": "(own)", "definition": "\x00"}),
        ("/try", {"text": "a", "published": huge}),
        ("/try", {"text": "a" * 20_001}),
        ("/try", {}),
    ):
        assert 400 <= client.post(address, data=form).status_code < 500, form


def test_the_reference_covers_every_route_and_metrics_are_served(serve, sqlite):
    client = serve(sqlite).client
    document, page = client.get("/api/v1/openapi.json").json(), client.get("/api/v1/docs").text
    assert len(document["paths"]) >= 21 and "HTTPValidationError" not in document["components"]["schemas"]
    assert all(f"<code>{path}</code>" in page for path in document["paths"])
    assert not re.search(r"(src|href)=.[a-z]*:?//", page)
    assert "eventwire_backlog" in client.get("/metrics").text
