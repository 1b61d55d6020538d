import csv
import html
import re
from xml.etree import ElementTree

import openpyxl
import pytest

from support.receivers import taken
from support.site import Site
from support.stories import tell
from support.web import TOKEN, article, eventually

ACME = "Hackers [Databreach stole] {number_of_data 500} files from {victim Acme}."
GLOBEX = "{victim Globex} was [Ransom extorted]."
ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def receiver(monkeypatch):
    with Site() as site:
        site.pages["/s3cret"] = "ok"
        monkeypatch.setenv("EVENTWIRE_NOTIFY_TEAM", f"json://{site.host}/s3cret")
        monkeypatch.setenv("UNOFFERED", f"json://{site.host}/other")
        yield site


def test_a_watchlist_through_the_api(serve, sqlite, receiver):
    tell(sqlite, "old", GLOBEX)
    served = serve(sqlite, working=True, allow_host=(receiver.host,))
    client, address = served.client, "/api/v1/watchlists"
    new = {"name": "Key suppliers", "names": ["Globex", {"name": "Initech", "aliases": ["Acme"]}]}
    assert client.post(address, json=new | {"notify_env": "UNOFFERED"}).status_code == 422
    assert client.post(address, json=new | {"notify_env": "EVENTWIRE_NOTIFY_TEAM"}).json()["incidents"] == 1
    served.extract(article(ACME))
    assert eventually(lambda: taken(receiver, "/s3cret"))[0]["title"] == "Key suppliers: Databreach, Initech"
    own = f"{address}/Key suppliers"
    assert [alert["names"] for alert in client.get(f"{own}/alerts").json()["items"]] == [["Initech"]]
    assert client.post(f"{own}/test").json() == {"errors": {"JSON": None}}
    assert client.post(address, json={"name": "Key suppliers", "roles": ["victim"]}).json()["notify_env"]
    saved = client.post(f"{own}/names", content=b"name;alias\nGlobex;GX\n").json()
    assert (saved["size"], saved["notify_env"]) == (1, "EVENTWIRE_NOTIFY_TEAM")
    assert client.get(own).json()["names"] == [{"name": "Globex", "aliases": ["GX"]}]
    assert client.post(f"{own}/aliases", json={"name": "Nobody", "alias": "Acme"}).status_code == 404
    found = client.get("/api/v1/incidents", params={"watchlist": "Key suppliers"}).json()["items"]
    assert [incident["title"] for incident in found] == ["Ransom: Globex"]
    for page in (address, "/watchlists", "/watchlists/Key suppliers", "/watchlists/Key suppliers/edit", "/status"):
        assert "s3cret" not in client.get(page).raise_for_status().text
    assert client.delete(own).status_code == 204
    assert {client.get(page).status_code for page in (own, "/api/v1/exports/incidents?watchlist=Key suppliers")} == {
        404
    }


def test_columns_and_a_clicked_alias_outlast_the_form(serve, sqlite):
    tell(sqlite, "a", ACME.replace("Acme", "Delta"))
    client = serve(sqlite).client
    listed = {"file": ("list.csv", b"Supplier,Tier,Owner\nDelta Air Lines,1,=Travel\n")}
    client.post("/watchlists", data={"name": "w", "digest_on": "friday"}, files=listed)
    page = client.get("/watchlists/w").text
    assert "Is <b><bdi>Delta</bdi></b> your" in page and "The store holds nothing" in page
    client.post("/watchlists/w/aliases", data={"watched": "Delta Air Lines", "alias": "Delta", "accepted": "True"})
    assert client.get("/api/v1/watchlists/w").json()["digest_on"] == "friday"
    client.post("/watchlists", data={"name": "w", "replaces": "true", "names": "Delta Air Lines\nGlobex"})
    [row] = csv.DictReader(client.get("/api/v1/exports/incidents?format=csv&watchlist=w").text.splitlines())
    assert (row["watched"], row["watched_Tier"], row["watched_Owner"]) == ("Delta Air Lines", "1", "'=Travel")


def test_a_feeds_key_opens_that_feed_and_nothing_else(serve, sqlite):
    tell(sqlite, "a", "{victim Acme} was <b>\x0b[Databreach breached].")
    tell(sqlite, "b", GLOBEX)
    served = serve(sqlite, token=TOKEN)
    page = served.client.get("/?type=Databreach", headers={"Authorization": f"Bearer {TOKEN}"}).text
    address = html.unescape(re.search(r'href="([^"]*/api/v1/feed[^"]*)"', page)[1])
    [entry] = ElementTree.fromstring(served.client.get(address).content).iter(f"{ATOM}entry")
    assert entry.findtext(f"{ATOM}summary").startswith("“Acme was <b> breached.”") and TOKEN not in address
    for other in (
        address.replace("Databreach", "Ransom"),
        address + "&type=Ransom",
        address.replace("feed", "incidents"),
    ):
        assert served.client.get(other).status_code == 401


def test_from_a_typed_list_to_a_workbook_in_a_browser(serve, sqlite, page, receiver, tmp_path):
    tell(sqlite, "a", ACME)
    tell(sqlite, "b", GLOBEX)
    served = serve(sqlite, allow_host=(receiver.host,))
    (tmp_path / "unclear.csv").write_text("Acme,Germany\n")
    page.goto(served.url + "/watchlists")
    page.fill("[name=name]", "suppliers")
    page.fill("[name=names]", "Initech; Acme\nHooli")
    page.select_option("[name=notify_env]", "EVENTWIRE_NOTIFY_TEAM")
    page.set_input_files("[name=file]", tmp_path / "unclear.csv")
    page.click("text=Watch these names")
    assert "several columns" in page.inner_text(".notice") and "Hooli" in page.input_value("[name=names]")
    page.click("text=Watch these names")
    assert page.inner_text("#held h2") == "1 incident on these names" and receiver.visits == []
    page.click("text=Send a test")
    assert page.inner_text(".notice") == "JSON: the test was sent."
    page.click("text=Search and filter them")
    page.press("#download summary", "Enter")
    with page.expect_download() as download:
        page.press("text=Excel workbook", "Enter")
    download.value.save_as(tmp_path / "saved.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "saved.xlsx").active.values
    assert [(row[header.index("victim")], row[header.index("number_of_data")]) for row in rows] == [("Acme", 500)]


def test_the_watched_column_has_only_the_names_that_a_row_is_about(serve, sqlite):
    tell(sqlite, "a", ACME.replace("Hackers", "{attacker Orrin}"))
    tell(sqlite, "b", "{attacker Orrin} [Ransom extorted] {victim Globex}.")
    client = serve(sqlite).client
    client.post("/api/v1/watchlists/w/names", content=b"Supplier,Tier\nOrrin,1\nAcme,2\n").raise_for_status()

    def watched(query=""):
        rows = csv.DictReader(client.get(f"/api/v1/exports/incidents?watchlist=w{query}").text.splitlines())
        return {row["subject"]: (row["watched"], row["watched_Tier"]) for row in rows}

    assert watched() == {"Acme": ("Acme", "2"), "Globex": ("", "")}
    assert watched("&type=Ransom") == {"Globex": ("", "")}
    client.post("/api/v1/watchlists", json={"name": "w", "any_role": True})
    assert watched()["Globex"] == ("Orrin", "1")
