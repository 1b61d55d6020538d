"""A reviewer's work is neither lost nor done twice, whatever else happens on the page or beside it."""

import re

import pytest
from playwright.sync_api import expect

from support.desk import breach
from support.pages import decide, drag_over, events, keys, settled
from support.web import article


def theft(name, more=""):
    return article(
        f"{more}Intruders [Databreach stole] {{number_of_data 900}} files from {{victim {name}a}} and "
        f"{{victim {name}b}}, said {name}c and {name}d. |A gang later [Ransom demanded] {{price $2 million}}.",
        id=name,
        title=name,
    )


def opened(web, page, labelled):
    (record,) = web.extract(labelled)
    page.goto(f"{web.url}/articles/{record['id']}")
    return record


def victims(web, record):
    return sorted(argument["text"] for argument in events(web, record)[0]["arguments"]["victim"])


def corrected_by_another(web, record, **change):
    decide(web, kind="correct", document=record["id"], event=record["events"][0]["id"], **change)


def last_decision(web):
    return next((entry["number"] for entry in web.client.get("/api/v1/decisions?limit=1").json()["items"]), 0)


@pytest.mark.parametrize(
    ("name", "theirs", "words", "expected"),
    [("Orrin", "add", "c", "acd"), ("Velmar", "remove", "a", "d"), ("Dunfen", "remove", "b", "ad")],
)
def test_saving_again_after_a_conflict_applies_only_ones_own_change(shared, page, name, theirs, words, expected):
    record = opened(shared, page, theft(name))
    keys(page, "je")
    page.get_by_label("victim", exact=True).nth(1).fill(f"{name}d")
    corrected_by_another(shared, record, **{theirs: {"victim": [{"text": name + words}]}})
    keys(page, "\n")
    expect(page.get_by_role("alert")).to_contain_text("other got there first")
    keys(page, "\n")
    assert victims(shared, record) == [name + letter for letter in expected]


def test_typing_outlasts_other_decisions_another_form_and_a_revision(shared, page):
    record = opened(shared, page, theft("Quillon"))
    keys(page, "je")
    typed = page.get_by_label("victim", exact=True).first
    typed.fill("Quillonc")
    drag_over(page, "Intruders")
    keys(page, "attacker\n")
    expect(page.get_by_label("attacker", exact=True)).to_have_value("Intruders")
    page.locator("#event-1").get_by_role("button", name="Right").click()
    expect(page.locator("#event-1")).to_contain_text("confirmed")
    expect(typed).to_have_value("Quillonc")
    for card in ("#event-1", "#event-0"):
        page.locator(card).get_by_role("link", name="Edit").click()
        settled(page)
    typed.press("Enter")
    settled(page)
    assert victims(shared, record) == ["Quillonb", "Quillonc"]
    assert "attacker" in events(shared, record)[0]["arguments"]

    record = opened(shared, page, theft("Ostrav"))
    keys(page, "je")
    typed.fill("Ostravc")
    shared.extract(theft("Ostrav", "Updated. "))
    keys(page, "\n")
    expect(page.get_by_role("alert")).to_contain_text("revised")
    keys(page, "\n")
    assert victims(shared, record) == ["Ostravb", "Ostravc"]


def test_selected_words_outlast_a_conflict(shared, page):
    record = opened(shared, page, theft("Tarn"))
    keys(page, "j")
    drag_over(page, "Intruders")
    corrected_by_another(shared, record, add={"victim": [{"text": "Tarnc"}]})
    keys(page, "attacker\n")
    expect(page.get_by_role("alert")).to_contain_text("other got there first")
    expect(page.locator("#picker")).to_contain_text("Use “Intruders” as")
    keys(page, "\n")
    assert events(shared, record)[0]["arguments"]["attacker"][0]["text"] == "Intruders"


def test_a_press_that_never_arrived_is_not_shown_as_made(shared, page):
    record = opened(shared, page, breach("Wexley", "Wexley"))
    wrong = page.get_by_role("button", name="Wrong")
    page.route("**/review/decide", lambda route: route.abort(), times=1)
    wrong.click()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    assert wrong.get_attribute("aria-pressed") == "false"
    wrong.click()
    settled(page)
    assert events(shared, record) == []


