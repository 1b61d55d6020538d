"""A store of each release, through commands, the library and HTTP alone."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import eventwire
from compatibility import RELEASES, newsroom
from compatibility.newsroom import CHOICES, firm_in, rows
from compatibility.observing import (
    answers_of_api,
    answers_of_commands,
    command,
    exported,
    get,
    json_lines,
    process,
    serving,
    until,
)
from eventwire.alerts.watchlists import add_watchlist
from eventwire.schemas.watchlist import WatchedName, Watchlist
from eventwire.service import incidents
from eventwire.store.database import Store
from support.receivers import taken
from support.stories import tell

EXTRACT_WITH_A_CLASS = """
import eventwire
from compatibility.newsroom import RECALL_TEXT, Recall
print(eventwire.extract([RECALL_TEXT], schema=Recall, model="m")[0].model_dump_json())
"""


def shaped_like(old, new):
    """`new` without the keys that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: shaped_like(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [shaped_like(*pair) for pair in zip(old, new, strict=True)]
    return new


def assert_kept(old, new):
    assert shaped_like(old, new) == old


def by_id(items, *keys):
    found = {item["id"]: {key: item[key] for key in keys or item} for item in items}
    assert len(found) == len(items), "an id comes twice"
    return found


def membership(answers):
    """Titles and facts are worked out from the reports, so a later release may put them better."""
    lasting = by_id(answers["incidents"], "event_type", "schema_name", "modality", "sources", "first_reported")
    for incident_id, sources in answers["sources"].items():
        lasting[incident_id]["documents"] = sorted(source["document_id"] for source in sources["items"])
    return lasting


def profiles(answers):
    return [
        (profile["name"], profile["schema_name"], profile["records"]) for profile in answers["profiles list --json"]
    ]


def alerted(answers):
    return [(alert["raised"], alert["names"], alert["incident"]["id"]) for alert in answers["alerts"]]


def firms_alerted(site):
    """Those of the single alerts, and those of the digests."""
    singles, digests = [], []
    for message in taken(site, "/chat"):
        named = [firm for firm in newsroom.WATCHED if firm in message["title"] + message["message"]]
        (digests if "daily" in message["title"] else singles).extend(named)
    return sorted(singles), sorted(digests)


def test_it_opens_whole_with_its_ids(released, redis_url, model):
    old, new = released.answers, answers_of_commands()
    with serving("serve", *CHOICES, "--broker", redis_url) as client:  # with a broker, it does no work itself
        new |= answers_of_api(client)
        found = get(client, "incidents", q="Kelder")["items"]
        for kind, name in (("articles", "export"), ("incidents", "incidents")):
            assert {client.get(f"/{kind}/{item['id']}").status_code for item in old[name]} == {200}

    assert {record["status"] for record in old["export"]} == {"queued", "running", "done", "failed", "duplicate"}
    for name in ("export", "records", "show --json"):
        assert by_id(new[name]).keys() == by_id(old[name]).keys()
        assert_kept(by_id(old[name]), by_id(new[name]))
    assert membership(new) == membership(old)
    assert [incident["id"] for incident in found] == [
        incident["id"] for incident in old["incidents"] if "Kelder" in incident["title"]
    ]
    assert len(old["marks"]) >= 2
    assert_kept(by_id(old["marks"]), by_id(new["marks"]))
    for name, keys in {
        "feeds list --json": ("source", "schema", "interval", "documents"),
        "webhooks list --json": ("secret_env", "modalities", "pending"),
    }.items():
        assert by_id(new[name], *keys) == by_id(old[name], *keys)
    for name in old.keys() & {"watchlists", "review log --json", "review export"}:
        assert_kept(old[name], new[name])
    if released.version != "0.1.0":
        assert profiles(new) == profiles(old)
        assert alerted(new) == alerted(old)
    totals = ("documents", "calls", "prompt_tokens", "completion_tokens", "agents", "backlog")
    assert_kept({name: old["status"][name] for name in totals}, new["status"])
    assert [record["text"] for record in exported("--schema", "custom")] == [newsroom.RECALL_TEXT]
    naming = {record["id"] for record in old["export"] if "Kelder" in record["text"]}
    assert naming and by_id(exported("--search", "kelder")).keys() == naming
    assert model.requests == []


def later_release(folder):
    """A copy of the package, with other built-in prompts and another default."""
    copy = folder / "eventwire"
    shutil.copytree(Path(eventwire.__file__).parent, copy)
    for template in copy.rglob("*.jinja"):
        source = template.read_text(encoding="utf-8")
        template.write_text(source.replace("{% block system %}", "{% block system %}\nTake care.") + "{# new #}")
    changed = 0
    for module in copy.rglob("method.py"):
        source, count = re.subn(r"(window_size: int = option\()[\d_]+", r"\g<1>11_111", module.read_text())
        module.write_text(source)
        changed += count
    assert changed == 1
    return [folder]


@pytest.mark.parametrize(("db_url", "other_defaults"), [("sqlite", True), ("postgresql", False)], indirect=["db_url"])
def test_its_queued_work_finishes_and_nothing_is_paid_for_or_sent_again(released, model, tmp_path, other_defaults):
    old = released.answers
    finished = [record for record in old["records"] if record["status"] not in ("queued", "running")]
    paths = [
        *(later_release(tmp_path / "later") if other_defaults else []),
        Path(__file__).parents[1],
        os.environ["PYTHONPATH"],
    ]
    release = {"PYTHONPATH": os.pathsep.join(map(str, paths))}

    with serving("watch", *released.feeds, *CHOICES, "--interval", "0.2", "--flower-port", "0", **release) as client:
        until(lambda: not get(client, "status")["backlog"])
        until(lambda: min(released.site.paths().count(path) for path in ("/first", "/second")) >= 2)
        piped = rows(*newsroom.PIPED, newsroom.PIPED_AND_KILLED)
        with process("extract", "-", *CHOICES, stdin=piped, **release) as again:
            assert again.wait(90) == 1, "one of them had failed"
        library = [sys.executable, "-c", EXTRACT_WITH_A_CLASS]
        recall = json.loads(subprocess.run(library, env=os.environ | release, capture_output=True, check=True).stdout)
        revised = {"id": "Revisia", "published": "2026-03-16", "text": newsroom.text_about("Revisia", 45)}
        assert client.post("/api/v1/documents", json=revised).json()["new"] is False
        until(lambda: not get(client, "status")["backlog"])
        new = answers_of_api(client)
        unfinished = [record for record in new["records"] if record["id"] not in by_id(finished)]
        owed = {event["id"] for record in unfinished for event in record["events"]}
        until(lambda: owed <= {message["event"]["id"] for message in released.messages()})
        if released.version != "0.1.0":
            until(lambda: all(len(firms) >= 3 for firms in firms_alerted(released.site)))

    assert [feed["last_error"] for feed in json.loads(command("feeds", "list", "--json"))] == [None, None]
    assert by_id(new["records"]).keys() == by_id(old["records"]).keys()
    assert_kept(by_id(finished), by_id(new["records"]))
    assert_kept(by_id(finished)[recall["id"]], recall)
    assert {record["status"] for record in unfinished} == {"done"}
    found = [
        argument["text"]
        for record in unfinished
        for event in record["events"]
        for argument in event["arguments"].get("victim") or event["arguments"].get("company", ())
    ]
    since = [] if released.version == "0.1.0" else [*newsroom.WAITING_FOR, "Quillon"]
    assert sorted(found) == sorted([*newsroom.STOPPED_AT, *newsroom.NOT_STARTED, *since])
    assert membership(old).keys() <= membership(new).keys()

    calls = {firm: [asked.agent for asked in model.requests if firm_in(asked.user) == firm] for firm in newsroom.FIRMS}
    paid_for = [
        *(firm_in(record["text"]) for record in finished),
        "Finchley",
        "Solvay",
        "Endcott",
        "Checkley",
        "Buildon",
    ]
    assert {firm: calls[firm] for firm in (*paid_for, "Quillon") if calls[firm]} == {}
    assert calls["Planwick"] == ["planning", "coding", "verification"]
    assert calls["Codeham"] == ["coding", "verification"]
    if released.version == "0.1.0":  # which always made separate calls
        assert (calls["Queueville"], calls["Halfway"]) == (calls["Planwick"], calls["Codeham"])
    else:
        assert (calls["Draftham"], calls["Halfway"][0]) == (["planning"], "coding")
    assert calls["Mendlow"][0] == "coding"
    assert calls["Verrity"] == ["verification"]
    assert calls["Twicely"] == ["verification"] * 2, "the first of its three replies was kept"
    assert all("Walkout" in asked.prompt for asked in model.asked("retrieval")), "other examples were stored"
    assert [firm_in(asked.user) for asked in model.requests if "house style" in asked.prompt] == ["Ownwords"]

    (unsent,) = old["unsent"]
    messages = by_id(released.messages())
    assert_kept(unsent, messages.pop(unsent["id"]))
    assert sorted(message["event"]["id"] for message in messages.values()) == sorted(owed)

    if released.version != "0.1.0":
        singles, digests = firms_alerted(released.site)
        assert singles == ["Queueville", "Solvay", "Unsentia"]
        assert digests == ["Alertby", "Norvane", "Unsentia"], "the others are for tomorrow's"


def test_a_released_students_folder_gives_the_same_events(tmp_path, monkeypatch):
    folder = RELEASES["0.2.0"]
    shutil.copytree(folder / "encoder", tmp_path / "encoder")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    text = newsroom.STUDENT_TEXTS[0]
    (old,) = (record for record in json.loads((folder / "sqlite.json").read_text())["export"] if record["text"] == text)
    (new,) = eventwire.extract(text, student=folder / "student")
    (old_event,), (new_event,) = old["events"], new.model_dump(mode="json")["events"]
    for part in ("event_type", "trigger", "arguments"):
        assert_kept(old_event[part], new_event[part])


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_its_stories_are_still_known(released):
    released.site.pages["/second"] = newsroom.feed("Kelder", "Norvane")
    command("feeds", "poll", "--model", "m")
    first, copy = (record for record in exported() if record["source_id"] == "Kelder")
    assert (copy["status"], copy["duplicate_of"]) == ("duplicate", first["id"])


def test_after_rebuild_every_old_id_leads_to_an_incident(released, redis_url, model):
    old = released.answers["incidents"]
    assert command("review", "queue", "--json").count('"verdict":null') > 2
    command("rebuild")
    with serving("serve", *CHOICES, "--broker", redis_url) as client:
        led_to = [get(client, f"incidents/{incident['id']}") for incident in old]
        listed = {incident["id"] for incident in get(client, "incidents", all=True)["items"]}
    marked = [event for record in released.answers["marks"] for event in record["events"]]
    wrong = [event["incident_id"] for event in marked if event.get("mark") == "wrong"]
    assert [(new["event_type"], bool(new["sources"])) for new in led_to] == [
        (incident["event_type"], bool(incident["sources"]) and incident["id"] not in wrong) for incident in old
    ]
    if released.version == "0.1.0":
        assert sorted(line.split()[-1] for line in command("review", "log").splitlines()) == ["right", "wrong"]
    else:
        assert [new["sources"] for new in led_to] == [incident["sources"] for incident in old], "joins and splits hold"
        titles = {incident["title"] for incident in json_lines(command("incidents"))}
        assert {"Databreach: Corrigan", "Ransom: Addley", "Recall: Harlow"} <= titles, "corrections hold"
    assert any(incident["entities"] for incident in led_to)
    assert {event["incident_id"] for record in exported() for event in record["events"]} <= listed
    assert model.requests == []


def test_watchlists_and_new_reports_find_its_incidents_with_no_rebuild(released, db_url):
    [kelder] = [found for found in released.answers["incidents"] if found["title"] == "Databreach: Kelder"]
    later = "Criminals [Databreach took] {number_of_data 600} customer files from {victim Kelder Inc.}, it has emerged."
    with Store(db_url) as store:
        assert add_watchlist(store, Watchlist(name="firms"), [WatchedName(name="Kelder")]) == []
        assert tell(store, "later", later) == [kelder["id"]]
        assert incidents.get_incident(store, kelder["id"]).title == kelder["title"]
    assert "Kelder" in command("incidents", "--watchlist", "firms")
