import json

import pytest

from support.office import APOLOGY, FIRMS, LOOT, THEFT, reader

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


def test_a_rerun_replaces_only_its_profiles_results_and_adds_no_source_or_alert(office):
    office.run("webhooks", "add", office.site.url + "/hook")
    office.profile("thefts", THEFT)
    office.profile("apologies", APOLOGY)
    before = office.rows("extract", office.articles(FIRMS[:3]), "--profile", "thefts", "--profile", "apologies")
    incidents, alerts = office.incidents(), len(office.site.visits)
    assert alerts == 6

    office.profile("thefts", LOOT)
    assert office.rows("export") and "loot" not in office.out
    office.run("rerun", "--profile", "thefts")
    after = office.rows("export", "--profile", "thefts")
    assert [(row["id"], row["revision"]) for row in after] == [(row["id"], 1) for row in before[::2]]
    assert all(row["events"][0]["arguments"]["loot"][0]["text"] == "payroll ledgers" for row in after)
    assert office.rows("export", "--profile", "apologies") == before[1::2]
    assert {(found.id, found.sources) for found in office.incidents()} == {(found.id, 1) for found in incidents}
    assert all("loot" in found.facts for found in office.incidents("thefts"))
    assert len(office.site.visits) == alerts

    calls = len(office.model.requests)
    office.run("rerun", "--profile", "thefts")
    assert "Nothing to do: 3 records" in office.said
    assert office.rows("extract", "news.jsonl", "--profile", "thefts") == after
    assert len(office.model.requests) == calls


def test_a_diff_replaces_nothing_and_a_later_rerun_reuses_it(office):
    office.profile("thefts", THEFT)
    records = office.rows("extract", office.articles(FIRMS[:4]), "--profile", "thefts")
    incidents = office.incidents()

    sample = ("rerun", "--profile", "thefts", "--limit", "2", "--diff")
    rows = office.rows(*sample, "--schema", office.write("other.py", APOLOGY))
    assert [(row["gained"][0]["event_type"], row["lost"][0]["event_type"]) for row in rows] == [
        ("Apology", "Theft")
    ] * 2
    office.profile("thefts", LOOT + APOLOGY)
    printed = office.run(*sample, "--format", "pretty")
    assert printed.count("loot: (none) -> payroll ledgers") == printed.count('gained  Apology  "apologised"') == 2
    assert "2 gained, 0 lost, 2 changed, 0 unchanged. Nothing was replaced" in office.said
    assert (office.rows("export"), office.incidents()) == (records, incidents)

    planned = len(office.model.asked("planning"))
    office.run("rerun", "--profile", "thefts")
    assert len(office.model.asked("planning")) == planned + 2
    assert [len(row["events"]) for row in office.rows("export")] == [2] * 4
    assert len(office.incidents()) == 8


@sqlite_only
def test_a_rerun_that_fails_keeps_the_old_result_and_can_be_run_again(office):
    office.profile("thefts", THEFT)
    records = office.rows("extract", office.articles(FIRMS[:1]), "--profile", "thefts")
    office.profile("thefts", LOOT)
    office.model.respond = lambda asked: "No." if asked.text else reader(asked)
    office.run("rerun", "--profile", "thefts", code=1)
    assert office.rows("export") == records and len(office.incidents()) == 1

    office.model.respond = reader
    office.run("rerun", "--profile", "thefts")
    assert "loot" in office.rows("export")[0]["events"][0]["arguments"]


@sqlite_only
def test_a_period_goes_by_publication_and_includes_its_last_day(office):
    office.run("profiles", "add", "thefts", "--schema", office.write("thefts.py", THEFT))
    for day, firm in enumerate(FIRMS[:3], 1):
        file = office.articles([firm], f"{firm}.jsonl", published=f"2026-03-0{day}T18:00:00Z")
        office.run("extract", file, "--profile", "thefts", "--model", "m")
    office.run("profiles", "add", "thefts", "--schema", office.write("thefts.py", LOOT))
    (record,) = office.rows("rerun", "--profile", "thefts", "--since", "2026-03-02", "--until", "2026-03-02")
    assert record["source_id"] == FIRMS[1]
    # The profile names no model, and the one that made its records goes before the local one.
    assert json.loads(office.run("profiles", "show", record["snapshot"], "--json"))["models"]["planning"] == "m"
