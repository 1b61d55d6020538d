import json
import re

from lxml import html
from playwright.sync_api import expect

from support.model_server import error, script
from support.pages import titles
from support.site import Site, breach, breach_model, item, rss
from support.web import TOKEN, article, eventually

BREACH = article(
    "It rained. {attacker Intruders} [Databreach stole] {number_of_data 48,000} records from "
    "{victim Harbrook Freight}. "
    "|A gang later [Ransom demanded] {price $2 million} from {victim Harbrook Freight}.",
    title="Harbrook confirms a theft",
)
SECOND = article(
    "The port is open. {victim Harbrook Freight} was [Databreach breached] and lost {number_of_data 52,000} records.",
    title="The loss is put higher",
)
MARKUP = "</textarea></title><script>window.ran=1</script><img src=x onerror=window.ran=1>\"'&amp;{{7*7}}"

expect.set_options(timeout=30_000)


def refreshed(page):
    """Skip the wait for the page's next poll."""
    page.clock.fast_forward(5000)
    return page


def test_from_a_live_list_to_the_sentence_behind_a_value_and_a_mark(serve, sqlite, page):
    web = serve(sqlite, working=True)
    page.goto(web.url)
    expect(page.get_by_text("No incidents yet")).to_be_visible()
    web.extract(BREACH, SECOND, spoil=1.0)
    expect(refreshed(page).locator(".incident")).to_have_count(2)
    expect(page.locator(".chart .bar")).to_have_count(1)

    page.keyboard.press("/")
    page.keyboard.type("52,000\n")
    expect(page.locator("h1")).to_have_text("1 incident")
    page.wait_for_load_state()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator(".source")).to_have_count(2)
    page.locator("#facts").get_by_role("link", name="48,000").click()
    expect(page.locator("#cited")).to_have_text("48,000")
    assert (
        "".join(page.locator("mark.sentence").all_text_contents())
        == "Intruders stole 48,000 records from Harbrook Freight."
    )

    page.wait_for_load_state()
    page.locator("#event-1").focus()
    assert page.locator("mark:not(.dimmed)").all_text_contents() == ["demanded", "$2 million", "Harbrook Freight"]
    page.locator("#trace summary").click()
    expect(page.locator("#trace pre.error").first).to_be_visible()
    expect(page.locator("#trace")).to_contain_text("attempt 2")

    wrong = page.locator("#event-1").get_by_role("button", name="Wrong")
    for pressed in ("true", "false", "true"):
        wrong.click()
        expect(wrong).to_have_attribute("aria-pressed", pressed)
    page.wait_for_selector("body:not([aria-busy])")
    page.reload()
    expect(wrong).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Status").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    assert [each.get("mark") for each in json.loads(download.value.path().read_text())["events"]] == [None, "wrong"]


def test_filters_the_chart_and_arrivals_that_wait_for_a_reader(serve, sqlite, page):
    web = serve(sqlite, working=True)
    web.extract(BREACH)
    page.set_viewport_size({"width": 1440, "height": 250})
    page.goto(web.url)
    page.evaluate("scrollTo(0, 120)")
    web.extract(article("{victim Dunfen Bank} was [Databreach breached].", published="2026-03-18"))
    refreshed(page).get_by_role("button", name="Show 1 new").wait_for()
    assert page.locator(".incident").count() == 2 and page.title().startswith("(1) ")
    page.get_by_role("button", name="Show 1 new").click()
    expect(page.locator(".fresh")).to_contain_text("Dunfen Bank")

    page.locator(".chart a").first.click()
    expect(page.get_by_label("From", exact=True)).to_have_value("2026-03-16")
    expect(page.locator("h1")).to_contain_text("2 incidents")
    page.locator("[name=type]").select_option("Ransom")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".incident")).to_have_text([re.compile(r"price \$2 million")])

    page.wait_for_load_state()
    web.__exit__()
    expect(refreshed(page).get_by_role("alert")).to_contain_text("not answering")
    expect(page.locator(".beat")).to_have_text("Offline")


def test_what_is_being_read_stays_put_and_back_agrees_with_the_data(serve, sqlite, page):
    web = serve(sqlite, working=True)
    web.extract(BREACH)
    page.goto(web.url)
    row = page.locator(".incident", has_text="48,000")
    row.hover()
    place = row.bounding_box()["y"]
    web.extract(article("{victim Dunfen Bank} was [Databreach breached].", published="2026-03-18"))
    refreshed(page).get_by_role("button", name="Show 1 new").wait_for()
    assert row.bounding_box()["y"] == place and page.locator(".beat").text_content() == "Paused"
    page.get_by_role("button", name="Show 1 new").click()
    expect(page.locator(".fresh a").first).to_be_focused()

    with page.expect_response(lambda response: response.status == 204):
        refreshed(page)
    page.locator("[name=type]").select_option("Ransom")
    row.locator("h3 a").click()
    page.go_back()
    expect(page.locator("h1")).to_contain_text("3 incidents")
    expect(page.locator("[name=type]")).to_have_value("")
    page.locator(".keys").click()
    page.keyboard.press("Tab")  # past Download
    page.keyboard.press("Tab")
    expect(page.locator(".chart :focus")).to_have_count(1)

    page.get_by_role("link", name="Status").click()
    page.locator("#feeds h2").select_text()
    web.extract(SECOND)
    expect(refreshed(page).locator(".beat")).to_have_text("Paused")


