import html
import json
import re

import pytest
from typer.testing import CliRunner

from eventwire.cli.main import app
from eventwire.evaluation.reading import read_labels
from eventwire.schemas.incident import Webhook
from eventwire.schemas.value import digest
from eventwire.store.alerts import outbox
from eventwire.store.feeds import feeds
from eventwire.store.incidents import search
from eventwire.store.tables.marks import marked_records, marks
from eventwire.web.pages import incidents, reading
from support.labels import invented_article
from support.model_server import error
from support.pages import decide
from support.stories import tell
from support.web import article, eventually


def marker(web, record):
    def mark(number, verdict):
        decide(web, kind="mark", document=record["id"], event=record["events"][number]["id"], mark=verdict)

    return mark


def tried(web, **form):
    address = web.client.post("/try", data=form).headers["location"]
    return eventually(lambda: "data-every" not in (page := web.client.get(address).text) and page)


def test_marks_outlive_revision_and_an_earlier_releases_copies_outlive_their_text(serve, store, tmp_path):
    web = serve(store, working=True)
    first, unmarked = web.extract(invented_article(2), invented_article(3))
    for number, verdict in ((0, "wrong"), (0, "right"), (1, "wrong"), (2, "right"), (2, None)):
        marker(web, first)(number, verdict)
    for verdict in ("right", None):
        marker(web, unmarked)(0, verdict)
    (revised,) = web.extract(invented_article(6) | {"id": "2"})
    marker(web, revised)(0, "right")
    assert store.run(lambda connection: connection.execute(marked_records.select()).all()) == []
    gone = unmarked | {"id": "0" * 24, "text": unmarked["text"] + " It was pruned."}
    for copied in (gone, unmarked):  # the log says that the second's mark was taken back
        key, event = digest(copied["id"], copied["text"], "casie"), copied["events"][0]
        event = event | {"id": "1" * 24} if copied is gone else event
        copy = marked_records.insert().values(
            key=key, schema_name="casie", record=json.dumps(copied | {"events": [event]})
        )
        mark = marks.insert().values(key=key, event_id=event["id"], mark="wrong", event=json.dumps(event))
        store.run(lambda connection, rows=(copy, mark): [connection.execute(row) for row in rows])

    exported = tmp_path / "marks.jsonl"
    exported.write_bytes(web.client.get("/api/v1/marks?schema=casie").content)
    rows = [json.loads(line) for line in exported.read_text().splitlines()]
    assert {row["text"]: [event.get("mark") for event in row["events"]] for row in rows} == {
        first["text"]: ["right", "wrong", None],
        revised["text"]: ["right"],
        gone["text"]: ["wrong"],
    }
    labels = read_labels(exported)
    assert (len(labels.passages), labels.errors) == (3, [])
    assert web.client.get("/api/v1/marks?schema=news").text == ""
    assert "1 right, 2 wrong" in web.client.get("/status").text  # one event is right in both revisions


