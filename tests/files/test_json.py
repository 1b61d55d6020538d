import json
import random

import pytest

from eventwire.producers.files import limits, stream

ROWS = [{"id": 1, "text": 'Café "Nord" {fell} \\'}, {"id": "2", "text": "Two\r\nlines ]"}]
LINES = [json.dumps(row, ensure_ascii=False) for row in ROWS]
SAVED = {
    "lines": "\n".join(LINES),
    "windows": ("\r\n\r\n".join(LINES) + "\r\n").encode("utf-16"),
    "legacy": "\n".join(LINES).encode("cp1252"),
    "joined": "".join(f"\ufeff{line}\n" for line in LINES),
    "list": json.dumps(ROWS),
    "indented": json.dumps(ROWS, indent=2),
    "unindented": json.dumps(ROWS, indent=0),
    "list-by-lines": "[\n" + ",\n".join(LINES) + "\n]",
    "last-commas": json.dumps(ROWS, indent=2).replace('"\n', '",\n').replace("}\n", "},\n"),
    "objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "one-line": "".join(LINES) + "\n",
    "reply": json.dumps({"status": "ok", "tags": [{"a": 1}], "articles": ROWS, "total": 2}, indent=1),
    "reply-on-a-line": json.dumps({"response": {"docs": ROWS}}) + "\n",
    "reply-by-lines": '{"articles": [\n' + ",\n".join(LINES) + "\n]}",
    "own-name": json.dumps({"breaches": ROWS}, indent=1),
    "envelopes": json.dumps(
        {"hits": {"hits": [{"_id": r["id"], "_source": {"body": r["text"]}} for r in ROWS]}}, indent=1
    ),
    "columns": json.dumps({key: {str(at): row[key] for at, row in enumerate(ROWS)} for key in ROWS[0]}),
    "split": json.dumps({"columns": ["id", "text"], "data": [list(row.values()) for row in ROWS]}, indent=1),
    "capitals": json.dumps([{"ID": float(row["id"]), "Content": row["text"]} for row in ROWS]),
}


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize("form", SAVED)
def test_every_shape_gives_the_same_documents(read, form, name):
    found = read(name, SAVED[form])
    assert found.errors == []
    assert [(d.source_id, d.text) for d in found.documents] == [(str(row["id"]), row["text"]) for row in ROWS]


BAD = {
    '{"text": "cut': "not valid JSON",
    "{'text': 'python'}": "not valid JSON",
    '{"words": "a"}': "--text-field",
    '{"text": null}': "is empty",
    '{"text": " "}': "is empty",
    '{"text": 5}': "holds 5",
    '{"id": 1, "comments": [{"text": "Nice"}], "author": {"text": "Desk"}}': "--text-field",
    "12": "expected an object",
    '{"a": ' + "[" * 400_000 + "]" * 400_000 + "}": "nested too deeply",
    '{"text": "a", "n": ' + "9" * 5000 + "}": "too many digits",
    '{"text": "' + "a" * 5_000_001 + '"}': "limit is 5,000,000",
}


@pytest.mark.parametrize("at", [0, 1])
@pytest.mark.parametrize("row", BAD, ids=lambda row: row[:20])
def test_a_bad_line_fails_alone(read, row, at):
    found = read("a.jsonl", "\n".join([*LINES[:at], row, *LINES[at:]]))
    assert found.texts == [row["text"] for row in ROWS]
    assert found.error.startswith(f"a.jsonl, line {at + 1}: ") and BAD[row] in found.error


def test_a_bad_item_of_a_list_fails_alone(read):
    found = read("a.json", '[\n {"text": "a"},\n {"text": "b\n },\n {"text": nope},\n "c"\n]')
    assert found.texts == ["a", "c"]
    assert [error.partition(":")[0] for error in found.errors] == ["a.json, line 3, item 2", "a.json, line 5, item 3"]


def test_a_cut_list_keeps_what_came_before(read):
    found = read("a.json", json.dumps(ROWS)[:-9])
    assert len(found.texts) == 1 and "cut short" in found.errors[-1]


@pytest.mark.parametrize(("name", "form"), [("a.jsonl", "{}\n{}\n{}"), ("a.json", "[{},{},{}]")])
def test_a_row_past_the_limit_is_skipped(read, monkeypatch, name, form):
    monkeypatch.setattr(limits, "ROW_CHARACTERS", 300_000)
    found = read(name, form.format(LINES[0], json.dumps({"text": "a " * 500_000}), LINES[1]))
    assert len(found.texts) == 2 and "longer than the limit" in found.error


def test_where_blocks_end_changes_nothing(read, monkeypatch):
    chance = random.Random(3)
    texts = ["x" + "".join(chance.choices('a"\\{}[],: \né語😀/#', k=200)) for _ in range(400)]
    rows = [{"n": [1.5, {"a": None}], "text": text} for text in texts]
    for block in (7, 61):
        monkeypatch.setattr(stream, "BLOCK", block)
        assert read("a.json", json.dumps({"total": 12345, "items": rows}, ensure_ascii=False)).texts == texts
        lines = "\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        assert read("a.jsonl", lines).texts == read("a.jsonl", lines.encode("utf-16")).texts == texts


def test_a_nested_text_can_be_chosen(read):
    assert read("a.json", '[{"content": {"rendered": "a"}}]', text_field="content.rendered").texts == ["a"]


def test_an_encoding_that_shows_only_on_the_last_line(read):
    found = read("a.jsonl", (b'{"text": "' + b"a" * 999 + b'"}\n') * 600 + '{"text": "Zürich"}'.encode("cp1252"))
    assert found.texts[-1] == "Zürich"


def test_an_unreadable_date_is_noted_and_the_row_kept(read):
    (document,) = read("a.jsonl", '{"text": "a\\u0000\\ud800", "published": "March 2026"}').documents
    assert (document.text, document.published) == ("a\ufffd\ufffd", None) and "'March 2026'" in document.note
