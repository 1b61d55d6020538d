"""Where `rerun`, `cancel`, `prune` and `delete` meet feeds and alerts, nothing is lost and nothing comes twice."""

import json
import subprocess
import sys
from itertools import product

import pytest

from eventwire.resolving import placement, resolution
from support.wire import CREDIT, MORE, breach, own_word

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

RERUN = ("rerun", "--profile", "desk", "--yes")
SECOND_WINDOW = "quayside"
DIE_IN_REBUILD = """
import os, sys
from eventwire.resolving.rebuilding import rebuild
from eventwire.store.database import Store
rebuild(Store(sys.argv[1]), lambda done, total: os._exit(9))
"""


def hook(wire):
    wire.run("webhooks", "add", wire.site.url + "/hook", "--also", "withdrawal")


def articles(wire, *texts):
    return wire.write(
        "news.jsonl", "".join(json.dumps({"id": at, "text": text}) + "\n" for at, text in enumerate(texts))
    )


def dismiss(wire):
    wire.run("review", "dismiss", wire.incidents()[0].id)


@pytest.mark.parametrize("first", ["failed", "partial", "cancelled"])
@sqlite_only
def test_a_first_whole_reading_is_news_even_by_rerun(wire, first):
    hook(wire)
    wire.refusing = "" if first == "failed" else "Hackers"
    wire.publish("a", breach())
    wire.run("cancel", "--all") if first == "cancelled" else wire.work()
    assert wire.statuses() == [first]
    wire.refusing = None
    for _ in range(2):
        wire.change_model()
        wire.run(*RERUN)
        assert (wire.alerted(), wire.hooked()) == (["Norvane"], ["event"])


@sqlite_only
def test_what_a_partial_reading_sent_is_not_sent_again(wire):
    hook(wire)
    wire.refusing = SECOND_WINDOW
    wire.tell("a", breach())
    wire.refusing = None
    wire.change_model()
    wire.run(*RERUN)
    assert (wire.statuses(), wire.alerted(), wire.hooked()) == (["done"], ["Norvane"], ["event"])


@pytest.mark.parametrize("command", ["rerun", "submit", "cancel"])
def test_a_whole_result_outlasts_a_lesser_one(wire, command):
    hook(wire)
    wire.run("submit", articles(wire, breach()), "--profile", "desk")
    wire.work()
    whole = wire.records()
    wire.refusing = "Hackers"
    wire.change_model()
    if command == "rerun":
        wire.run(*RERUN, code=1)
        assert "the earlier result stays" in wire.said
    else:
        wire.run("submit", "news.jsonl", "--profile", "desk")
        wire.run("cancel", "--all") if command == "cancel" else wire.work()
    assert (wire.records(), wire.listed(), wire.hooked()) == (whole, [("Norvane", 1)], ["event"])

    wire.refusing = None
    wire.run(*RERUN)
    assert wire.records()["0"].snapshot != whole["0"].snapshot
    assert wire.hooked() == ["event"]


@pytest.mark.parametrize("copies_first", [True, False])
@pytest.mark.parametrize("ending", ["fails", "is cancelled"])
def test_a_copy_takes_over_from_an_original_with_no_result(wire, ending, copies_first):
    def bring_copies():
        wire.publish("b", breach() + CREDIT)
        wire.publish("c", breach())

    wire.publish("a", breach())
    if copies_first:
        bring_copies()
    if ending == "fails":
        wire.refusing = ""
        while "failed" not in wire.statuses():
            wire.work(1)
        wire.refusing = None
    else:
        wire.run("cancel", "--all")
        assert ("copy is queued" in wire.said) == copies_first
    if not copies_first:
        bring_copies()
    wire.work()
    assert wire.statuses() == ["duplicate", "done", "duplicate"]
    assert (wire.listed(), wire.alerted()) == ([("Norvane", 3)], ["Norvane"])


@sqlite_only
def test_a_text_that_always_fails_is_tried_once_for_each_copy(wire):
    wire.refusing = ""
    for feed in "abc":
        wire.publish(feed, breach())
    wire.work()
    assert wire.statuses() == ["failed"] * 3


@sqlite_only
def test_an_unread_text_is_read_when_its_correction_fails_and_the_correction_can_be_retried(wire):
    wire.publish("a", breach(count=500))
    wire.publish("b", breach(count=700))
    wire.refusing = ""
    while "failed" not in wire.statuses():
        wire.work(1)
    wire.refusing = None
    wire.work()
    assert (wire.statuses(), wire.alerted()) == (["done", "failed"], ["Norvane"])
    wire.run("retry")
    assert (wire.listed(), wire.alerted()) == ([("Norvane", 2)], ["Norvane"])


