"""Reviewing in a browser, through plain forms, and through the API."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

from support.desk import breach
from support.pages import decide, drag_over, events, keys, settled, titles
from support.web import TOKEN, article

MISREAD = article(
    "😀 Harbrook Freight is a carrier.\r\n\r\nIntruders [Databreach stole] {number_of_data 48,000} files from "
    "Harbrook Freight, {victim Norvane} said. A gang later demanded $2 million.",
    id="a",
    title="A carrier is robbed",
)


@pytest.fixture
def web(serve, sqlite):
    return serve(sqlite, working=True, reviewer="analyst")


def test_correcting_adding_joining_and_undoing_with_a_pointer(web, page):
    record, _ = web.extract(MISREAD, breach("b", "Tidewell"))
    page.goto(f"{web.url}/articles/{record['id']}")
    drag_over(page, "Harbrook Freight")
    page.get_by_role("option", name="victim", exact=True).click(position={"x": 9, "y": 9})
    expect(page.locator("#receipt")).to_contain_text("victim “Norvane” → “Harbrook Freight”")
    assert events(web, record)[0]["arguments"]["victim"][0]["start"] == record["text"].rindex("Harbrook")
    drag_over(page, "demanded")
    page.get_by_role("option", name="Ransom").click()
    expect(page.locator(".event.chosen")).to_contain_text("added")
    page.get_by_role("button", name="Remove number of data 48,000").click()
    settled(page)
    assert [list(event["arguments"]) for event in events(web, record)] == [["victim"], []]

    page.locator("#event-0").get_by_role("link", name="Incident").click()
    page.get_by_role("link", name="Join with another").click()
    page.get_by_role("button", name="Join").click()
    expect(page.locator(".source")).to_have_count(2)
    page.get_by_role("checkbox").last.check()
    page.get_by_role("button", name="Split off").click()
    expect(page.locator(".source")).to_have_count(1)
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".notice")).to_contain_text("Withdrawn by analyst")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("link", name="Log").click()
    for _ in range(3):
        page.locator(".log").get_by_role("button", name="Undo").first.click()
        settled(page)
    assert titles(web)[:2] == ["Databreach: Harbrook Freight", "Databreach: Tidewell"]


def test_the_queue_and_every_decision_by_keyboard_alone(web, page):
    record, second, third = web.extract(MISREAD, breach("b", "Tidewell"), breach("c", "Quillon"))
    page.goto(f"{web.url}/articles/{record['id']}")
    keys(page, "js")
    page.keyboard.type("harbrook")
    page.keyboard.press("ArrowRight")
    keys(page, "\nvic\n")
    keys(page, "sdemanded\nransom\n")
    keys(page, "s$2 million\nprice\n")
    keys(page, "ke")
    for _ in range(7):
        page.keyboard.press("Tab")
    expect(page.get_by_label("number of data, value")).to_be_focused()
    keys(page, "52 thousand\n")
    theft, ransom = events(web, record)
    assert theft["arguments"]["victim"][0]["start"] == record["text"].rindex("Harbrook Freight")
    assert (theft["arguments"]["number_of_data"][0]["value"], ransom["arguments"]["price"][0]["value"]) == (52000, 2e6)
    keys(page, "c")
    expect(page.get_by_text("Fully reviewed", exact=True)).to_be_visible()

    keys(page, "i", "**/incidents/*")
    keys(page, "m", "**/join")
    keys(page, "/tidewell\n", "**/join?q=tidewell")
    keys(page, "jm", re.compile("/incidents/[0-9a-f]+$"))
    expect(page.locator(".source")).to_have_count(2)
    keys(page, "u")
    assert len(titles(web)) == 3, "the added ransom has no subject"

    page.goto(f"{web.url}/review")
    first, last = (row.get_attribute("data-row") for row in page.locator("[data-row]").all())
    keys(page, "n", re.compile(f"event={first}"))
    keys(page, "n", re.compile(f"event={last}"))
    keys(page, "w", "**/review")
    keys(page, "n", re.compile(f"event={first}"))
    keys(page, "r", "**/review")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert [event["review"] for event in events(web, second) + events(web, third)] == ["confirmed"]


def test_the_last_press_wins_back_agrees_and_a_conflict_keeps_what_was_typed(web, page):
    (record,) = web.extract(MISREAD)
    page.goto(f"{web.url}/articles/{record['id']}")
    held = []
    page.route("**/review/decide", lambda route: held.append(route), times=1)
    right, wrong = (page.get_by_role("button", name=name) for name in ("Right", "Wrong"))
    right.click()
    wrong.click()
    held[0].continue_()
    settled(page)
    page.get_by_role("link", name="Status").click()
    page.go_back()
    expect(wrong).to_have_attribute("aria-pressed", "true")
    assert events(web, record) == []
    web.extract(article("Updated. " + MISREAD["text"].replace("stole", "[Databreach stole]"), id="a"))
    page.reload()
    expect(wrong).to_have_attribute("aria-pressed", "true")

    keys(page, "je")
    page.get_by_label("victim", exact=True).fill("Harbrook Freight")
    event_id = page.locator(".event").get_attribute("data-id")
    decide(
        web, kind="correct", document=record["id"], event=event_id, add={"attacker": [{"text": "Intruders"}]}, seen=2
    )
    keys(page, "\n")
    expect(page.get_by_role("alert")).to_contain_text("other got there first, in decision 3")
    expect(page.get_by_label("attacker", exact=True)).to_have_value("Intruders")
    expect(page.get_by_label("victim", exact=True)).to_have_value("Harbrook Freight")
    keys(page, "\n")
    assert list(events(web, record)[0]["arguments"]) == ["attacker", "victim"]


def test_evidence_stands_out_and_each_event_leads_to_its_own_trace(web, page):
    filler = " The port stayed open." * 150
    marked = "{attacker Velmark} [Databreach breached] {victim Harbrook}." + filler
    marked += "".join(
        f" |Then thieves [Databreach breached] {{victim {firm}}}.{filler}" for firm in ("Quillon", "Ostrava")
    )
    story = article(marked)
    shared = story["events"][0]["arguments"]["attacker"]
    story["events"].insert(1, story["events"][0] | {"event_type": "Ransom", "arguments": {"victim": shared}})
    (record,) = web.extract(story)
    page.goto(f"{web.url}/incidents/{record['events'][0]['incident_id']}")
    page.locator("#facts").get_by_role("link", name="Velmark").click()
    settled(page)
    shown = "roles => roles.filter((role) => role.offsetWidth).map((role) => role.dataset.label)"
    assert page.locator("#cited .role").evaluate_all(shown) == ["attacker"]
    keys(page, "j")
    assert page.locator("#cited .role").evaluate_all(shown) == ["victim"]
    for firm in ("Quillon", "Ostrava"):
        keys(page, "j")
        expect(page.locator("mark.trigger:not(.dimmed)")).to_be_in_viewport(ratio=1)
        expect(page.locator(".event.chosen")).to_be_in_viewport(ratio=1)
        keys(page, "t")
        expect(page.locator("#trace :target")).to_contain_text(f"Then thieves breached {firm}.")
        page.locator("#trace :target").get_by_role("link").click()


def test_forms_need_a_name_but_no_script_and_the_api_reports_conflicts_and_faults(serve, sqlite):
    web = serve(sqlite, working=True, token=TOKEN)
    client = web.client
    client.headers["Authorization"] = f"Bearer {TOKEN}"
    record, _ = web.extract(MISREAD, breach("b", "Tidewell"))
    page = client.get(f"/articles/{record['id']}").text
    form = dict(re.findall(r'name="(seen|document|profile|version)" value="(.*?)"', page))
    form |= {"decision": html.unescape(re.search(r'value="([^"]*)" data-mark="right"', page)[1]), "back": "//elsewhere"}
    assert client.post("/review/decide", data=form).status_code == 428
    client.post("/review/name", data={"name": "<b>Zoë</b>; x"})
    assert client.post("/review/decide", data=form).headers["location"] == "/?decided=1"
    assert client.post("/review/decide", data=form).status_code == 409
    assert "&lt;b&gt;Zoë&lt;/b&gt;; x" in client.get("/review/log").text
    for decision in (
        "",
        "[]",
        "[" * 5000,
        '{"kind": []}',
        '{"kind": "join"}',
        '{"kind": "dismiss", "incident": "\\u0000"}',
    ):
        assert client.post("/review/decide", data=form | {"decision": decision}).status_code == 422, decision

    review = client.get(f"/api/v1/records/{record['id']}/review").json()
    on_event = {
        "kind": "correct",
        "document": record["id"],
        "event": review["events"][0]["event"]["id"],
        "modality": "negated",
    }
    assert decide(web, 409, **on_event)["error"]["code"] == "conflict"
    decide(web, 409, **on_event, seen=review["seen"], version="another")
    for fault in ({"reviewer": " "}, {"trigger": {"text": "zebra"}}, {"event": "0" * 24}, {"seen": 10**30}, {"x": 1}):
        decide(web, 422, **on_event | {"seen": 1} | fault)
    made = decide(web, **on_event, seen=review["seen"], version=review["version"])
    assert client.get(f"/api/v1/incidents/{made['incident_id']}").json()["modality"] == "negated"
    decide(web, kind="alias", name="Tidewell", alias="Blue <i>Anchor")
    assert "Blue &lt;i&gt;Anchor" in client.get("/review/aliases").text
    log = client.get("/api/v1/decisions?limit=2").json()
    assert [entry["number"] for entry in log["items"]] == [3, 2] and client.get("/api/v1/decisions/2").json() == made
    assert len(client.get(f"/api/v1/decisions?cursor={log['next_cursor']}").json()["items"]) == 1
    assert [item["title"] for item in client.get("/api/v1/review/queue").json()["items"]] == ["b"]
    assert {item["verdict"] for item in client.get("/api/v1/review/sample").json()["items"]} == {"corrected", None}
    assert "of 2" in client.get("/review/sample").text
    assert json.loads(client.get("/api/v1/review/labels").text)["events"][0]["mark"] == "right"


def test_a_choice_a_truth_and_a_type_are_changed_in_the_form(serve, sqlite, page, tmp_path):
    roles = "    mention: str\n    response: Literal['batons', 'tear gas'] | None\n    banned: bool | None\n"
    classes = (f'class {name}:\n    """People gather."""\n{roles}' for name in ("Protest", "Riot"))
    (tmp_path / "crowds.py").write_text("from typing import Literal\n" + "".join(classes))
    web = serve(sqlite, working=True, schema=str(tmp_path / "crowds.py"), reviewer="analyst")
    marched = {"event_type": "Protest", "trigger": {"text": "marched", "start": 7, "end": 14}, "arguments": {}}
    (record,) = web.extract({"text": "Crowds marched. Police fired canisters.", "events": [marched]})
    page.goto(f"{web.url}/articles/{record['id']}")
    keys(page, "scanisters\ntear\n")
    keys(page, "e")
    expect(page.get_by_label("response, value")).to_have_value("tear gas")
    for label, option in (
        ("response, value", "batons"),
        ("banned, value", "no"),
        ("Type", "Riot"),
        ("Modality", "negated"),
    ):
        page.get_by_label(label, exact=True).select_option(option)
    page.get_by_role("button", name="Save").click()
    settled(page)
    (event,) = events(web, record)
    values = {role: (given[0]["text"], given[0]["value"]) for role, given in event["arguments"].items()}
    assert values == {"response": ("canisters", "batons"), "banned": ("marched", False)}
    assert (event["event_type"], event["modality"]) == ("Riot", "negated")
