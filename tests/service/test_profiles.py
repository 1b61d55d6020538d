import csv
import io
import json
from dataclasses import dataclass

import pytest

import eventwire
from eventwire.profiles import snapshots
from support.fleet import until
from support.office import APOLOGY, FIRMS, LOOT, THEFT, report
from support.site import item, rss
from support.web import Served

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


def test_one_feed_under_two_profiles_is_fetched_once_and_gives_both_sets_of_incidents(office):
    office.profile("thefts", THEFT)
    office.profile("apologies", APOLOGY)
    office.site.pages["/rss"] = rss(*(item(report(firm), guid=firm) for firm in FIRMS[:2]))
    office.run("feeds", "add", office.site.url + "/rss", "--profile", "thefts", "--profile", "apologies")
    office.run("feeds", "poll", "--no-full-text")
    office.work()

    assert office.site.paths().count("/rss") == 1
    assert [found.event_type for found in office.incidents("thefts")] == ["Theft"] * 2
    assert [found.event_type for found in office.incidents("apologies")] == ["Apology"] * 2
    assert sorted(row["profile"] for row in office.rows("export")) == ["apologies"] * 2 + ["thefts"] * 2
    with Served(office.store, office.model) as web:
        for route in ("records", "incidents"):
            listed = web.client.get(f"/api/v1/{route}?profile=thefts").json()["items"]
            assert [row["profile"] for row in listed] == ["thefts"] * 2
        document = office.rows("export")[0]["id"]
        assert web.client.get(f"/api/v1/records/{document}?profile=apologies").json()["profile"] == "apologies"
        for page in ("/", "/articles"):
            assert web.client.get(f"{page}?profile=thefts").text.count("data-row=") == 2
            assert web.client.get(page).text.count("data-row=") == 4
        assert web.client.get("/api/v1/status?profile=thefts").json()["documents"]["done"] == 2
        sent = web.client.post("/api/v1/documents", json={"text": "Nothing.", "profile": "theft"})
        assert sent.status_code == 422 and "apologies, thefts" in sent.text

    office.run("profiles", "remove", "apologies")
    office.run("profiles", "remove", "thefts", code=2)
    assert "only profile of the feed" in office.said
    assert len(office.rows("export", "--profile", "apologies")) == 2


@sqlite_only
def test_profiles_with_one_schema_keep_their_own_incidents(office):
    office.profile("first", THEFT)
    office.run("profiles", "add", "second", "--schema", "first.py", "--model", "other")
    records = office.rows("extract", office.articles(FIRMS[:1]), "--profile", "first", "--profile", "second")
    assert [record["profile"] for record in records] == ["first", "second"]
    assert len({record["events"][0]["incident_id"] for record in records}) == 2
    assert [found.sources for found in office.incidents()] == [1, 1]


@sqlite_only
def test_a_record_names_its_snapshot_and_show_prints_what_that_was(office):
    office.profile("thefts", THEFT)
    office.run("profiles", "add", "thefts", "-k", "2")
    (record,) = office.rows("extract", office.articles(FIRMS[:1]), "--profile", "thefts")
    office.profile("thefts", LOOT)

    shown = json.loads(office.run("profiles", "show", record["snapshot"][:8], "--json"))
    assert (shown["id"], shown["settings"]["hypotheses"], shown["models"]["coding"]) == (record["snapshot"], 2, "m")
    assert "victim" in shown["schema"] and "loot" not in shown["schema"]
    assert f"eventwire {shown['version']}\n" == office.run("--version")
    printed = office.run("profiles", "show", "thefts")
    assert f"1 from snapshot {record['snapshot']}" in printed and "loot" in printed and "hypotheses=2" in printed
    (row,) = csv.DictReader(io.StringIO(office.run("export", "--format", "csv")))
    assert (row["profile"], row["snapshot"]) == ("thefts", record["snapshot"])


@sqlite_only
def test_schemas_that_share_a_name_by_accident_do_not_share_a_profile(office):
    @dataclass
    class Theft:
        """Someone steals."""

        mention: str
        victim: list[str]

    @dataclass
    class Apology:
        """Someone is sorry."""

        mention: str
        speaker: list[str]

    names = [eventwire.extract(report("Norvane"), schema, "m")[0].profile for schema in (Theft, Apology, Theft)]
    assert names == ["custom", "custom-2", "custom"]
    assert sorted(found.event_type for found in office.incidents()) == ["Apology", "Theft"]


