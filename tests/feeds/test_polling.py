"""The `feeds` commands against a site on loopback."""

import json
import threading
from datetime import UTC, datetime
from pathlib import Path

import pytest

from eventwire.engine.context import Context
from eventwire.producers.feeds.jobs import send_due_polls
from eventwire.schemas.work import SHARED as SHARED_LANE
from eventwire.settings.loading import load_settings
from eventwire.store.feeds import feeds
from eventwire.store.work import workers
from support.labels import SHARED
from support.site import Page, Site, breach, item, rss

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

FIRE = item("A fire at the Kelder depot destroyed two buses.", "Depot fire", 1, "/fire")
STRIKE = item("Workers walked out of the Orrin mill.", "Mill strike", 2, "/strike")
ARTICLE = f"<html><title>Norvane is hacked</title><article><p>{breach()}</p></article></html>"
TEASER = item(breach()[:70] + "…", "Norvane is hacked", 3, "/story")


def seconds_to_next_poll(desk):
    return (datetime.fromisoformat(desk.health()[0]["next_poll"]) - datetime.now(UTC)).total_seconds()


def test_a_feed_from_adding_to_removing(desk):
    desk.add("/feed", Page(rss(FIRE), headers={"ETag": '"1"', "Last-Modified": "Tue, 03 Mar 2026 09:00:00 GMT"}))
    assert (desk.poll(), desk.poll()) == (0, 0)
    assert desk.site.visits[1].status == 304
    assert "if-modified-since" in desk.site.visits[1].headers
    desk.site.pages["/feed"] = rss(STRIKE, FIRE.replace("two", "eleven"))
    desk.poll()
    assert "1 new, 1 revised" in desk.said
    assert {record.title: record.revision for record in desk.records()} == {"Depot fire": 2, "Mill strike": 1}
    (health,) = desk.health()
    assert (health["documents"], health["schema"], health["last_error"]) == (2, "casie", None)
    assert desk.run("remove", health["id"][:8]) == 0
    assert (desk.health(), desk.run("remove", desk.site.url)) == ([], 1)
    desk.add("/feed", desk.site.pages["/feed"])
    desk.poll()
    assert "nothing new" in desk.said


def test_a_stale_claim_writes_nothing(desk):
    desk.add("/feed", rss())
    feed_id = desk.health()[0]["id"]
    with desk.store.transaction() as connection:
        first = feeds.claim(connection, feed_id, lease=-1)
        second = feeds.claim(connection, feed_id, lease=60)
        assert feeds.claim(connection, feed_id, lease=60) is None
        assert (feeds.renew(connection, first), feeds.renew(connection, second)) == (False, True)
        feeds.fail(connection, first, 1, "late", slow=False)
    assert desk.health()[0]["last_error"] is None


def test_which_feeds_are_due(desk):
    for path in ("/a", "/b", "/c"):
        desk.add(path, rss(), "--interval", 100)
    quick, *slow = (each["id"] for each in desk.health())
    with desk.store.transaction() as connection:
        for feed_id in (quick, *slow):
            feeds.fail(connection, feeds.claim(connection, feed_id, 60), -150, "down", slow=feed_id in slow)
        assert feeds.due(connection, stretch=10, slow_at_once=5) == []
        due = feeds.due(connection, stretch=2, slow_at_once=1)
        assert (due[0], len(due)) == (quick, 2)
        feeds.mark_sent(connection, due)
        assert feeds.due(connection, stretch=1, slow_at_once=1) == []


def test_a_start_wakes_only_feeds_that_no_server_asked_to_wait_and_a_backlog_slows_them(desk):
    desk.add("/free", rss(FIRE, STRIKE))
    desk.add("/throttled", Page(status=429, headers={"Retry-After": "100"}))
    desk.add("/ttl", rss(head="<ttl>60</ttl>"))
    desk.poll()
    with desk.store.transaction() as connection:
        feeds.wake(connection)
        workers.announce(connection, workers.Presence("w", SHARED_LANE, "host", 1, 0, 10), 60)
    sent = []
    for limit, expected in ((1, []), (2, [desk.health()[0]["id"]])):
        send_due_polls(Context(load_settings(max_backlog=limit), desk.store, lambda *message: sent.append(message[1])))
        assert sent == expected


@sqlite_only
@pytest.mark.parametrize(
    ("page", "code", "wait"),
    [
        (Page(status=429, headers={"Retry-After": "4000"}), 1, 4000),
        (Page(status=503, headers={"Retry-After": "99999999"}), 1, 86_400),
        (Page(status=500), 1, 200),
        (Page("<html>Back soon</html>"), 1, 200),
        (Page(status=304), 1, 200),
        (Page(rss(head="<ttl>60</ttl>"), headers={"ETag": "1"}), 0, 3600),
        (Page(rss(), headers={"Cache-Control": "max-age=900"}), 0, 900),
        (Page(rss(), headers={"Cache-Control": "max-age=2592000"}), 0, 100),
    ],
)
def test_the_next_poll_after_two(desk, page, code, wait):
    desk.add("/feed", page, "--interval", 100)
    assert (desk.poll(), desk.poll()) == (code, code)
    assert seconds_to_next_poll(desk) == pytest.approx(wait, abs=40)