def test_markup_from_an_article_or_a_model_stays_text_on_every_page(serve, sqlite, model, page):
    web = serve(sqlite, working=True)
    victim, data = "<b>𝒳enon</b> Bank", "Bank 👩‍👩‍👧 <i>files"
    text = f"😀😀 {MARKUP}\nIntruders stole <b>𝒳enon</b> Bank 👩‍👩‍👧 <i>files today. {'W' * 300}"
    model.respond = script(
        planning=json.dumps([{"trigger": "stole", "event_type": "Databreach", "confidence": 0.9, "rationale": MARKUP}]),
        coding=[
            f"Databreach(mention='stole', victim=[{MARKUP + '!'!r}])",
            f"Databreach(mention='stole', victim=[{victim!r}], compromised_data=[{data!r}])",
        ],
    )
    body = {"text": text, "title": MARKUP, "source": MARKUP, "url": "javascript:window.ran=1"}
    record = web.finished(web.client.post("/api/v1/documents", json=body).json()["id"])
    trial = web.client.post("/try", data={"text": text}).headers["location"]

    page.set_viewport_size({"width": 375, "height": 700})
    incident, own = f"/incidents/{record['events'][0]['incident_id']}", f"/articles/{record['id']}"
    for address in (
        "/",
        str(web.client.build_request("GET", "/", params={"q": MARKUP}).url.raw_path, "ascii"),
        incident,
        "/articles",
        "/status",
        "/api/v1/docs",
        trial,
        own,
    ):
        page.goto(web.url + address)
        assert page.locator("main :is(script, img, i, [onerror], [href^=javascript])").count() == 0, address
        assert page.evaluate("window.ran === undefined && document.documentElement.scrollWidth <= innerWidth"), address
    assert page.locator("h1").text_content() == MARKUP and page.locator("#text").text_content() == text
    assert page.locator("mark.trigger").all_text_contents() == ["stole"]
    assert page.locator("mark.argument").all_text_contents() == ["<b>𝒳enon</b> ", "Bank", " 👩‍👩‍👧 <i>files"]
    assert MARKUP in page.locator(".event").text_content()


def test_signing_in_trying_a_schema_and_retrying_a_failure(serve, sqlite, model, page):
    web = serve(sqlite, working=True, token=TOKEN)
    web.client.headers["Authorization"] = f"Bearer {TOKEN}"
    page.goto(f"{web.url}/try")
    page.get_by_label("Token").fill(TOKEN)
    page.keyboard.press("Enter")

    model.respond = script(
        planning='[{"trigger": "recalled", "event_type": "Recall", "confidence": 0.8}]',
        coding="Recall(mention='recalled', company=['Acme'])",
    )
    page.locator("[name=text]").fill("Acme recalled its kettles.")
    page.locator("[name=choice]").select_option(label="Write your own…")
    example = page.locator("[name=definition]").input_value()
    page.locator("[name=definition]").fill("class Recall(:")
    page.get_by_role("button", name="Extract events").click()
    expect(page.locator(".notice")).to_contain_text(re.compile("schema.*1"))
    page.locator("[name=definition]").fill(example)
    page.get_by_role("button", name="Extract events").click()
    expect(page.locator("mark")).to_have_text(["Acme", "recalled"])

    model.respond = script(planning=error(400, "Filtered", code="content_filter"))
    record_id = web.client.post("/api/v1/documents", json={"text": BREACH["text"]}).json()["id"]
    assert web.finished(record_id)["status"] == "failed"
    web.teach(BREACH)
    page.get_by_role("link", name="Status").click()
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_text("Nothing has failed")).to_be_visible()
    assert len(web.finished(record_id)["events"]) == 2

    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.get_by_role("button", name="Switch between light and dark").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Token")).to_be_visible()
    assert page.evaluate(background) != light
    page.go_back()
    expect(page).to_have_url(re.compile("/sign-in.next=/status"))


def test_from_an_empty_store_a_supplier_list_and_a_feed_to_an_alert_and_a_brief(serve, sqlite, page, monkeypatch):
    with Site() as site:
        site.pages = {"/feed": rss(item(breach("Tidewell"), guid=1), item(breach("Orrin", 7), guid=2)), "/chat": "ok"}
        monkeypatch.setenv("EVENTWIRE_NOTIFY_TEAM", f"json://{site.host}/chat")
        web = serve(sqlite, working=True, allow_host=(site.host,), full_text=False)
        web.model.respond = breach_model()
        page.goto(web.url)
        page.get_by_role("link", name="Watch your names").click()
        page.get_by_label("Call it").fill("suppliers")
        suppliers = {"name": "suppliers.csv", "mimeType": "text/csv", "buffer": b"name,alias\nHarbrook Ltd,Tidewell\n"}
        page.locator("[type=file]").set_input_files(suppliers)
        page.get_by_label("Send alerts to").select_option("EVENTWIRE_NOTIFY_TEAM")
        page.get_by_role("button", name="Watch these names").click()
        page.wait_for_url("**/watchlists/suppliers")
        page.get_by_role("link", name="Feeds").click()
        page.get_by_label("Addresses").fill(f"{site.url}/feed")
        page.get_by_role("button", name="Add feeds").click()
        (alert,) = eventually(lambda: [visit for visit in site.visits if visit.path == "/chat"])
        assert "Harbrook Ltd" in json.loads(alert.body)["title"]
    eventually(lambda: len(titles(web)) == 2)
    page.goto(web.url)
    page.get_by_text("Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Brief, to print").click()
    brief = html.fromstring(download.value.path().read_bytes())
    assert [" ".join(heading.text_content().split()) for heading in brief.iter("h3")] == [
        "Tidewell Databreach Watched: Harbrook Ltd",
        "Orrin Databreach",
    ]