@pytest.mark.parametrize("feed", "ab")
def test_a_correction_that_is_read_in_part_withdraws_nothing(wire, feed):
    hook(wire)
    wire.tell("a", breach(count=500))
    wire.refusing = "Hackers"
    wire.tell(feed, breach(count=700))
    assert (wire.listed(), wire.hooked()) == ([("Norvane", 1)], ["event"])


@sqlite_only
def test_a_copy_that_says_otherwise_is_read(wire):
    wire.tell("a", breach())
    wire.tell("b", breach().replace("were encrypted", "were readable"))
    assert wire.statuses() == ["done", "done"]


def test_prune_keeps_decisions_until_it_is_asked_not_to(wire):
    wire.tell("a", breach())
    wire.tell("b", breach())
    dismiss(wire)
    wire.tell("a", breach("Tidewell"), "second")
    wire.run("review", "complete", "a-second")
    wire.let_days_pass(91)
    decided, labels = wire.decisions(), wire.rows("review", "export")
    wire.run("prune", "--older-than", "90")
    assert (wire.decisions(), wire.rows("review", "export")) == (decided, labels)

    for feed in "ba":
        wire.tell(feed, breach() + MORE)
    assert (wire.listed(), wire.alerted()) == ([("Tidewell", 1)], ["Norvane", "Tidewell"])
    wire.run("prune", "--older-than", "0")
    assert "Kept 3 reviewed documents" in wire.said
    wire.run("prune", "--older-than", "0", "--reviewed")
    assert (wire.decisions(), wire.records()) == ([], {})


@pytest.mark.parametrize(
    ("days", "feed", "text"),
    [(91, "a", breach() + MORE), (91, "b", breach() + MORE), (8, "c", breach()), (1, "c", breach(count=700))],
    ids=["revision", "revised copy", "copy", "correction"],
)
@sqlite_only
def test_a_pruned_article_that_returns_is_listed_and_does_not_alert_again(wire, days, feed, text):
    wire.tell("a", breach())
    wire.tell("b", breach())
    wire.let_days_pass(days)
    wire.run("prune", "--older-than", days / 2)
    assert wire.listed() == []
    wire.tell(feed, text)
    assert (wire.listed(), wire.alerted()) == ([("Norvane", 1)], ["Norvane"])


def overtake(wire, text):
    """The first text alerts after this one has taken its place, and this one is not read."""
    wire.publish("a", breach())
    wire.work(1)
    wire.publish("b", text)
    while not wire.alerted():
        wire.work(1)
    assert wire.statuses()[1] in ("queued", "running")


def test_a_correction_does_not_alert_again_when_its_predecessor_is_pruned_first(wire):
    overtake(wire, breach(count=700))
    wire.run("prune", "--older-than", "0")
    wire.work()
    assert (wire.statuses(), wire.alerted()) == (["done"], ["Norvane"])


@sqlite_only
def test_deleting_a_text_names_its_unread_update(wire):
    overtake(wire, breach() + MORE)
    wire.run("delete", "a-first")
    assert f"eventwire delete {wire.records()['b-first'].id}" in wire.said


@sqlite_only
def test_a_new_happening_in_a_pruned_article_alerts(wire):
    wire.tell("a", breach())
    wire.run("prune", "--older-than", "0")
    wire.tell("a", f"{breach()}\n\n{breach('Quillon')}")
    assert wire.alerted() == ["Norvane", "Quillon"]


@pytest.mark.parametrize("resolved", [True, False])
def test_an_original_stays_while_a_copy_is_recent(wire, resolved):
    wire.tell("a", breach())
    wire.let_days_pass(8)
    wire.publish("b", breach())
    wire.work(100 * resolved)
    wire.run("prune", "--older-than", "7")
    wire.tell("c", breach())
    assert (wire.statuses(), wire.listed()) == (["done", "duplicate", "duplicate"], [("Norvane", 3)])


@pytest.mark.parametrize("resolved", [True, False])
def test_old_copies_do_not_follow_their_original_into_another_article(wire, resolved):
    wire.tell("a", breach())
    wire.publish("b", breach())
    wire.work(100 * resolved)
    wire.let_days_pass(31)
    wire.tell("a", breach("Quillon"))
    assert (wire.listed(), wire.alerted()) == ([("Norvane", 1), ("Quillon", 1)], ["Norvane", "Quillon"])


@sqlite_only
def test_an_old_copy_stays_with_a_recent_one_when_their_original_is_rewritten(wire):
    wire.tell("a", breach())
    for feed in "bc":
        wire.tell(feed, breach())
        wire.let_days_pass(20)
    wire.tell("a", breach("Quillon"))
    assert wire.listed() == [("Norvane", 2), ("Quillon", 1)]


@pytest.mark.parametrize("days", [0, 31])
@sqlite_only
def test_a_shortened_copy_with_a_credit_is_deleted_with_its_original(wire, days):
    wire.tell("a", breach("Tidewell") + MORE)
    wire.publish("b", breach("Tidewell") + CREDIT)
    wire.let_days_pass(days)
    wire.run("delete", "a-first")
    wire.work()
    assert (wire.records(), wire.alerted()) == ({}, ["Tidewell"])


