import csv
import io
import json
from datetime import date

import openpyxl
import pandas as pd
import pytest

import eventwire
from eventwire.service.visitors import Reception
from eventwire.settings.loading import load_settings
from eventwire.web.server import WebServer
from eventwire.workers.runtime import Runtime
from support.fleet import until
from support.office import Office
from support.receivers import taken
from support.site import Page, breach, breach_model

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

CASIE = ("--schema", "casie", "--model", "m")


@pytest.fixture
def office(desk, db_url, model, monkeypatch):
    monkeypatch.setenv("EVENTWIRE_DB", db_url)
    monkeypatch.setenv("EVENTWIRE_ALLOW_HOST", desk.site.host)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    office = Office(desk.store, model, desk.site)
    model.respond = breach_model()
    book = openpyxl.Workbook()
    for row in (
        ["Suppliers 2026"],
        [],
        ["Supplier name", "Aliases"],
        ["Harbrook Freight Ltd", "Portline; HBF"],
        ["Quillon"],
    ):
        book.active.append(row)
    book.save("suppliers.xlsx")
    return office


def news(office, **texts):
    rows = (
        {"id": key, "text": text, "published": "2026-03-16", "url": f"https://news.example/{key}"}
        for key, text in texts.items()
    )
    return office.write("news.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def watch(office):
    return office.run("watchlists", "add", "suppliers", "--names", "suppliers.xlsx", "--notify-env", "TEAM")


def test_two_articles_give_one_alert_that_outlasts_an_outage(office):
    watch(office)
    office.site.pages["/s3cret"] = Page(status=503)
    again = "A shipper was robbed. " + breach("Portline").partition(" It found")[0]
    office.run("extract", news(office, a=breach("Portline"), b=again, c=breach("Globex", 70)), *CASIE)
    assert "JSON: 1 waiting; last error: the server answered 503" in office.run("watchlists", "list")
    office.site.pages["/s3cret"] = "ok"
    settings = load_settings(port=0, model="m")
    runtime = Runtime(settings, office.store, service=True)
    with WebServer(settings, office.store, Reception(office.store, settings), context=runtime.context) as web, runtime:
        until(lambda: not office.rows("watchlists", "list", "--json")[0][0]["receivers"][0]["pending"])
    [alert] = taken(office.site, "/s3cret")
    assert (
        "Harbrook Freight Ltd (victim, as Portline)" in alert["message"] and "https://news.example/" in alert["message"]
    )
    assert f"{web.url}/incidents/" in alert["message"] and "s3cret" not in str(office.dump())


def test_old_news_never_alerts_and_is_there_to_take_away(office):
    office.run("profiles", "add", "cyber", *CASIE)
    office.model.respond = lambda asked: (
        "[]" if asked.agent == "planning" and "Quillon" in asked.text else breach_model()(asked)
    )
    office.run(
        "extract",
        news(office, a=breach("Portline"), b=breach("Quillon", 9), c=breach("Globex", 70)),
        "--profile",
        "cyber",
    )
    assert "Harbrook Freight Ltd" in watch(office) and "already holds 1 incident" in office.said
    office.model.respond = breach_model()
    office.run("rerun", "--profile", "cyber", "--model", "better", "--yes")
    office.run("rebuild")
    office.run("extract", news(office, d="More on it. " + breach("Quillon", 9)), "--profile", "cyber")
    assert office.site.visits == []

    rows = list(csv.DictReader(io.StringIO(office.run("incidents", "--watchlist", "suppliers", "--format", "csv"))))
    assert sorted((row["victim"], row["number_of_data"], row["sources"]) for row in rows) == [
        ("Portline", "500", "1"),
        ("Quillon", "9", "2"),
    ]
    assert [
        row["title"] for row in office.rows("incidents", "--entity", "GLOBEX Inc", "--type", "databreach", "--named")
    ] == ["Databreach: Globex"]
    assert {row["watched"] for row in rows} == {"Harbrook Freight Ltd", "Quillon"}
    assert "as **Harbrook Freight Ltd**" in office.run("incidents", "--watchlist", "suppliers", "--format", "markdown")
    assert office.run("incidents", "--since", "2026-03-17") == ""
    assert "victim" in office.run("incidents", "--format", "pretty")
    office.run("incidents", "-o", "all.xlsx")
    office.run("incidents", "--format", "misp", "-o", "feed/")
    with open("feed/manifest.json") as manifest:
        assert len(json.load(manifest)) == len(pd.read_excel("all.xlsx")) == 3

    frame = pd.DataFrame(eventwire.read_incidents(until=date(2026, 3, 16)))
    assert frame["number_of_data"].sum() == 579 and frame["first_reported"].dt.day.tolist() == [16] * 3
    assert list(frame.columns) == [column for column in rows[0] if column != "watched"]
    events = pd.json_normalize(eventwire.read_records(type="Databreach"), "events", ["url"])
    assert events["trigger.text"].tolist() == ["stole"] * 4 and eventwire.read_records(status="failed") == []


def test_show_test_and_remove(office):
    watch(office)
    assert office.run("watchlists", "show", "suppliers") == "Harbrook Freight Ltd; Portline; HBF\nQuillon\n"
    assert office.run("watchlists", "test", "suppliers") == "JSON: sent\n"
    office.site.pages.clear()
    assert "404" in office.run("watchlists", "test", "suppliers", code=1)
    office.run("watchlists", "remove", "suppliers")
    assert "harbrook" not in str(office.dump())


def test_adding_again_keeps_what_is_not_given(office, monkeypatch):
    def after(*options):
        office.run("watchlists", "add", "suppliers", *options)
        [[state]] = office.rows("watchlists", "list", "--json")
        return state["size"], state["notify_env"], state["roles"], state["digest_at"]

    watch(office)
    monkeypatch.delenv("TEAM")
    assert after("--role", "victim", "--digest-at", "0:00") == (2, "TEAM", ["victim"], "00:00:00")
    assert after("--names", office.write("new.txt", "Acme"), "--digest") == (1, "TEAM", ["victim"], "00:00:00")
    assert after("--role", "", "--notify-env", "", "--no-digest") == (1, None, [], None)


def test_mistakes_are_explained(office):
    add = ("watchlists", "add", "suppliers", "--names", "suppliers.xlsx")
    for arguments, cause in {
        (*add, "--notify-env", "json://host.example/s3cret"): "takes the name of an environment variable",
        (*add, "--notify-env", "UNSET_FOR_THIS_TEST"): "is not set",
        (*add, "--digest-at", "7pm"): "such as 07:00",
        add[:3]: "needs --names",
        (*add[:4], "missing.csv"): "No such file",
        ("incidents", "--watchlist", "nobody"): "no watchlist named 'nobody'",
        ("incidents", "--since", "2026-03-02", "--until", "2026-03-01"): "is after",
    }.items():
        office.run(*arguments, code=2)
        assert cause in office.said and "s3cret" not in office.said