@sqlite_only
def test_a_schema_file_keeps_its_profile_when_edited_and_export_finds_it_by_content(office):
    def extract(file, schema):
        return office.rows(
            "extract", office.articles(FIRMS[:1]), "--schema", office.write(file, schema), "--model", "m"
        )[0]

    assert extract("codebook.py", THEFT)["profile"] == extract("codebook.py", LOOT)["profile"] == "codebook"
    assert [found.sources for found in office.incidents()] == [1]
    (record,) = office.rows("export", "--schema", office.write("renamed.py", LOOT))
    assert "loot" in record["events"][0]["arguments"]
    office.run("export", "--schema", office.write("old/codebook.py", THEFT), code=2)
    assert "another version" in office.said
    assert extract("old/codebook.py", THEFT)["profile"] == "codebook-2"


@sqlite_only
def test_an_upgrade_pays_for_nothing_again_but_a_value_that_is_given_counts(office, monkeypatch):
    command = ("extract", office.articles(FIRMS[:1]), "--schema", office.write("thefts.py", THEFT), "--model", "m")
    (before,) = office.rows(*command)
    calls = len(office.model.requests)

    monkeypatch.setattr(snapshots, "_version", lambda: "9.0")
    newer = {name: f"{source}{{# new #}}" for name, source in snapshots.builtin_templates().items()}
    monkeypatch.setattr(snapshots, "builtin_templates", lambda: newer)
    monkeypatch.setitem(snapshots.MethodSettings.__init__.__kwdefaults__, "attempts", 2)
    assert office.rows(*command) == office.rows(*command, "--attempts", "3") == [before]
    assert len(office.model.requests) == calls

    (after,) = office.rows(*command, "--attempts", "2")
    assert json.loads(office.run("profiles", "show", after["snapshot"], "--json"))["settings"]["attempts"] == 2
    assert len(office.model.requests) > calls


@sqlite_only
def test_a_dry_run_counts_what_is_left_and_calls_and_stores_nothing(office):
    office.profile("thefts", THEFT)
    office.run("extract", office.articles(FIRMS[:1]), "--profile", "thefts")
    stored, calls = office.dump(), len(office.model.requests)
    options = (office.articles(FIRMS[:3]), "--profile", "thefts", "--dry-run", "--prompt-price", "1000000")
    (estimate,) = office.rows("extract", *options, "--format", "jsonl")
    assert "2 documents (1 more already done)" in office.run("submit", *options)
    assert (office.dump(), len(office.model.requests)) == (stored, calls)

    office.run("extract", *options[:3])
    spent = office.model.requests[calls:]
    assert (estimate["documents"], estimate["already_done"], estimate["cost"]) == (2, 1, estimate["prompt_tokens"])
    assert 2 <= estimate["calls"] <= len(spent)
    assert 0.2 < estimate["prompt_tokens"] / (sum(len(asked.prompt) for asked in spent) / 4) < 2


@sqlite_only
def test_a_setting_given_at_its_default_counts_as_given(office):
    feed = office.site.url + "/rss"
    office.site.pages["/rss"] = rss(item(report("Norvane"), guid=1))
    office.run("feeds", "add", feed, "--interval", "60", "--schema", "casie")
    office.run("feeds", "add", feed, "--interval", "300", "--schema", "news")
    (listed,) = json.loads(office.run("feeds", "list", "--json"))
    assert (listed["interval"], listed["profiles"]) == (300, ["news"])
    with office.worker(interval=5, model="m", full_text=False):
        until(lambda: office.sql("SELECT last_success FROM feeds")[0][0])
    assert office.sql("SELECT delay FROM feeds")[0][0] > 250


@sqlite_only
def test_the_page_first_offers_the_schema_that_the_server_was_given(office):
    with Served(office.store, office.model) as web:
        assert web.client.get("/feeds").text.split("<option ")[1].startswith('value="schema casie"')


@sqlite_only
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("profiles", "add", "a b"), "cannot name a profile"),
        (("profiles", "add", "a", "--coding-model", "m"), "needs --model too"),
        (("profiles", "show", "nothing"), "no profile or snapshot"),
        (("extract", "-", "--profile", "nothing"), "no profile named 'nothing'"),
        (("extract", "-", "--profile", "a", "--schema", "casie"), "give --profile or --schema"),
        (("export", "--profile", "nothing"), "no profile named"),
        (("cancel",), "say what to cancel"),
        (("rerun",), "takes one --profile"),
    ],
)
def test_wrong_use_is_explained(office, arguments, message):
    office.run(*arguments, code=2)
    assert message in office.said