def test_a_declared_alias_is_parted_by_its_denial_or_by_any_spellings_cross(shared, page):
    shared.extract(breach("h", "Harbrook Freight"), breach("i", "Blue Anchor Ltd"), breach("j", "Harbrook Freight plc"))

    def named():
        return shared.client.get("/api/v1/entities?name=Blue Anchor").json()["items"][0]

    page.goto(f"{shared.url}/review/aliases")
    for button, name in (("Are the same", "Harbrook"), ("Are not", "Blue Anchor"), ("Are the same", "Harbrook")):
        page.get_by_label("Name", exact=True).fill("Harbrook Freight")
        page.get_by_label("Another name").fill("Blue Anchor")
        page.get_by_role("button", name=button).click()
        settled(page)
        assert named()["name"].startswith(name) and page.locator(".log > li").count() == 1
    page.goto(f"{shared.url}/entities/{named()['id']}")
    assert page.get_by_role("button", name=re.compile("^Harbrook.* is not")).count() == 0
    page.get_by_role("button", name="Blue Anchor Ltd is not").click()
    settled(page)
    assert named()["name"].startswith("Blue Anchor")


def test_undoing_in_the_queue_returns_to_the_undone_event(shared, page):
    shared.extract(breach("k", "Kestrel"), breach("l", "Lindqvist"))
    page.goto(f"{shared.url}/review")
    first, second = (row.get_attribute("data-row") for row in page.locator("[data-row]").all()[:2])
    keys(page, "n", re.compile(f"event={first}"))
    keys(page, "w", re.compile(f"event={second}"))
    keys(page, "u", re.compile(f"event={first}"))
    before = last_decision(shared)
    keys(page, "rr", re.compile(f"event={second}"))
    made = shared.client.get("/api/v1/decisions?limit=1").json()["items"][0]
    assert (made["number"], made["event_id"]) == (before + 1, first) and made["summary"].endswith(" right")


def test_a_double_press_makes_one_decision_and_no_error(shared, page):
    opened(shared, page, breach("Marlow", "Marlow"))
    before = last_decision(shared)
    keys(page, "jrr")
    page.get_by_role("button", name="Mark fully reviewed").dblclick()
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()
    keys(page, "ji", "**/incidents/*")
    page.get_by_role("button", name="Dismiss").dblclick()
    expect(page.locator(".notice")).to_contain_text("Withdrawn by analyst")
    settled(page)
    assert last_decision(shared) == before + 3 and page.locator("#trouble").is_hidden()


def test_a_sampled_event_of_a_dismissed_incident_counts_as_wrong(shared, page):
    shared.extract(breach("Nyberg", "Nyberg"))
    sample = shared.client.get("/api/v1/review/sample").json()
    stalled = next(item for item in sample["items"] if not item["verdict"])
    decide(shared, kind="dismiss", incident=stalled["event"]["incident_id"])
    page.goto(f"{shared.url}/review/sample")
    assert int(page.locator("#accuracy dd").last.text_content()) > sample["wrong"]
    expect(page.locator(f"[data-row='{stalled['event']['id']}'] .weight")).to_have_text("wrong")


def test_what_another_type_would_drop_is_told_before_saving(shared, page):
    opened(shared, page, theft("Pellam"))
    keys(page, "je")
    page.get_by_label("Type", exact=True).select_option("Ransom")
    assert page.locator("#drops").inner_text() == "Saving as Ransom removes number of data “900”."
    page.get_by_label("Type", exact=True).select_option("Databreach")
    expect(page.locator("#drops")).to_be_hidden()


def test_a_correction_that_moves_an_event_links_to_where_it_went(shared, page):
    _, misread, other = shared.extract(
        breach("r1", "Rexmoor"), breach("r2", "Rexmoor", ", said Sandvold"), breach("r3", "Sandvold")
    )
    old, new = (events(shared, record)[0]["incident_id"] for record in (misread, other))
    page.goto(f"{shared.url}/articles/{misread['id']}?incident={old}")
    keys(page, "ssandvold\nvictim\n")
    for link in ("#receipt a", ".lead p:first-child a"):
        assert page.locator(link).evaluate_all("links => links.map((own) => own.pathname)") == [f"/incidents/{new}"]


def test_one_source_is_split_by_its_mentions_in_the_pages_own_words(shared, page):
    twice = "Hackers [Databreach breached] {victim Ulvane}. |They [Databreach stole] files from {victim Ulvane}."
    (record,) = shared.extract(article(twice, id="twice"))
    page.goto(f"{shared.url}/incidents/{record['events'][0]['incident_id']}")
    split, (first, second) = page.get_by_role("button", name="Split off"), page.locator(".mentions input").all()
    split.click()
    expect(page.get_by_role("alert")).to_contain_text("Tick what tells of another happening")
    first.check()
    second.check()
    split.click()
    expect(page.get_by_role("alert")).to_contain_text("“Databreach: Ulvane”: that is the whole incident")
    second.uncheck()
    split.click()
    page.locator("#receipt a").click()
    expect(page.locator("blockquote")).to_have_text("They stole files from Ulvane.")
    expect(page.locator("#sources")).to_contain_text("nothing to split off")
