import csv
import io
import random
import zipfile
from datetime import datetime

import openpyxl
import pytest

from eventwire.producers import compression
from eventwire.producers.files import limits

TEXTS = ['Café Nord lost 5,000 records; it said "no".', "Two lines:\nthe mayor’s reply."]
ROWS = [
    ["id", "title", "date", "text"],
    ["a1", "Breach", "2026-03-16", TEXTS[0]],
    ["a2", "Reply", "2026-02-01", TEXTS[1]],
]


def table(rows=ROWS, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


SAVED = {
    "plain": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t"),
    "bars": table(delimiter="|"),
    "quoted": table(quoting=csv.QUOTE_ALL),
    "backslashes": table(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "windows": table().replace("\n", "\r\n").encode("cp1252"),
    "doubled-returns": table(lineterminator="\r\r\n"),
    "old-mac": table().replace("\n", "\r"),
    "mark": table().encode("utf-8-sig"),
    "unicode-text": table(delimiter="\t").encode("utf-16"),
    "separator-line": "sep=;\n" + table(delimiter=";"),
    "title": "Article\nExported, by the desk,,\n,,,\n" + table(),
    "empty-rows": table([ROWS[0], [], ROWS[1], ["", "", "", ""], ROWS[2], []]),
    "other-names": table([[" ID ", "Headline", "Published At", "BODY"], *ROWS[1:]]),
    "margin": table([["", *row, ""] for row in ROWS]),
    "joined": table(ROWS[:2]) + "\ufeff" + table(ROWS[::2]),
    "fenced": f"```csv\n{table()}```\n",
    "workbook": workbook(Notes=[["Exported by the desk"]], News=[["Articles"], [], *ROWS]),
}


@pytest.mark.parametrize("name", ["news.csv", "news.xlsx", "news.txt"])
@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_documents(read, form, name):
    found = read(name, SAVED[form])
    assert found.errors == []
    assert [(d.source_id, d.title, d.text) for d in found.documents] == [(r[0], r[1], r[3]) for r in ROWS[1:]]
    assert found.dates == ["2026-03-16T00:00", "2026-02-01T00:00"]


def test_any_cells_survive(read):
    chance = random.Random(2)
    for separator in ",;\t|":
        texts = ["x" + "".join(chance.choices('ab ,;|\t"\n\\é語\x0c\u2028', k=30)) for _ in range(200)]
        assert (
            read("a.csv", table([["text", "id"], *([text, ""] for text in texts)], delimiter=separator)).texts == texts
        )


@pytest.mark.parametrize(
    ("row", "cause"),
    [('2,"Never closed', "quote is not closed"), ("2,Lost 5,000 records", "3 cells"), ("2,", "empty"), ("2", "empty")],
)
@pytest.mark.parametrize("last", ['"Last"', "Last"])
def test_a_bad_row_fails_alone_with_its_line(read, row, cause, last):
    found = read("a.csv", f'id,text\n1,"First\ntext"\n{row}\n3,Third\n4,{last}\n')
    assert found.texts == ["First\ntext", "Third", "Last"]
    assert found.error.startswith("a.csv, line 4: ") and cause in found.error


def test_quotes_in_a_file_that_quotes_nothing(read):
    texts = ['"We were hacked," it said.', 'A 5" disk.', '"Never," it said, "again"']
    assert read("a.tsv", "id\ttext\n" + "".join(f"\t{text}\n" for text in texts)).texts == texts


def test_a_single_column_needs_no_quotes(read):
    assert read("a.csv", 'text\nOne, two\n"Three, four"\n').texts == ["One, two", "Three, four"]


def test_the_text_column_can_be_chosen(read):
    content = "id;kind;Story Text\n1;article;Acme was hit.\n2;article;So was Harlow.\n"
    assert "'id', 'kind', 'Story Text'" in read("a.csv", content).error
    assert "--text-field" in read("a.csv", content).error
    assert read("a.csv", content, text_field="story_text").texts == ["Acme was hit.", "So was Harlow."]
    assert "'nope'" in read("a.csv", table(), text_field="nope").error


@pytest.mark.parametrize("row", ['1,"' + "Long.\n" * 900 + '"', '1,"Never closed'], ids=["long", "open"])
def test_a_row_past_the_limit_fails_alone(read, monkeypatch, row):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 2000)
    found = read("a.csv", f"id,text\n{row}\n" + "2,b\n" * 200)
    assert found.texts == ["b"] * 200 and found.error.startswith("a.csv, line 2: ")


def test_a_long_cell(read):
    assert read("a.csv", table([["id", "text"], ["1", "a, b\n" * 50_000]])).texts == ["a, b\n" * 50_000]


@pytest.mark.parametrize(
    ("last", "settings", "first"),
    [
        ("16/03/2026", {}, "2026-02-01T00:00"),
        ("3/16/2026", {}, "2026-01-02T00:00"),
        ("02/03/2026", {"date_order": "dmy"}, "2026-02-01T00:00"),
        ("02/03/2026", {"date_order": "mdy"}, "2026-01-02T00:00"),
        ("02/03/2026", {}, None),
    ],
)
def test_the_column_or_the_option_settles_the_order_of_dates(read, caplog, last, settings, first):
    found = read("a.csv", "date,text\n" + "".join(f"01/02/2026,t{n}\n" for n in range(50)) + f"{last},z\n", **settings)
    assert found.dates[:50] == [first] * 50 and found.texts[-1] == "z"
    if first is None:
        assert "--date-order" in found.documents[0].note
        assert ["a.csv, line 2" in message for message in caplog.messages] == [True]


def test_a_workbooks_own_types(read):
    rows = [
        ["id", "date", "text"],
        [7.0, datetime(2026, 3, 16, 9), "a_x000D_\nb"],
        [8, 46097.5, "c"],
        [9, None, "#N/A"],
    ]
    found = read("a.xlsx", workbook(One=rows, Two=[["body"], ["d"]]))
    assert [(d.source_id, d.text) for d in found.documents] == [("7", "a\nb"), ("8", "c"), (None, "d")]
    assert found.dates == ["2026-03-16T09:00", "2026-03-16T12:00", None]
    assert found.error.startswith("a.xlsx, sheet 'One', row 4: ")


@pytest.mark.parametrize(
    "second",
    ["text,id\nSecond,b2\n", "text;id\nSecond;b2\n", "\ufeffBody,Link,ID,Headline\nSecond,https://a.example,b2,News\n"],
)
def test_a_second_header_is_followed_and_named(read, caplog, second):
    found = read("a.csv", f"id,text\n1,First\n{second}")
    assert ([(d.source_id, d.text) for d in found.documents], found.errors) == ([("1", "First"), ("b2", "Second")], [])
    assert caplog.messages[0].startswith("a.csv, line 3: a second header")


@pytest.mark.parametrize("row", ['a{}","Title","Text', 'a{}","Title","Text"', '{},Title","Text', '{},"Title,Text'])
def test_unclosed_quotes_cost_no_more_than_their_rows(read, monkeypatch, row):
    lines_read = []
    reader = csv.reader

    def counting(lines, **dialect):
        return reader((lines_read.append(line) or line for line in lines), **dialect)

    monkeypatch.setattr(csv, "reader", counting)
    found = read("a.csv", "id,title,text\n" + "".join(row.format(n) + "\n" for n in range(1000)))
    assert len(found.documents) + len(found.errors) == 1000 and len(lines_read) < 10_000


def test_a_sheet_without_a_text_column_is_named(read, caplog):
    assert read("a.xlsx", workbook(One=ROWS, Two=[["id", "Story"], ["b", "Lost"]])).texts == TEXTS
    assert "sheet 'Two'" in caplog.text and "'Story'" in caplog.text


def sheet(rows, merges=(), links=()):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for area in merges:
        book.active.merge_cells(area)
    for cell, target in dict(links).items():
        book.active[cell].hyperlink = target
    book.save(out)
    return out.getvalue()


def test_a_cells_link_is_the_address(read):
    rows = [
        ["title", "link", "text"],
        ["A", "Open article", "a"],
        ["B", '=HYPERLINK("https://news.example/b?q=""x""", "Open")', "b"],
        ["C", None, "c"],
        ["D", "news.example/long-add…", "d"],
        ["E", "https://news.example/e", "e"],
        ["F", "Read more...", "f"],
        ["G", "Mail", "g"],
    ]
    links = {"B2": "a", "A4": "c", "B5": "d", "B6": "filled-down"}
    links = {cell: f"https://news.example/{path}" for cell, path in links.items()} | {"B8": "mailto:a@news.example"}
    addresses = [d.url and d.url.rpartition("/")[2] for d in read("a.xlsx", sheet(rows, links=links)).documents]
    assert addresses == ["a", 'b?q="x"', "c", "d", "e", None, None]
    assert read("a.csv", "url,text\nOpen article,a\n").documents[0].url is None


def test_merged_cells(read):
    rows = [
        ["Press review"],
        ["Date", "Article", None],
        [None, "Headline", "Text"],
        ["March"],
        ["2026-03-16", "A", "a"],
        [None, "B", "b"],
        [None, "B again"],
        [None, "C", "c"],
    ]
    found = read("a.xlsx", sheet(rows, ["A1:C1", "A2:A3", "B2:C2", "A4:C4", "A5:A7", "C6:C7"]))
    assert (found.texts, found.errors) == (["a", "b", "c"], [])
    assert found.dates == ["2026-03-16T00:00", "2026-03-16T00:00", None]
    assert [document.title for document in found.documents] == ["A", "B", "C"]


def test_other_columns_are_kept_and_change_no_id(read):
    rows = [["", "Outlet", "title", "text", "seen", "reach"], [0, "Orrin Post", "A", "a", datetime(2026, 3, 16), None]]
    (document,) = read("a.xlsx", workbook(One=rows)).documents
    assert document.metadata == {"Outlet": "Orrin Post", "seen": "2026-03-16"}
    assert read("a.xlsx", workbook(One=[["title", "text"], ["A", "a"]])).ids == [document.id]


def test_other_columns_are_bounded(read):
    (document,) = read("a.csv", table([["text", *(f"c{n}" for n in range(80))], ["a", *["x" * 2000] * 80]])).documents
    assert document.metadata == {f"c{n}": "x" * 999 + "…" for n in range(50)}


def test_a_damaged_or_swollen_workbook_is_refused(read, monkeypatch):
    assert "cannot be read as workbook" in read("a.xlsx", workbook(One=ROWS)[:-100]).error
    monkeypatch.setattr(compression, "FREE_BYTES", 1000)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2_000_000)
    assert "expands more than 500 times" in read("a.xlsx", out.getvalue()).error
