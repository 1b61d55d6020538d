"""The watchlist forms and the lists of incidents, in a browser."""

import json
import re
import shlex
import socket
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from eventwire.schemas.feed import Secrets
from eventwire.service.feeds import add_feed, feed_options
from eventwire.store.tables.feeds import feeds
from support.receivers import taken
from support.site import Site
from support.stories import MONDAY, tell


def names(web, title):
    return [watched["name"] for watched in web.client.get(f"/api/v1/watchlists/{title}").json()["names"]]


def choose_file(page, text):
    page.set_input_files("[name=file]", {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode()})


def test_a_file_outlasts_a_refused_title_and_the_page_shows_what_was_read(shared, page):
    page.goto(f"{shared.url}/watchlists")
    page.fill("[name=name]", "Suppliers EU/UK")
    page.fill("[name=names]", "Equifax, Uber")
    choose_file(page, "Vendor,Country\nOrrin,FR\nBrand,US\n")
    page.click("text=Watch these names")
    assert "a watchlist's name" in page.get_by_role("alert").first.inner_text().lower()
    assert "column “Vendor”: “Orrin”, “Brand”" in page.inner_text(".notice.good")
    page.fill("[name=name]", "Suppliers (EU)")
    page.click("text=Watch these names")
    expect(page.locator("#names li")).to_have_text(["Orrin", "Brand", "Equifax", "Uber"])
    page.go_back()
    expect(page.locator("h1")).to_have_text("Watchlists")


def test_two_people_edit_one_watchlist_and_a_typed_name_stays_beside_a_file(shared, page):
    address = "/api/v1/watchlists"
    shared.client.post(address, json={"name": "both", "names": ["Orrin", "Tarn", "Ulvane"]})
    page.goto(f"{shared.url}/watchlists/both/edit")
    shared.client.post(address, json={"name": "both", "names": ["Tarn", "Ulvane", "Velmark"], "roles": ["victim"]})
    page.fill("[name=names]", "Orrin\nTarn\nQuillon")
    page.fill("[name=min_confidence]", "50")
    page.click("button.primary")
    page.wait_for_url("**/both")
    saved = shared.client.get(f"{address}/both").json()
    assert (names(shared, "both"), saved["roles"], saved["min_confidence"]) == (
        ["Tarn", "Quillon", "Velmark"], ["victim"], 0.5,
    )  # fmt: skip
    page.click("text=Names and settings")
    page.fill("[name=names]", page.input_value("[name=names]") + "\nDunfen")
    choose_file(page, "name\nTarn\nOstrava\n")
    page.click("button.primary")
    page.wait_for_url("**/both")
    assert names(shared, "both") == ["Tarn", "Ostrava", "Dunfen"]


def test_the_references_example_leaves_a_real_watchlist_alone(shared, page):
    shared.client.post("/api/v1/watchlists", json={"name": "suppliers", "names": ["Tarn"]})
    page.goto(f"{shared.url}/api/v1/docs")
    command = page.locator("pre", has_text=re.compile(r"POST \S+/watchlists ")).inner_text()
    shared.client.post("/api/v1/watchlists", json=json.loads(shlex.split(command)[-1])).raise_for_status()
    assert names(shared, "suppliers") == ["Tarn"]


def test_a_double_click_or_a_reload_posts_nothing_again_and_a_test_links_to_the_port_taken(
    serve, sqlite, page, monkeypatch
):
    with Site() as receiver, socket.create_server(("127.0.0.1", 0)) as busy:
        receiver.pages["/hook"] = "ok"
        monkeypatch.setenv("EVENTWIRE_NOTIFY_TEAM", f"json://{receiver.host}/hook")
        web = serve(sqlite, allow_host=(receiver.host,), port=busy.getsockname()[1])
        page.goto(f"{web.url}/watchlists")
        page.fill("[name=name]", "Once (EU)")
        choose_file(page, "name,country\nOrrin,FR\n")
        page.select_option("[name=notify_env]", "EVENTWIRE_NOTIFY_TEAM")
        page.dblclick("text=Watch these names")
        expect(page.locator(".notice.good")).to_contain_text("will carry “country”")
        page.reload()
        assert page.locator("h1").inner_text() == "Once (EU)"
        page.dblclick("text=Send a test")
        expect(page.locator(".notice")).to_have_text("JSON: the test was sent.")
        page.reload()
        (message,) = taken(receiver, "/hook")
    assert f"{web.url}/watchlists/Once%20%28EU%29" in message["message"]