def test_an_entry_that_is_rewritten_into_a_deleted_text_does_not_bring_it_back(wire):
    wire.tell("a", breach("Tidewell"))
    wire.run("delete", "a-first")
    wire.tell("b", breach("Norvane"))
    wire.tell("b", breach("Tidewell"))
    assert [record.text for record in wire.records().values()] == [breach("Norvane")]
    assert wire.alerted() == ["Norvane", "Tidewell"]


@sqlite_only
def test_a_copy_of_a_copy_takes_over_from_an_old_pruned_original(wire):
    for feed in "ab":
        wire.tell(feed, breach())
        wire.let_days_pass(20)
    wire.run("prune", "--older-than", "7")
    wire.tell("c", breach())
    assert (wire.listed(), wire.alerted()) == ([("Norvane", 1)], ["Norvane"])


@sqlite_only
def test_pruned_documents_are_known_only_to_the_profile_that_read_them(wire):
    wire.refusing = "Hackers breached Tidewell"
    wire.run("submit", articles(wire, breach(), "Hackers breached Tidewell."), "--profile", "desk")
    wire.work()
    wire.run("prune", "--older-than", "0")
    wire.run("profiles", "add", "other", "--schema", "casie", "--model", "m")
    for profile, count in (("other", 2), ("desk", 1)):
        estimate = wire.run("submit", "news.jsonl", "--profile", profile, "--dry-run")
        wire.run("submit", "news.jsonl", "--profile", profile)
        assert f": {count} document" in estimate and f"Queued {count} document" in wire.said


def test_no_feed_brings_a_deleted_text_back(wire):
    wire.tell("a", breach() + " (Editing by Tarnby Times)")
    wire.run("delete", "a-first")
    wire.let_days_pass(40)
    for feed, text in zip(
        "bcdf",
        (breach(), f"VELMOUTH (Harbour Wire) - {breach()}", breach() + MORE + CREDIT, breach().partition("\n")[0]),
        strict=True,
    ):
        assert str(wire.publish(feed, text)) == "1 deleted"
    assert own_word("Norvane") not in str(wire.dump())
    wire.tell("e", breach().replace("Norvane", "Quillon"))
    assert wire.alerted() == ["Norvane", "Quillon"]


@sqlite_only
def test_deleting_an_original_spares_a_copy_that_became_another_article(wire):
    wire.tell("a", breach())
    wire.tell("b", breach())
    wire.tell("b", breach("Tidewell"))
    wire.run("delete", "a-first")
    assert wire.listed() == [("Tidewell", 1)] and own_word("Norvane") not in str(wire.dump())


@sqlite_only
def test_deleting_a_copy_names_its_original(wire):
    wire.tell("a", breach())
    wire.tell("b", breach())
    wire.run("delete", "b-first")
    assert f"eventwire delete {wire.records()['a-first'].id}" in wire.said


class Killed(BaseException):
    pass


def die_before_the_commit(wire, monkeypatch):
    def dying(*_, **__):
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(resolution, "raise_alerts", dying)
        wire.work()


def roundup(*firms):
    """Each has a window of its own."""
    return "\n\n".join(breach().replace("Norvane", firm) for firm in firms)


@pytest.mark.parametrize("earlier", [[], ["Tidewell"]])
def test_cancelling_a_half_resolved_article_leaves_nothing_of_it(wire, monkeypatch, earlier):
    monkeypatch.setattr(placement, "AT_ONCE", 2)
    for firm in earlier:
        wire.run("submit", articles(wire, breach(firm)), "--profile", "desk")
        wire.work()
    before = wire.listed()
    hook(wire)
    firms = ["Norvane", *map("".join, product(("Bel", "Cor"), ("dun", "fen")))]
    wire.run("submit", articles(wire, roundup(*firms)), "--profile", "desk")
    die_before_the_commit(wire, monkeypatch)
    wire.run("cancel", "--all")
    assert (wire.listed(), wire.alerted()) == (before, earlier)
    assert "event" not in wire.hooked()
    wire.run("rebuild")
    assert wire.listed() == before

    wire.run("submit", "news.jsonl", "--profile", "desk")
    wire.work()
    assert (len(wire.listed()), wire.hooked().count("event"), wire.alerted()) == (5, 5, ["Norvane", *earlier])


@sqlite_only
def test_a_killed_rebuild_leaves_no_file(wire, db_url, tmp_path, monkeypatch):
    wire.tell("a", breach())
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    assert subprocess.run([sys.executable, "-c", DIE_IN_REBUILD, db_url]).returncode == 9
    assert list(temporary.rglob("*")) == []