@sqlite_only
def test_a_feed_that_is_gone_stops_until_it_is_added_again(desk):
    desk.add("/feed", Page(status=410))
    assert desk.poll() == 1
    assert desk.health()[0]["next_poll"] is None
    desk.add("/feed", rss())
    assert desk.health()[0]["next_poll"] is not None


@sqlite_only
def test_a_feed_that_moves_keeps_its_documents_and_leaves_its_secrets(desk, monkeypatch):
    monkeypatch.setenv("FEED_TOKEN", "Bearer hunter2")
    desk.add("/feed", rss(FIRE), "--header", "Authorization=FEED_TOKEN")
    desk.poll()
    with Site() as new:
        new.pages["/moved"] = rss(FIRE)
        desk.site.pages["/feed"] = Page(status=301, headers={"Location": f"{new.url}/moved"})
        for _ in range(2):
            assert desk.poll("--allow-host", desk.site.host, "--allow-host", new.host) == 0
    assert [visit.headers.get("authorization") for visit in desk.site.visits] == ["Bearer hunter2"] * 2
    assert [visit.headers.get("authorization") for visit in new.visits] == [None, None]
    assert len(desk.records()) == 1


@sqlite_only
def test_secrets_never_reach_the_store(desk, monkeypatch):
    desk.add("/feed", "", "--param", "k=FEED_KEY", "--header", "Authorization=FEED_LOGIN")
    desk.site.pages["/feed?k=hunter2"] = rss(item("Text.", link="#top"))
    assert desk.poll() == 1
    assert "FEED_KEY is not set" in desk.said
    monkeypatch.setenv("FEED_KEY", "hunter2")
    monkeypatch.setenv("FEED_LOGIN", "me:pw")
    assert desk.poll() == 0
    assert desk.site.visits[0].headers["authorization"] == "Basic bWU6cHc="
    assert desk.run("add", desk.site.url, "--header", "X-Key: hunter2") == 2
    assert "hunter2" not in desk.said
    assert desk.run("add", f"http://me:hunter2@{desk.site.host}/") == 1
    assert "hunter2" not in desk.said
    assert not any(b"hunter2" in file.read_bytes() for file in Path(desk.store.name).parent.glob("store.db*"))


@sqlite_only
def test_a_key_in_an_address_is_never_shown(desk):
    desk.add("/feed?token=hunter2", rss(FIRE))
    said = desk.said
    assert desk.poll() == 0
    assert "hunter2" not in said + desk.said + json.dumps(desk.health()) + desk.records()[0].model_dump_json()


@sqlite_only
def test_a_private_address_is_refused_unless_the_poller_allows_it(desk, monkeypatch):
    desk.add("/feed", rss(FIRE))
    monkeypatch.delenv("EVENTWIRE_ALLOW_HOST")
    assert desk.poll() == 1
    assert "--allow-host 127.0.0.1" in desk.said
    assert desk.site.visits == []


@sqlite_only
@pytest.mark.parametrize("home", ['<link rel="alternate" type="application/rss+xml" href="/rss.xml">', "<html>Hello"])
def test_a_home_page_finds_its_feed(desk, home):
    desk.site.pages["/rss.xml"] = rss(FIRE)
    desk.add("/", home)
    assert desk.poll() == 0
    assert desk.health()[0]["url"] == f"{desk.site.url}/rss.xml"


@sqlite_only
def test_adding_again_changes_only_what_is_given(desk):
    desk.add("/feed", rss(FIRE), "--interval", 77, "--no-full-text")
    assert desk.run("add", f"{desk.site.url}/feed") == 0
    assert desk.said.startswith("Kept")
    desk.poll(full_text=True)
    desk.run("add", f"{desk.site.url}/feed", "--schema", "news")
    desk.poll(full_text=True)
    assert [(each["schema"], each["interval"]) for each in desk.health()] == [("news", 77)]
    assert desk.site.paths() == ["/feed", "/feed"]