def test_the_list_says_when_its_only_feed_is_failing(serve, sqlite, page):
    tell(sqlite, "a", "{victim Orrin} was [Databreach breached].")
    web = serve(sqlite)
    options = feed_options(web.settings, Secrets(), keeps_model=False)
    add_feed(sqlite, "https://news.example/feed", options)  # no process polls it
    page.goto(web.url)
    expect(page.locator(".beat")).to_have_text("Live")
    sqlite.run(lambda connection: connection.execute(feeds.update().values(failures=2, last_error="HTTP 503")))
    page.clock.fast_forward(5000)
    expect(page.locator("#failing")).to_contain_text("1 feed cannot be read. news.example: HTTP 503", timeout=10_000)
    assert page.locator(".beat").count() == 0


def test_an_entitys_chart_and_count_are_the_lists(shared, page):
    for number in range(6):
        marked = f"Hackers [Databreach stole] {{number_of_data {number + 1},000}} files from {{victim Kelvara}}."
        tell(shared.store, f"k{number}", marked, published=MONDAY - timedelta(70 * number))
    tell(shared.store, "denial", "{victim Kelvara} was not [Ransom extorted].")
    entity = shared.client.get("/api/v1/entities?name=Kelvara").json()["items"][0]["id"]

    def seen(address):
        page.goto(shared.url + address)
        total = page.locator("main .heading :is(h1, h2)").inner_text()
        page.locator(".chart svg a").last.click()
        page.wait_for_url(re.compile("since="))
        return total, page.locator(".axis span").all_inner_texts()

    assert seen(f"/?entity={entity}") == seen(f"/entities/{entity}")
    assert page.locator(".axis span").all_inner_texts() == ["1 Mar 2026", "31 Mar 2026"]
    page.get_by_role("link", name="Include 1 more").click()
    expect(page.locator(".incident")).to_have_count(2)


def test_applying_the_filters_keeps_every_value_of_each(shared, page):
    chosen = {"type=Ransom", "type=Phishing", "modality=actual", "modality=negated", "profile=a", "profile=b"}
    page.goto(f"{shared.url}/?{'&'.join(chosen)}")
    with page.expect_navigation():
        page.get_by_role("button", name="Apply").click()
    assert chosen <= set(page.url.partition("?")[2].split("&"))


@pytest.mark.parametrize("address", ["/?q=x", "/watchlists/phone"])
def test_no_menu_is_off_the_edge_of_a_phone(shared, page, address):
    shared.client.post("/api/v1/watchlists", json={"name": "phone", "names": ["Tarn"]})
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(shared.url + address)
    page.click("#download summary")
    boxes = [link.bounding_box() for link in page.locator(".top nav a, #download a").all()]
    assert [box for box in boxes if box["x"] < 0 or box["x"] + box["width"] > 320] == []


def test_articles_are_searched_and_their_matching_words_shown_as_text(shared, page):
    text = "Nothing here. " * 40 + "The <b>zeppelins</b> of Société Orrin were grounded."
    key = shared.client.post("/api/v1/documents", json={"text": text, "title": "Airships"}).json()["id"]
    page.goto(f"{shared.url}/articles")
    page.fill("[name=q]", 'zeppelin "societe orrin"')
    page.keyboard.press("Enter")
    expect(page.locator(".headline mark")).to_have_text(["zeppelins", "Société Orrin"])
    expect(page.locator(".excerpt")).to_contain_text("The <b>zeppelins</b> of")
    found = shared.client.get("/api/v1/records", params={"search": "airship"}).json()["items"]
    assert [record["id"] for record in found] == [key]
