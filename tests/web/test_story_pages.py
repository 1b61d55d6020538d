"""Stories, near misses and related coverage on the pages and in the API."""

from playwright.sync_api import expect

from support.pages import settled
from support.stories import take_for_news
from support.web import article

THEFT = (
    "Hackers [Databreach stole] {number_of_data 48,000} ferry bookings from {victim Norvane}, the shipping line said. "
    "Sailings to the islands kept to their timetable, and passengers who travelled last winter will get a letter."
)
RANSOM = " |The gang [Ransom demanded] {price $2 million} from {victim Norvane}."
NO_EVENT = (
    "Norvane, the shipping line, is sorry about 48,000 ferry bookings. Sailings to the islands kept to their "
    "timetable, and passengers who travelled last winter will get a letter."
)


def test_a_story_is_one_entry_and_its_incidents_explain_their_sources(serve, sqlite, page, monkeypatch):
    take_for_news(monkeypatch)
    web = serve(sqlite, working=True, reviewer="analyst")
    (first,) = web.extract(article(THEFT + RANSOM, id="a", title="Norvane is attacked"))
    web.extract(article("It is official. " + THEFT, id="b", published="2026-03-17"))
    web.extract(article(NO_EVENT, id="c", title="Norvane is <b>sorry</b>"))
    theft, ransom = (event["incident_id"] for event in first["events"])
    story = web.client.get(f"/api/v1/stories/{ransom}").json()
    assert [(each["id"], each["story_id"]) for each in story["incidents"]] == [(theft, theft), (ransom, theft)]
    assert web.client.get("/api/v1/stories/unknown").status_code == 404

    page.goto(web.url)
    expect(page.locator("h1")).to_have_text("2 incidents in 1 story")
    expect(page.locator(".rows > li")).to_have_count(1)
    page.keyboard.type("jj")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/incidents/{ransom}")
    expect(page.locator("#story a")).to_have_text("Databreach: Norvane")

    page.goto(f"{web.url}/stories/{theft}")
    expect(page.locator("#sources .why").last).to_contain_text("likely the same")
    expect(page.locator("#coverage h3")).to_have_text("Norvane is <b>sorry</b>")
    web.extract(article(THEFT.replace("48,000", "9,000"), id="d", published="2026-04-25"))
    page.reload()
    page.locator("#near").get_by_role("button", name="Join").click()
    expect(page.locator("#sources .source")).to_have_count(3)
    settled(page)
    expect(page.locator("#near")).to_have_count(0)
