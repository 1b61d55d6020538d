"""Stories, through every way in which incidents change."""

import csv
import io
from datetime import timedelta

import pytest

from eventwire.resolving.removal import forget
from eventwire.schemas.entity import entity_id
from eventwire.schemas.queries import IncidentFilter
from eventwire.schemas.story import linked
from eventwire.service import incidents
from support.desk import Desk
from support.stories import CASIE, MONDAY, take_for_news, tell
from support.web import article

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def all_is_news(monkeypatch):
    take_for_news(monkeypatch)


def theft(firm):
    return f"Hackers [Databreach stole] {{number_of_data 48,000}} ferry bookings from {{victim {firm}}}."


def attack(firm):
    return f"{theft(firm)} |They [Ransom demanded] {{price $2 million}} from {{victim {firm}}}."


def stories(store, limit=50, **filters):
    """Each story's titles, as the list has them."""
    found = {}
    for incident in incidents.list_stories(store, IncidentFilter(all=True, **filters), limit).incidents:
        found.setdefault(incident.story_id, []).append(incident.title)
    return sorted(map(sorted, found.values()))


def leads_to(store, story_id):
    return sorted(incident.event_type for incident in incidents.get_story(store, story_id))


def report(event_type, subject, *others, alias=None, **fields):
    names = [name for name in (subject, *others) if name and name[0].isupper()]
    entities = [{"id": entity_id(name), "name": name} for name in names]
    incident = {"schema_name": "s", "event_type": event_type, "subject": subject, "entities": entities} | fields
    return {"incident": incident, "spellings": [[entity_id(subject), entity_id(alias)]] if alias else []}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (report("Theft", "Acme"), report("Ransom", "Acme"), True),
        (report("Theft", "Acme"), report("Theft", "Acme", profile="other"), True),
        (report("Theft", "a hospital"), report("Ransom", "a hospital"), True),
        (report("Theft", "Norvane"), report("Ransom", "Norvane Systems"), True),
        (report("Theft", "Dorn & Bexley", alias="D&B"), report("Ransom", "D&B"), True),
        (report("Flaw", "Routix", "CVE-2026-1"), report("Patch", "CVE-2026-1", "Routix"), True),
        (report("Theft", "Acme"), report("Theft", "Acme"), False),
        (report("Theft", "Acme"), report("Ransom", "Acme", background=True), False),
        (report("Theft", None), report("Ransom", None), False),
        (report("Theft", "Acme", "Ashfall"), report("Ransom", "Globex", "Ashfall"), False),
        (report("Purchase", "Acme", "Globex"), report("Layoff", "Globex"), False),
        (report("Purchase", "Norvane Labs", "Norvane"), report("Layoff", "Norvane"), False),
        (report("Theft", "Norvane Labs"), report("Ransom", "Norvane Systems"), False),
    ],
)
def test_which_reports_of_an_article_tell_one_story(one, other, expected):
    assert linked({1: one, 2: other}) == linked({1: other, 2: one}) == [{1, 2}] * expected


def test_a_story_follows_its_articles_and_an_old_id_leads_on(store):
    [first] = tell(store, "a", theft("Acme"))
    cursor = incidents.last_change(store)
    same, ransom = tell(store, "b", attack("Acme"))
    assert same == first and stories(store) == [["Databreach: Acme", "Ransom: Acme"]]
    assert {incident.story_id for _, incident in incidents.changes_after(store, cursor, 9)} == {first}

    cursor = incidents.last_change(store)
    [elsewhere] = tell(store, "a", theft("Acme"), CASIE.model_copy(update={"name": "other"}))
    assert [len(story) for story in stories(store)] == [3]
    assert {incident.story_id for _, incident in incidents.changes_after(store, cursor, 9)} == {first}

    tell(store, "b", theft("Acme") + " Nothing was demanded.")
    assert stories(store) == [["Databreach: Acme"] * 2]
    assert tell(store, "b", attack("Acme")) == [first, ransom]
    store.run(lambda connection: forget(connection, ["a"]))
    assert stories(store) == [["Databreach: Acme", "Ransom: Acme"]] and not incidents.get_story(store, elsewhere)

    tell(store, "c", "They [Ransom demanded] {price $2 million} from {victim Acme}, for its ferry bookings.")
    store.run(lambda connection: forget(connection, ["b"]))
    assert incidents.get_incident(store, first) is None
    assert [incident.story_id for incident in incidents.get_story(store, first)] == [ransom]


@pytest.mark.parametrize("filters", [{}, {"words": "Acme"}, {"types": ["Ransom"]}])
def test_pages_hold_whole_stories_each_once(store, filters):
    firms = [f"Firm{letter}x" for letter in "bcdfg"]
    for number, firm in enumerate(firms):
        for later, marked in enumerate([theft(firm), attack(firm)][: 1 + (number != 2)]):
            published = MONDAY + timedelta(hours=9 * number + 50 * later)
            tell(store, f"{firm}{later}", marked.replace("Hackers", "{attacker Acme}"), published=published)
    wanted = IncidentFilter(all=True, **filters)
    rows = incidents.list_incidents(store, wanted, 50, None)[0]
    expected = [firm for firm in reversed(firms) if firm != "Firmdx" or "types" not in filters]
    cursor, seen = None, []
    for firm in expected:
        page = incidents.list_stories(store, wanted, 1, cursor)
        assert {incident.subject for incident in page.incidents} == {firm}
        assert (page.stories, page.days) == (len(expected), incidents.count_by_day(store, wanted))
        cursor, seen = page.older, seen + page.incidents
    assert cursor is None and sorted(seen, key=str) == sorted(rows, key=str)


@sqlite_only
def test_decisions_and_a_rebuild_keep_stories_right(store, model, db_url, monkeypatch):
    monkeypatch.setenv("EVENTWIRE_DB", db_url)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    desk = Desk(store, model)
    apart = "A clinic's scans were [Databreach leaked] by a nurse at {victim Tidewell}."
    desk.read(article(apart, id="a", published="2026-03-01"), article(attack("Acme"), id="b"))
    lone, first, ransom = desk.home("a"), desk.home("b"), desk.home("b", 1)
    together = [["Databreach: Acme", "Ransom: Acme"], ["Databreach: Tidewell"]]
    assert stories(store) == together
    story_id = desk.incident(first).story_id
    rows = list(csv.DictReader(io.StringIO(desk.run("incidents", "--format", "csv").lstrip("\ufeff"))))
    assert {row["id"]: row["story_id"] for row in rows} == {first: story_id, ransom: story_id, lone: lone}
    headings = [line for line in desk.run("incidents", "--format", "markdown").splitlines() if line.startswith("##")]
    assert sorted(line.count("/incidents/") for line in headings) == [1, 2]
    printed = desk.run("incidents", "--format", "pretty", "--limit", "1")
    assert " and " in printed.splitlines()[0] and first in printed and ransom in printed and lone not in printed

    desk.review("join", lone, first)
    assert [len(story) for story in stories(store)] == [2] and leads_to(store, lone) == ["Databreach", "Ransom"]
    desk.run("rebuild")
    assert [len(story) for story in stories(store)] == [2] and leads_to(store, story_id) == ["Databreach", "Ransom"]
    desk.review("undo")
    assert stories(store) == together
    desk.review("dismiss", story_id)
    assert [len(story) for story in stories(store)] == [1, 1] and incidents.get_story(store, story_id)[0].sources
    desk.review("undo")
    assert stories(store) == together
    cursor = incidents.last_change(store)
    desk.run("rebuild")
    assert stories(store) == together and not incidents.changes_after(store, cursor, 9)