def test_eval_scores_a_model_on_exported_marks(serve, sqlite, model, tmp_path):
    web = serve(sqlite, working=True)
    (record,) = web.extract(invented_article(2))
    marker(web, record)(0, "right")
    marker(web, record)(1, "wrong")
    (tmp_path / "marks.jsonl").write_bytes(web.client.get("/api/v1/marks").content)
    options = ["--schema", "casie", "--model", "m", "--base-url", model.url, "--json"]
    run = CliRunner().invoke(app, ["eval", "marks.jsonl", *options], catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
    scores = json.loads(run.stdout)["runs"][0]["scores"]["TC"]
    assert (scores["precision"], scores["recall"]) == (50, 100)


def test_a_trial_reaches_no_incident_webhook_or_export_and_is_paid_for_once(serve, store, model):
    web, labelled = serve(store, working=True), invented_article(1)
    hook = Webhook(id="hook", url=model.url, secret_env="UNSET_KEY")
    store.run(lambda connection: outbox.save_webhook(connection, hook))
    form = {"text": labelled["text"], "model": "other", "base_url": "unused"}
    model.respond = lambda asked: (
        error(400, "Filtered", code="content_filter") if asked.text else "A [[theft]] took place."
    )
    assert "content filter" in tried(web, **form)
    web.teach(labelled)
    assert tried(web, **form).count('class="card event"') == 2
    calls = len(model.requests)
    assert tried(web, **form).count('class="card event"') == 2
    assert len(model.requests) == calls and {each.body["model"] for each in model.requests} == {"m"}

    assert (
        web.client.get("/api/v1/incidents").json()["items"] == web.client.get("/api/v1/records").json()["items"] == []
    )
    assert "No  articles" in web.client.get("/articles").text
    with store.reading() as connection:
        assert outbox.webhook_states(connection)[0].pending == 0


def test_a_wrong_key_is_named_where_the_visitor_waits(serve, sqlite, model):
    model.respond = lambda asked: error(401, "Incorrect API key")
    client = serve(sqlite, working=True).client
    address = client.post("/try", data={"text": "Belcor was breached."}).headers["location"]
    eventually(lambda: re.search("Postponed: .*key", client.get(address).text))
    assert re.search("Work is waiting:.*key", client.get("/status").text)


def test_dates_at_the_ends_of_the_calendar_break_nothing(serve, sqlite):
    web, labelled = serve(sqlite, working=True), invented_article(0)
    web.teach(labelled)
    for day in ("0001-01-01", "9999-12-31"):
        assert 'class="card event"' in tried(web, text=labelled["text"], published=day)
        for published in (f"{day}T00:00:00+14:00", f"{day}T23:59:00-12:00"):
            answer = web.client.post("/api/v1/documents", json={"text": labelled["text"], "published": published})
            assert answer.status_code == 422


def test_a_pasted_schema_is_never_run(serve, sqlite, tmp_path):
    web = serve(sqlite)
    definition = (
        f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Recall:\n    'A recall.'\n    mention: str\n    maker: str"
    )
    answer = web.client.post(
        "/try", data={"text": "a", "choice": "(own)", "definition": definition}, follow_redirects=True
    )
    assert "No worker is running" in answer.text and "class Recall" in answer.text
    assert not (tmp_path / "ran").exists()


def test_a_value_leads_to_its_sentence_in_a_long_text_and_after_a_failed_revision(serve, store, model, monkeypatch):
    monkeypatch.setattr(reading, "PART", 100)
    web = serve(store, working=True)
    (record,) = web.extract(
        article("All was calm. " * 15 + "{victim Belcor Freight} was [Databreach breached].", id="a")
    )
    model.respond = lambda asked: error(400, "Filtered", code="content_filter")
    web.client.post("/api/v1/documents", json={"source": "wire", "id": "a", "text": "Another text. " * 30})
    assert web.finished(record["id"])["status"] == "failed"
    incident = web.client.get(f"/incidents/{record['events'][0]['incident_id']}").text
    page = web.client.get(html.unescape(re.search(r'href="([^"]*#cited)"', incident)[1])).text
    assert 'id="cited">Belcor Freight<' in page and "Part 3 of 3" in page and "earlier version" in page


def test_the_list_shows_actual_incidents_in_pages_and_keeps_its_filters(serve, store, monkeypatch):
    monkeypatch.setattr(incidents, "PAGE", 2)
    client = serve(store).client
    for firm in ("Belcor", "Dunfen", "Galhol"):
        tell(store, firm, f"{{victim {firm} Bank}} was [Databreach breached].")
    tell(store, "no", "{victim Nimost Bank} was not [Databreach breached].")
    assert "<h1>3 incidents" in client.get("/").text
    page = client.get("/?q=bank&all=true&type=&modality=&since=").text
    older = client.get("/" + html.unescape(re.search(r'href="([^"]*)" rel="next"', page)[1])).text
    assert "Nimost" in page and "<h1>4 incidents" in older and "Belcor" in older and 'rel="next"' not in older
    known = {"X-Known-Version": re.search(r'data-version="([^"]*)"', page)[1]}
    assert client.get("/", headers=known).status_code == 204
    tell(store, "Belcor", "It was all a mistake.")
    assert "<h1>2 incidents" in client.get("/", headers=known).text


@pytest.mark.parametrize("common", [0, 100])
def test_search_finds_the_same_whether_a_word_counts_as_common_or_rare(serve, store, monkeypatch, common):
    monkeypatch.setattr(search, "COMMON", common)
    client = serve(store).client
    for firm in ("Belcor Bank", "Dunfen Bank", "Galhol Freight"):
        tell(store, firm, f"{{victim {firm}}} was [Databreach breached].")
    for words, firms in {"bank": ["Dunfen", "Belcor"], "breached gal": ["Galhol"], "bank's 100%": []}.items():
        page = client.get("/", params={"q": words}).text
        assert re.findall(r"(\w+) \w+ was breached", page) == firms and f"<h1>{len(firms)} incident" in page
    tell(store, "r", "A gang [Ransom extorted] {victim Ostpra Bank}.")
    assert re.findall('<option value="([A-Z]\\w+)"', client.get("/").text) == ["Databreach", "Ransom"]


def test_status_shows_the_health_of_feeds_and_webhooks_but_not_their_secrets(serve, store):
    web = serve(store, flower_url="http://127.0.0.1:5555")
    web.client.post("/api/v1/documents", json={"text": "Waiting."})
    feed = {"source": "https://coast.example/rss?key=***", "url": "https://coast.example/rss?key=hush", "secrets": "{}"}
    feed |= {"edition": "", "interval": 300, "full_text": True}
    with store.transaction() as connection:
        feeds.add(connection, "feed", feed)
        feeds.fail(connection, feeds.claim(connection, "feed", 30), 600, "it answered <503>", slow=False)
        outbox.save_webhook(connection, Webhook(id="hook", url="https://chat.example/hush", secret_env="KEY"))
    page = web.client.get("/status").text
    for shown in ("1 failure in a row", "it answered &lt;503&gt;", "Next in 10 minutes", "chat.example", "No worker"):
        assert shown in page
    assert 'href="http://127.0.0.1:5555/tasks"' in page and "hush" not in page + web.client.get("/").text
