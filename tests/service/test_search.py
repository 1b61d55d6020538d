"""Searching the articles' full text."""

import json

from eventwire.schemas.queries import RecordFilter
from eventwire.service import records
from eventwire.store.documents import search
from eventwire.text.queries import parse
from eventwire.text.terms import excerpt, terms
from support.office import LOOT, report

ARTICLES = {
    "ferry": (
        "Kiosks stay shut",
        "The Société Norvane paid a ransom after a data breach of 48,000 files (CVE-2026-1111).",
    ),
    "clinic": (None, "Two hospitals' data was safe, and Tidewell’s companies refused the ransomware gang. No breach."),
    "chinese": (None, "黑客窃取了诺凡公司的客户记录。"),
    "others": (None, "Хакеры похитили данные. قَرَاصِنَة سرقوا. हैकर्स ने चोरी की. แฮกเกอร์ขโมยข้อมูล. Cafe\u0301 ½ ﷺ"),
}
FINDS = {
    "ferry": ["SOCIETE norvane", '"data breach"', "“data breaches", "kiosk", "48000", "cve-2026-1111", "ransom"],
    "clinic": ["hospital company", "Tidewell", "breach -paid", 'breach NOT "data breach"', "Which hospitals refused?"],
    "ferry clinic": ["data breach", "ransom*", "(paid OR refused) AND data", "breach: ^ + \\ \x00", " breached "],
    "chinese": ["诺凡", "客户 黑客"],
    "ferry chinese": ["kiosk or 诺凡", "Which kiosks or 诺凡?"],
    "others": ["ХАКЕРЫ", "قراصنة", "हैकर्स", "ขโมย", "café", "½", "ﷺ"],
    "": ["凡诺", '"breach data"', "cve-2026-111", "-paid", "NEAR(a b)", "*", '"', "' & !", "OR", "words:x"],
}


def found(office, words):
    return " ".join(record.source_id for record in records.all_records(office.store, RecordFilter(words=words)))


def submit(office, articles):
    rows = [{"id": key, "title": title, "text": text} for key, (title, text) in articles.items()]
    office.run("submit", office.write("news.jsonl", "\n".join(map(json.dumps, rows))), "--model", "m")


def test_whatever_is_typed_finds_the_same_in_both_databases(office, monkeypatch):
    submit(office, ARTICLES)
    expected = {words: ids for ids, queries in FINDS.items() for words in queries}
    for rare, common in ((0, 0), (0, 9), (9, 9)):  # each way to plan it
        monkeypatch.setattr(search, "RARE", rare)
        monkeypatch.setattr(search, "COMMON", common)
        assert {words: found(office, words) for words in expected} == expected
        listed = records.headlines(office.store, RecordFilter(words="breach"), 5)
        assert [headline.source_id for headline in listed] == ["clinic", "ferry"]


def test_a_word_is_excluded_wherever_it_stands_and_by_any_dash():
    for typed in ("NOT paid breach", "breach –paid", "—paid breach", "breach −paid"):
        assert parse(typed) == parse("breach -paid")


def test_the_index_follows_revisions_pruning_and_deleting(office, monkeypatch):
    monkeypatch.setattr(search, "BATCH", 2)
    office.profile("thefts", LOOT)
    office.run("extract", office.articles(["Norvane", "Tidewell", "Quillon"], title="Zephyrine"), "--profile", "thefts")
    assert [row["source_id"] for row in office.rows("export", "--search", "quillon zephyrine")] == ["Quillon"]
    revised = office.articles(["Norvane"], title="Obsidian", text=report("Norvane", "marzipan"))
    office.run("extract", revised, "--profile", "thefts")
    assert [found(office, words) for words in ("marzipan obsidian", "zephyrine")] == ["Norvane", "Tidewell Quillon"]

    office.run("delete", "Norvane")
    assert (found(office, "burglars"), office.sql("SELECT count(*) FROM indexed_texts")) == ("Tidewell Quillon", [(2,)])
    office.run("prune", "--older-than", "0")
    if office.store.is_sqlite:
        office.sql("CREATE VIRTUAL TABLE temp.held USING fts5vocab(main, article_search, row)")
    assert office.sql(f"SELECT * FROM {'held' if office.store.is_sqlite else 'article_search'}") == []
    office.run("extract", revised, "--profile", "thefts")
    assert found(office, "marzipan") == "Norvane"


def test_a_text_of_any_size_and_script_can_be_indexed(office):
    wide = "".join(chr(0x20000 + number % 40_000) for number in range(110_000))
    submit(office, {"wide": (None, f"Norvane {wide}"), "ligatures": (None, "ﷺ " * 60_000)})
    assert found(office, "norvane") == "wide"


def test_an_excerpt_shows_the_passage_with_most_of_the_words():
    text = f"A ransom. {'Nothing here. ' * 40}The hospitals\npaid  two Ransoms. {'Nothing more. ' * 40}"
    shown = excerpt(text, parse('"hospital paid" ransom -nothing'))
    assert [piece for piece, is_match in shown.pieces() if is_match] == ["hospitals paid", "Ransoms"]
    assert shown.text.startswith("…") and shown.text.endswith("…") and len(shown.text) < 340


def test_stored_terms_never_change():
    text = "Macy's denied 48,000 breaches of cities’ virus-scanning Données 客户"
    assert " ".join(terms(text)) == "maci deni 48000 breach of citi virus scann donne 客 户"
