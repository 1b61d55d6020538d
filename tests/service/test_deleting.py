import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from eventwire.store import connecting
from eventwire.store.erasing import NEEDS_REWRITING, erase_remains
from support.office import APOLOGY, FIRMS, LOOT, report
from support.site import Page, item, rss

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

WORDS = ("zephyrin", "quokka", "marzipan", "obsidian", "headlinium")


def traces(office):
    return {(table, word) for table, rows in office.dump().items() for word in WORDS if word in rows}


def test_no_row_holds_a_deleted_articles_words_and_no_feed_brings_it_back(office):
    office.profile("thefts", LOOT)
    office.profile("apologies", APOLOGY)
    office.site.pages["/hook"] = Page("down", 503)
    office.run("webhooks", "add", office.site.url + "/hook")

    def publish(text, feeds=("one",)):
        for feed in feeds:
            entries = item(text, "Headlinium", "story"), item(report("Norvane"), "Another", "other")
            office.site.pages[f"/{feed}"] = rss(*entries)
            office.run("feeds", "add", f"{office.site.url}/{feed}", "--profile", "thefts", "--profile", "apologies")
            office.run("feeds", "poll", "--no-full-text")
        office.work()

    publish(report("Zephyrine", "rare quokkas"))
    publish(report("Obsidian", "marzipan"), feeds=("one", "two"))  # the first text's incidents are withdrawn
    row = next(
        row for row in office.rows("export", "--profile", "thefts") if row["title"] == "Headlinium" and row["events"]
    )
    office.run("review", "mark", row["id"], row["events"][0]["id"], "right", "--profile", "thefts")
    assert len(office.rows("export", "--search", "headlinium marzipan")) == 4
    assert {word for _, word in traces(office)} == set(WORDS)

    office.run("delete", row["id"][:8])
    assert "Deleted 1 document and 1 duplicate" in office.said
    assert traces(office) == set()
    if office.store.is_sqlite:
        assert [word for word in WORDS if word.encode() in office.on_disk()] == []
    assert {row["title"] for row in office.rows("export")} == {"Another"}
    assert len(office.incidents()) == 2

    publish(report("Obsidian", "more marzipan"))
    assert traces(office) == set()
    office.run("show", row["id"], code=1)


@pytest.mark.parametrize("mark", [0, NEEDS_REWRITING])
@sqlite_only
def test_copies_that_sqlite_left_behind_earlier_are_erased_too(office, mark):
    office.profile("thefts", LOOT)
    office.run("extract", office.articles(["first"], text=report("Zephyrine")), "--profile", "thefts")
    with closing(sqlite3.connect(office.store.name)) as other:
        other.executescript("PRAGMA secure_delete=OFF; CREATE TABLE copy (words)")
        other.execute("INSERT INTO copy VALUES (?)", ["zephyrine " * 50_000])
        other.executescript(f"DROP TABLE copy; PRAGMA user_version={mark}")
    assert b"zephyrine zephyrine" in office.on_disk()
    office.run("delete", "first")
    assert b"zephyrine" not in office.on_disk()
    assert (office.sql("PRAGMA freelist_count") == [(0,)], office.sql("PRAGMA user_version")) == (bool(mark), [(0,)])


@sqlite_only
def test_remains_in_live_pages_are_erased_while_another_program_writes(office):
    def write():
        with closing(sqlite3.connect(office.store.name, timeout=30, isolation_level=None)) as writer:
            while not done.wait(0.002):
                added.append(writer.execute("INSERT INTO notes VALUES (hex(randomblob(8)), 'kept')").lastrowid)

    with closing(sqlite3.connect(office.store.name, isolation_level=None)) as other, ThreadPoolExecutor() as pool:
        other.executescript("PRAGMA secure_delete=OFF; CREATE TABLE notes (key PRIMARY KEY, words); BEGIN")
        rows = [(str(hash((at, 1))), "kept " * (at % 900) if at % 3 else "zephyrine " * 9) for at in range(3000)]
        other.executemany("INSERT INTO notes VALUES (?, ?)", rows)
        other.executescript("DELETE FROM notes WHERE words LIKE 'z%'")
        assert b"zephyrine" in office.on_disk()
        done, added = threading.Event(), []
        writing = pool.submit(write)
        fault = erase_remains(office.store.name, 30)
        done.set()
        writing.result()
        other.execute("UPDATE notes SET key = key || 'x' WHERE rowid % 2")  # from pages that it had cached
        assert (fault, other.execute("PRAGMA integrity_check").fetchall()) == (None, [("ok",)])
        kept = [words for _, words in rows if words[:1] != "z"] + ["kept"] * len(added)
        assert [words for (words,) in other.execute("SELECT words FROM notes ORDER BY rowid")] == kept
        assert added and b"zephyrine" not in office.on_disk()


@sqlite_only
def test_a_reader_that_keeps_deleted_words_in_the_file_is_reported(office, monkeypatch):
    office.profile("thefts", LOOT)
    office.run("extract", office.articles(["first"], text=report("Zephyrine")), "--profile", "thefts")
    monkeypatch.setattr(connecting, "BUSY_SECONDS", 0.2)
    with closing(sqlite3.connect(office.store.name)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM texts").fetchall()
        office.run("delete", "first", code=1)
    assert "deleted, but the store's file may still hold parts of them: another program is reading" in office.said
    assert traces(office) == set()


def test_an_incident_keeps_what_its_other_sources_say(office):
    office.profile("thefts", LOOT)
    for name, loot in (("first", "rare quokkas"), ("second", "ledgers")):
        office.run(
            "extract", office.articles([name], f"{name}.jsonl", text=report("Norvane", loot)), "--profile", "thefts"
        )
    assert "quokkas" in str(office.incidents())
    office.run("delete", "first")
    assert traces(office) == set()
    assert [(found.sources, found.facts["loot"][0].text) for found in office.incidents()] == [(1, "ledgers")]

    (record,) = office.rows("extract", "first.jsonl", "--profile", "thefts")  # a user who asks for it gets it back
    assert record["status"] == "done" and record["source_id"] == "first"


@sqlite_only
def test_a_backup_of_a_store_in_use_opens_whole(office):
    office.profile("thefts", LOOT)
    expected = office.rows("extract", office.articles(FIRMS[:2]), "--profile", "thefts")
    with office.worker():
        office.run("backup", "copy.db")
    with closing(sqlite3.connect("copy.db")) as copy:
        assert copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert office.rows("export", "--db", "copy.db") == expected
    for arguments, message in (
        ((office.store.name,), "the store itself"),
        (("missing/copy.db",), "No such file"),
        (("other.db", "--db", "absent.db"), "no store at"),
    ):
        office.run("backup", *arguments, code=2)
        assert message in office.said


@pytest.mark.parametrize("db_url", ["postgresql"], indirect=True)
def test_a_backup_of_postgresql_names_the_tool_for_it(office):
    office.run("backup", "copy.db", code=2)
    assert re.search("use `pg_dump", office.said)


@sqlite_only
def test_pruning_removes_the_snapshots_that_nothing_uses(office):
    office.profile("thefts", LOOT)
    office.run("extract", office.articles(FIRMS[:1]), "--profile", "thefts")
    office.run("submit", office.articles(FIRMS[:1], "queued.jsonl"), "--model", "m")
    office.run("prune", "--older-than", "0")
    assert office.sql("SELECT schema_name FROM snapshots") == [("news",)]
