"""Feeds, files and profiles, through the page's forms."""

import gzip
import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from eventwire.cli.main import app
from eventwire.producers import uploads
from eventwire.producers.feeds.discovery import read_opml
from eventwire.service import feeds
from eventwire.web import guard
from support.model_server import script
from support.site import Site, breach, item, rss
from support.web import TOKEN, eventually

RECALL = 'class Recall:\n    """A product is withdrawn."""\n    mention: str\n    company: list[str]\n'
NEWS = "Norvale recalled kettles."


def post(web, address, files=None, **data):
    """The page that it leads to."""
    answer = web.client.post(address, data=data, files=files)
    return web.client.get(answer.headers["location"]) if answer.status_code == 303 else answer


def followed(store):
    return {each.feed.source: [profile.name for profile in each.profiles] for each in feeds.list_feeds(store)}


def test_feeds_are_added_imported_paused_and_removed(serve, store, db_url):
    web = serve(store, allow_host=("127.0.0.1",))
    with Site() as site:
        site.pages = {"/a": rss(item(breach(), guid=1)), "/b": rss(item(breach("Orrin"), guid=2))}
        first, second = f"{site.url}/a", f"{site.url}/b"
        opml = f'<opml><body><outline xmlUrl="{second}"/><outline xmlUrl="file:///list.xml"/></body></opml>'
        page = post(
            web, "/feeds", {"opml": ("feeds.opml", opml.encode("utf-16"))}, addresses=first, reader="schema news"
        )
        assert "Added 2 feeds." in page.text and "only http:// and https://" in page.text
        assert followed(store) == {first: ["news"], second: ["news"]}

        paused, other = (each.feed.id for each in feeds.list_feeds(store))
        assert ">paused<" in post(web, f"/feeds/{paused}/pause").text
        again = post(web, "/feeds", {"opml": ("feeds.opml", opml.replace(second, first))}, reader="schema casie")
        assert "Kept 1 feed." in again.text and followed(store)[first] == ["news"]
        assert "cannot be read" not in web.client.get("/").text
        polled = CliRunner().invoke(app, ["feeds", "poll", "--db", db_url, "--allow-host", site.host])
        assert polled.exit_code == 0 and site.paths() == ["/b"]
    assert "Due now" in post(web, f"/feeds/{paused}/resume").text
    assert "Removed" in post(web, f"/feeds/{other}/remove").text and list(followed(store)) == [first]
    assert "has been removed" in post(web, f"/feeds/{other}/remove").text


def test_a_form_takes_no_path_key_or_model_and_its_feed_meets_the_address_guard(serve, sqlite, tmp_path):
    web = serve(sqlite, working=True)
    (path := tmp_path / "feed.xml").write_text(rss(item(breach())))
    with Site() as site:
        for typed in ("", str(path), path.as_uri(), f"http://me:hunter2@{site.host}/", f"{site.url}/?token=hunter2"):
            page = post(web, "/feeds", addresses=typed)
            assert page.status_code == 422 and "hunter2" not in page.text, typed
        for reader in (f"schema {path}", "profile none"):
            assert post(web, "/feeds", addresses=site.url, reader=reader).status_code == 422
            assert post(web, "/files", {"files": ("a.txt", NEWS)}, reader=reader).status_code == 422
        assert followed(sqlite) == {}
        page = post(web, "/feeds", addresses=site.url, base_url=site.url, model="other", allow_host=site.host)
        assert "--allow-host 127.0.0.1" in page.text
        (stored,) = eventually(lambda: [each for each in feeds.list_feeds(sqlite) if each.feed.failures])
        assert site.visits == [] and "--allow-host" in stored.feed.last_error
    assert (stored.profiles[0].choices.server, stored.profiles[0].choices.models) == (None, {})


def test_the_guards_cover_every_form(serve, sqlite, monkeypatch):
    client, key = serve(sqlite, token=TOKEN).client, "0" * 24
    signed_in = {"Authorization": f"Bearer {TOKEN}"}
    monkeypatch.setattr(guard, "MAX_FORM_BYTES", 1000)
    monkeypatch.setattr(guard, "MAX_API_BYTES", 2000)
    for form in ("/feeds", f"/feeds/{key}/pause", "/files", f"/try/{key}/profile", f"/try/{key}/profiles/a"):
        assert client.post(form).headers["location"].startswith("/sign-in")
        assert client.post(form, headers=signed_in | {"Origin": "https://other.example"}).status_code == 403
        page = client.post(form, headers=signed_in, content=b"a" * 2001)
        assert page.status_code == 413 and f"limit of {'2,000' if form == '/files' else '1,000'} bytes" in page.text


