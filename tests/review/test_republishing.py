"""A decision publishes its article again, and what it does not concern stays as it was."""

import json

import pytest

from eventwire.net.client import shared_client
from eventwire.schemas.incident import Webhook
from eventwire.store.alerts import outbox
from eventwire.store.database import Store
from eventwire.store.feeds import copies
from support import site
from support.desk import breach
from support.labels import write_inputs

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@sqlite_only
def test_confirming_an_event_keeps_its_incidents_title_and_sentence(desk):
    desk.read(breach("a", "Norvane", day=15), breach("b", "Tidewell", day=16), breach("c", "Quillon", day=17))
    desk.review("join", *map(desk.home, "abc"))
    for name in "abc":
        desk.on("mark", name, 0, "right")
        [incident] = desk.incidents()
        assert (incident.title, incident.sentence) == ("Databreach: Norvane", "Hackers breached Norvane.")


@sqlite_only
def test_an_added_event_is_sent_to_a_webhook_once(desk):
    desk.read(breach("a", "Norvane", " and demanded money"))
    hook = Webhook(id="hook", url="http://127.0.0.1:9/", secret_env="KEY")
    desk.store.run(lambda connection: outbox.save_webhook(connection, hook))
    desk.review("add", "a", "Ransom", "demanded")
    [(body,)] = desk.sql("SELECT body FROM deliveries")
    assert json.loads(body)["event"]["event_type"] == "Ransom"
    desk.rerun()
    desk.review("complete", "a")
    assert len(desk.sql("SELECT id FROM deliveries")) == 1


@sqlite_only
def test_a_rebuild_withdraws_nothing_of_an_article_that_waits_with_a_new_title(desk, monkeypatch):
    desk.read(story := breach("a", "Norvane"))
    desk.run("submit", write_inputs("news.jsonl", [story | {"title": "New"}]), "--profile", "desk")
    monkeypatch.setattr(Store.run, "__defaults__", (0.0, True))  # or it would wait 30 s for a worker
    desk.run("rebuild", code=1)
    assert "let a worker finish it" in desk.said and len(desk.incidents()) == 1


@pytest.fixture
def tell(desk, monkeypatch):
    """Let one feed show one entry, and read it."""
    with site.Site() as web:
        monkeypatch.setenv("EVENTWIRE_ALLOW_HOST", web.host)
        shared_client.cache_clear()
        desk.model.respond = site.breach_model()

        def tell(feed, text):
            web.pages[f"/{feed}"] = site.rss(site.item(text, "Latest", feed, f"{web.url}/{feed}/1"))
            desk.run("feeds", "add", f"{web.url}/{feed}", "--schema", "casie", "--model", "m")
            desk.run("feeds", "poll", "--no-full-text")
            desk.work()
            desk.store.run(copies.settle)
            desk.work()

        yield tell


def test_a_correction_holds_in_another_feeds_newer_version(desk, tell):
    tell("a", site.breach(count=500) + " Harbrook owns it.")
    desk.on("correct", "a", 0, "--set", "victim=Harbrook")
    tell("b", site.breach(count=700) + " Harbrook owns it.")
    [incident] = desk.incidents()
    assert (incident.title, incident.facts["number_of_data"][0].value) == ("Databreach: Harbrook", 700)
    desk.run("rebuild")
    assert (desk.event("b").review, desk.home("b")) == ("corrected", incident.id)
    desk.review("undo")
    assert [(found.id, found.title) for found in desk.incidents()] == [(incident.id, "Databreach: Norvane")]


@sqlite_only
def test_a_dismissal_holds_wherever_the_story_goes(desk, tell):
    tell("a", site.breach(count=500))
    dismissed = desk.home("a")
    desk.review("dismiss", dismissed)
    tell("b", site.breach(count=700))
    tell("c", site.breach(count=700))
    tell("b", "The flower market by the river opens again next month, with more stalls than last spring.")
    assert (desk.record("c").status, desk.incidents()) == ("done", [])
    desk.review("undo")
    assert [incident.id for incident in desk.incidents()] == [dismissed]
