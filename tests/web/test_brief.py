import re
from datetime import timedelta

from eventwire.alerts.watchlists import add_watchlist
from eventwire.schemas.watchlist import WatchedName, Watchlist
from support.stories import MONDAY, tell
from support.web import article

BRIEF = "/api/v1/exports/incidents?format=markdown"
FIRMS = ("Orrin", "Velmark", "Tarn", "Ulvane", "Quillon", "Dunfen", "Kelder", "Norvane")


def theft(firm, count):
    return f"Hackers [Databreach stole] {{number_of_data {count}}} files from {{victim {firm}}}."


def test_it_compares_with_the_period_before_and_ranks_by_watchlist_sources_and_size(serve, store):
    for place, firm in enumerate(FIRMS, 1):
        tell(store, firm, theft(firm, 100 * place), published=MONDAY + timedelta(place % 3))
    tell(store, "again", theft("Velmark", 200), published=MONDAY + timedelta(2))
    for days, firm in ((7, "Globex"), (8, "Initech")):
        tell(store, firm, f"A gang [Ransom extorted] {{victim {firm}}}.", published=MONDAY - timedelta(days))
    names = [WatchedName(name=name) for name in ("Orrin Ltd", "Globex")]
    add_watchlist(store, Watchlist(name="suppliers"), names)
    client = serve(store).client

    brief = client.get(f"{BRIEF}&since=2026-03-16&until=2026-03-22").text
    assert brief.startswith(
        "# Incident brief: 16 Mar 2026 to 22 Mar 2026\n\n8 incidents, dated by when they were first"
    )
    assert (
        "| Databreach | 8 | 0 | +8 |\n| Ransom | 0 | 1 | −1 |\n\nThe period before is 9 Mar 2026 to 15 Mar 2026.\n"
        in brief
    )
    assert client.get(f"{BRIEF}&since=2026-3-16&until=22+March+2026").text == brief
    assert client.get("/api/v1/records?since=2026-3-16").status_code == 200
    assert "until: Write a date such as 2026-03-16" in client.get(f"{BRIEF}&until=01/02/2026").text
    assert "**Watched names hit:** Orrin Ltd (databreach).\n" in brief
    assert re.findall(r"## \d\. (\w+)", brief)[:2] == ["Orrin", "Velmark"]
    assert len(re.findall(r"^\| \w+ \| \[Databreach\]", brief, re.M)) == 2
    assert "but the store's news starts on 8 Mar 2026" in client.get(f"{BRIEF}&since=2026-03-09").text
    limited = client.get(f"{BRIEF}&limit=2").text
    assert "2 incidents, the last reported of 10," in limited and "Globex (outside these stories)" in limited
    assert "0 incidents" in client.get(f"{BRIEF}&since=0001-01-01&until=0001-01-02").text


def test_it_puts_the_larger_first_and_quotes_the_article_and_not_its_headline_again(serve, sqlite):
    served = serve(sqlite, working=True)
    headed = article(
        "{victim Acme} [Databreach breached]\n\nIt is 😀 bad. |" + theft("Acme", 500), title="Acme breached"
    )
    served.extract(headed, article(theft("Orrin", 90), published="2026-03-17"))
    quoted = re.findall("> “(.*)”", served.client.get(BRIEF).text)
    assert quoted == ["Hackers stole 500 files from Acme.", "Hackers stole 90 files from Orrin."]


def test_it_names_a_possible_match_of_its_period_with_what_the_list_says_of_it(serve, sqlite):
    add_watchlist(sqlite, Watchlist(name="suppliers"), [WatchedName(name="Norvane", columns={"tier": "1"})])
    add_watchlist(sqlite, Watchlist(name="vendors"), [WatchedName(name="Norvane")])
    served = serve(sqlite, working=True)
    served.extract(article("Norvane is in trouble. |Hackers [Databreach stole] its files."))
    assert "**Watched names hit:** Norvane (possible match · tier: 1)." in served.client.get(BRIEF).text
    for days, shown in (("until=2026-03-16", "Norvane"), ("until=2026-03-15", "none"), ("since=2026-03-17", "none")):
        assert f"hit:** {shown}" in served.client.get(f"{BRIEF}&{days}").text