def test_uploads_are_read_once_and_a_namesake_replaces_nothing(serve, sqlite, monkeypatch):
    web = serve(sqlite)
    table = ("files", ("C:\\news\\<b>.csv", f"id;Inhalt;x\n1;{breach()};a\n2;{breach('Orrin')};b\n"))
    files = [table, ("files", ("a.txt", NEWS)), ("files", ("empty.txt", ""))]
    page = post(web, "/files", files, text_field="Inhalt").text
    assert "Queued 3 articles." in page and "Not read: empty.txt:" in page
    again = [table, ("files", ("a.txt", "Another text."))]
    assert "Queued 1 article; 2 already stored." in post(web, "/files", again, text_field="Inhalt").text
    sources = [record["source"] for record in web.client.get("/api/v1/records").json()["items"]]
    assert sorted(source.split("/", 2)[2] for source in sources) == ["<b>.csv", "<b>.csv", "a.txt", "a.txt"]
    monkeypatch.setattr(uploads, "MAX_DOCUMENTS", 2)
    rows = gzip.compress("\n".join(json.dumps({"text": f"Text {number}."}) for number in range(9)).encode())
    page = post(web, "/files", {"files": ("rows.jsonl.gz", rows)}).text
    assert "Queued 2 articles." in page and "the rest was left out" in page


def test_an_upload_says_what_it_could_not_read_in_the_forms_own_words(serve, sqlite):
    dated = "text,date\nOne.,2017-11-3\nTwo.,01/02/2017\nThree.,03/04/2017\nFour.,soon\n"
    files = {"a.csv": dated, "b.csv": "name,alias\nA,B\n", "c.opml": "<opml><body/></opml>"}
    page = post(serve(sqlite), "/files", [("files", file) for file in files.items()]).text
    assert "Queued 4 articles." in page and "cannot be read and was left unknown" in page
    assert page.count("is ambiguous") == 1 and "choose Day first or Month first" in page
    assert "--text-field" not in page and "feeds import" not in page


def test_addresses_may_be_pasted_with_commas_between_them(serve, sqlite):
    typed = "http://127.0.0.1:9/1,2, http://127.0.0.1:9/b;http://127.0.0.1:9/c ,\nhttp://127.0.0.1:9/d;"
    post(serve(sqlite), "/feeds", addresses=typed)
    assert sorted(followed(sqlite)) == [f"http://127.0.0.1:9/{path}" for path in ("1,2", "b", "c", "d")]


def test_a_schema_becomes_a_profile_and_a_change_is_compared_before_it_applies(serve, sqlite, tmp_path):
    web = serve(sqlite, working=True)

    def answer_with(values):
        plan = json.dumps([{"trigger": "recalled", "event_type": "Recall", "confidence": 0.9, "rationale": "Said."}])
        web.model.respond = script(planning=lambda _: plan, coding=lambda _: f"Recall(mention='recalled', {values})")

    def tried(schema):
        answer = web.client.post("/try", data={"text": NEWS}, files={"file": ("recall.py", schema)})
        return answer.headers["location"].partition("#")[0]

    def roles():
        records = web.client.get("/api/v1/records").json()["items"]
        return [sorted(event["arguments"]) for record in records for event in record["events"]]

    answer_with("company=['Norvale']")
    web.client.post(
        "/try", data={"text": NEWS}, files={"file": ("a.py", f"open({str(tmp_path / 'ran')!r}, 'w')\n{RECALL}")}
    )
    trial = tried(RECALL)
    assert "cannot name a profile" in post(web, f"{trial}/profile", name="../a").text
    assert 'value="profile recalls"' in post(web, f"{trial}/profile", name="recalls").text
    post(web, "/files", {"files": ("a.txt", NEWS)}, reader="profile recalls")
    assert eventually(roles) == [["company"]] and not (tmp_path / "ran").exists()
    assert "nothing to compare" in post(web, f"{trial}/profile", name="recalls").text

    answer_with("company=['Norvale'], product=['kettles']")
    trial = tried(RECALL + "    product: list[str]\n")
    eventually(lambda: "data-every" not in web.client.get(trial).text)
    comparison = post(web, f"{trial}/profile", name="recalls").url
    page = eventually(lambda: (text := web.client.get(comparison).text) and "Apply" in text and text)
    assert "0 gained, 0 lost, 1 changed" in page and "product: (none) -&gt; kettles" in page
    assert roles() == [["company"]] and "product:" not in web.client.get("/try?profile=recalls").text

    calls = len(web.model.requests)
    assert "Reading 1 stored article again" in post(web, comparison.path, rerun="true").text
    eventually(lambda: roles() == [["company", "product"]])
    assert len(web.model.requests) == calls and "product:" in web.client.get("/try?profile=recalls").text


@pytest.mark.parametrize("name", ["cybersecurity", "news"])
def test_a_starter_list_gives_every_feed(name):
    data = (Path(__file__).parents[2] / f"examples/{name}.opml").read_bytes()
    assert read_opml(data, name) == re.findall(r'xmlUrl="(https://[^"]+)"', data.decode())
