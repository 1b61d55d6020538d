"""Every view shows the same rows, and the same values beside their sentences."""

import csv
import io
import re
from unittest.mock import Mock

import openpyxl
import pytest
from typer.testing import CliRunner

import eventwire
from eventwire.cli.main import app
from eventwire.exports import stix
from eventwire.exports.records import write_records
from eventwire.schemas.queries import RecordFilter
from eventwire.service.records import all_records
from eventwire.store.database import Store
from support.labels import Labels
from support.model_server import ModelServer
from support.web import Served, article

DEMAND = "They demanded $2 million on Friday."
FRIDAY = "2026-03-13"
DENIAL = "No card was held to ransom."
ARTICLES = [
    article(
        "Hackers [Ransom extorted] {victim Harbrook Freight}. |They [Ransom demanded] {price $2 million} "
        "{time on Friday}. |No card was [Ransom held to ransom].",
        id="news",
    ),
    article("It follows the [Databreach breach] at {victim Quillon}.", id="background"),
    article("{victim Tidewell} was not [Databreach breached].", id="denial"),
    article("Someone [Databreach stole] a laptop.", id="nameless"),
]
ARTICLES[0]["events"] = [event | {"group": 1} for event in ARTICLES[0]["events"]]


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with (
        ModelServer() as model,
        Store(f"sqlite:///{tmp_path_factory.mktemp('rows')}/web.db") as store,
        Served(store, model, working=True, reviewer="analyst") as served,
    ):
        labels = Labels(ARTICLES, drafts=True)

        def respond(asked):
            reply = labels(asked).replace("'Quillon', main=True", "'Quillon', main=False")
            return re.sub(r"\(('breached'|'held to ransom'), 0.9, h1", r"\g<0>, modality='negated'", reply)

        served.teach = lambda *_: setattr(model, "respond", respond)
        served.extract(*ARTICLES)
        yield served


def command(web, *arguments):
    return CliRunner().invoke(app, ["incidents", "--db", web.store.name, *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("query", "flags", "keywords", "subjects"),
    [
        ({}, [], {}, {"Harbrook Freight"}),
        ({"all": "true"}, ["--all"], {"all": True}, {"Harbrook Freight", "Quillon", "Tidewell", None}),
        ({"modality": "negated"}, ["--modality", "negated"], {"modality": "negated"}, {"Tidewell"}),
        (
            {"until": FRIDAY, "by": "happened", "all": "true"},
            ["--until", FRIDAY, "--by", "happened", "--all"],
            {"until": FRIDAY, "by": "happened", "all": True},
            {"Harbrook Freight"},
        ),
    ],
)
def test_every_view_has_the_same_rows(web, query, flags, keywords, subjects):
    listed = web.client.get("/api/v1/incidents", params=query).json()["items"]
    assert {incident["subject"] for incident in listed} == subjects
    page = web.client.get("/", params=query).text
    links = re.findall(r'href="([^"]*(?:format=csv|/v1/feed)[^"]*)"', page)
    texts = [page, command(web, "--format", "markdown", *flags)]
    texts += [web.client.get(link.replace("&amp;", "&")).text for link in links]
    ids = [incident["id"] for incident in listed]
    assert [sorted(re.findall(r"/incidents/(\w{24})", text)) for text in texts] == [sorted(ids)] * 4
    assert [row["id"] for row in eventwire.read_incidents(web.store.name, **keywords)] == ids


def test_an_empty_result_says_how_to_reach_the_rest(web):
    assert "Show 1 other incident" in web.client.get("/?q=Quillon").text
    (entity,) = web.client.get("/api/v1/entities?name=Quillon").json()["items"]
    assert 'all=true">Include 1 more' in web.client.get(f"/entities/{entity['id']}").text
    with pytest.warns(UserWarning, match="all=True"):
        assert eventwire.read_incidents(web.store.name, entity="Quillon") == []


def test_going_by_when_it_happened_says_what_it_leaves_out(web):
    note = "Left out: 3 incidents reported in these days with no date of happening."
    page = web.client.get("/?all=true&by=happened&since=2026-03-14").text
    assert note in page and "<h1>0 incidents" in page
    with pytest.warns(UserWarning, match=note):
        assert eventwire.read_incidents(web.store.name, all=True, by="happened", since="2026-03-14") == []


def test_a_workbook_has_only_filled_columns_and_csv_has_all(web):
    book = web.client.get("/api/v1/exports/incidents?format=xlsx").content
    header, row = openpyxl.load_workbook(io.BytesIO(book)).active.values
    (whole,) = csv.DictReader(io.StringIO(command(web, "--format", "csv")))
    assert None not in row and list(header) == [column for column, value in whole.items() if value]
    assert (whole["attacker"], whole["subject"], whole["victim"]) == ("", "Harbrook Freight", "Harbrook Freight")


def test_each_value_is_beside_its_sentence_or_leads_to_it(web):
    for format in ("pretty", "csv", "stix"):
        assert DEMAND in command(web, "--format", format), format
    assert DEMAND in web.client.get("/api/v1/feed").text
    (incident,) = web.client.get("/api/v1/incidents").json()["items"]
    page = web.client.get(f"/incidents/{incident['id']}").text
    start, end = re.search(r'Happened</dt><dd><a href="[^"]*start=(\d+)&amp;end=(\d+)', page).groups()
    assert ARTICLES[0]["text"][int(start) : int(end)] == "on Friday"
    assert re.search(rf"negated</span>\s+{DENIAL}", page)


def test_a_reviewer_changes_the_subject_and_the_standing_on_the_page(web, page):
    (incident,) = web.client.get("/api/v1/incidents?all=true&q=laptop").json()["items"]
    page.goto(f"{web.url}/incidents/{incident['id']}")
    page.get_by_label("Another subject").fill("a laptop")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="a laptop", level=1).wait_for()
    page.get_by_role("button", name="Mark as background").click()
    page.get_by_role("button", name="Mark as news").wait_for()
    assert web.client.get(f"/api/v1/incidents/{incident['id']}").json()["background"] is True
    for _ in range(2):
        web.client.post("/api/v1/decisions", json={"kind": "undo", "reviewer": "analyst"}).raise_for_status()
    assert web.client.get(f"/api/v1/incidents/{incident['id']}").json() == incident


def test_a_stix_export_of_records_takes_stored_reports_and_says_what_reading_them_again_would(web, monkeypatch):
    write_records(all_records(web.store, RecordFilter()), "stix", afresh := io.StringIO())
    monkeypatch.setattr(stix, "read_reports", reading := Mock(wraps=stix.read_reports))
    exported = CliRunner().invoke(app, ["export", "--db", web.store.name, "--format", "stix"], catch_exceptions=False)
    assert exported.stdout == afresh.getvalue() and "Harbrook Freight" in exported.stdout
    assert not [call for call in reading.call_args_list if "Harbrook" in call.args[0].text]