@sqlite_only
def test_an_import_adds_what_it_can(desk, tmp_path):
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in (f"{desk.site.url}/a?x=1&y=2", "file:///etc/hostname"))
    (tmp_path / "list.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    assert desk.run("import", tmp_path / "list.opml") == 1
    assert "only http" in desk.said
    assert [each["url"] for each in desk.health()] == [f"{desk.site.url}/a?x=1&y=2"]


@sqlite_only
def test_a_slow_feed_holds_up_no_other_on_its_host(desk):
    reached = threading.Event()
    for number in range(5):
        desk.add(f"/{number}", lambda visit: rss() if reached.wait(20) else Page(status=500))
    desk.add("/quick", lambda visit: reached.set() or rss(FIRE))
    assert desk.poll() == 0


@sqlite_only
def test_a_cut_feed_is_fetched_in_full_again(desk):
    desk.add("/feed", Page(rss(FIRE, STRIKE)[:-50], headers={"ETag": "1"}))
    desk.poll()
    assert "cut off" in desk.health()[0]["last_error"]
    desk.site.pages["/feed"] = Page(rss(FIRE, STRIKE), headers={"ETag": "1"})
    desk.poll()
    assert len(desk.records()) == 2


@sqlite_only
def test_an_entry_that_never_stops_changing_is_capped(desk):
    desk.add("/feed", lambda visit: rss(item(breach(count=len(desk.site.visits)), guid=1)))
    for _ in range(13):
        desk.poll()
    assert [record.revision for record in desk.records()] == [11]


@sqlite_only
def test_a_teaser_gets_its_article_once(desk):
    desk.site.pages["/story"] = ARTICLE
    desk.add("/feed", rss(TEASER, item(breach("Kelder") * 4, link="/whole")))
    desk.poll(full_text=True)
    desk.poll(full_text=True)
    assert (desk.records()[0].text, desk.records()[0].note) == (f"Norvane is hacked\n\n{breach()}", None)
    assert desk.site.paths() == ["/feed", "/robots.txt", "/story", "/feed"]


@sqlite_only
def test_an_article_is_read_again_when_its_entry_says_updated(desk):
    def feed(day):
        return rss(TEASER.replace("</item>", f"<updated>2020-03-0{day}T09:00:00Z</updated></item>"))

    desk.add("/feed", "")
    for day, page in enumerate([ARTICLE, ARTICLE.replace("500", "5,000"), Page(status=500)], 1):
        desk.site.pages |= {"/feed": feed(day), "/story": page}
        desk.poll(full_text=True)
    assert [(record.revision, "5,000" in record.text) for record in desk.records()] == [(2, True)]


@sqlite_only
@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ({}, "404"),
        ({"/story": "<title>Before you continue</title><p>We use cookies. Accept all?</p>"}, "consent wall"),
        ({"/story": "<p>" + "Käytämme evästeitä sivustolla ja pyydämme suostumustasi. " * 3}, "something else"),
        ({"/story": Page(status=302, headers={"Location": "/"}), "/": ARTICLE}, "home page"),
        ({"/story": Page("%PDF-", headers={"Content-Type": "application/pdf"})}, "a file"),
        ({"/story": ARTICLE, "/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt"),
    ],
)
def test_a_teaser_falls_back_to_its_summary_and_says_so(desk, pages, reason):
    desk.site.pages |= pages
    desk.add("/feed", rss(TEASER))
    assert desk.poll(full_text=True) == 0
    (record,) = desk.records()
    assert record.text.endswith("…")
    assert reason in record.note


@sqlite_only
@pytest.mark.parametrize("case", sorted((SHARED / "feeds/cases").glob("*/expected.json")), ids=lambda p: p.parent.name)
def test_reported_faults(desk, case, tmp_path):
    def served(name):
        return (case.parent / name).read_bytes().replace(b"https://news.example.org", desk.site.url.encode())

    expected = json.loads(served("expected.json"))
    extra = json.loads(served("extra.json")) if (case.parent / "extra.json").exists() else {}
    for url, name in (extra.get("pages", {}) | extra.get("feeds", {})).items():
        desk.site.pages[url.removeprefix(desk.site.url)] = served(name)
    if "feeds" in extra:
        (tmp_path / "list.opml").write_bytes(served("list.opml"))
        desk.run("import", tmp_path / "list.opml")
        code = desk.poll()
    for file in [] if "feeds" in extra else sorted(case.parent.glob("*.xml")):
        desk.add("/feeds/main.xml", served(file.name))
        code = desk.poll(full_text="pages" in extra)
    records = desk.records()
    text = " ".join(f"{record.title} {record.text}" for record in records)
    assert (len(records), code) == (expected["documents"], expected["error"])
    assert [phrase for phrase in expected["text_contains"] if phrase not in text] == []
    assert [phrase for phrase in expected["text_lacks"] if phrase in text] == []
    assert "links" not in extra or [record.url for record in records] == extra["links"]
    assert all(record.published is None or record.published < datetime.now(UTC) for record in records)


@sqlite_only
@pytest.mark.skipif(not (SHARED / "feeds/real").exists(), reason="the sample of real feeds is not here")
def test_real_feeds(desk):
    expected = json.loads((SHARED / "feeds/real/expected.json").read_bytes())
    desk.site.pages |= {f"/{name}": (SHARED / "feeds/real" / name).read_bytes() for name in expected}
    desk.run("add", *(desk.site.url + path for path in desk.site.pages))
    assert desk.poll() == 0
    records = desk.records()
    for name, each in expected.items():
        own = [record for record in records if record.source.endswith(name)]
        empty_items = name == "miniflux_no_encoding_ISO-8859-1.xml"  # one has no title, link or text
        assert (len(own), own[0].title) == (each["items"] - empty_items, each["first_title"])
    assert {record.status for record in records} == {"queued"}
