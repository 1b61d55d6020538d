import gzip
import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from eventwire.producers import compression
from eventwire.producers.inputs import read_inputs
from eventwire.schemas.errors import ConfigurationError
from eventwire.settings.all import Settings
from support.site import Page, Site, item

STORY = "Intruders copied the records of 5,000 customers from Café Nord on Friday, the company said."
PAGE = f"<!DOCTYPE html><html><head><title>Breach</title></head><body><article><p>{STORY}</p></article></body></html>"
FEED = f"<rss><channel>{item(STORY, guid='g1')}{item('Second story.', guid='g2')}</channel></rss>"
JSON_FEED = (
    f'{{"version": "https://jsonfeed.org/version/1.1", "items": [{{"id": 1, "content_html": "<p>{STORY}</p>"}}]}}\n'
)


@pytest.fixture
def pipe(monkeypatch, read_names):
    def pipe(content):
        data = content.encode() if isinstance(content, str) else content
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return read_names("-")

    return pipe


@pytest.mark.parametrize(
    "text",
    [
        "  Two  spaces, a\xa0gap &amp; <b>tags</b>.\n\n\tIndented.\n",
        "[Update] Acme was hit.",
        '["Urgent"] Acme was hit.',
        "{Draft} Acme was hit.",
        "Text, images and video were stolen.\nOn Friday, the firm said so.\n",
        "Content\nAcme was hit.\nSo was Harlow.\n",
        "<Acme> was hit.",
        'The request was:\n{"text": "hello"}\n',
        "2026",
    ],
)
def test_a_text_stays_as_it_is(read, pipe, text):
    assert read("a.txt", text).texts == pipe(text).texts == [text]
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert read("a.txt", text.replace("\n", "\r\n").encode(encoding)).texts == [text]


def test_markdown_gives_its_title_and_date(read):
    text = '---\ntitle: "Breach: day 2"\ndate: 2026-03-16 \n--- \n# Other\n\nAcme was **hit**.\n'
    found = read("a.md", text)
    assert (found.texts, found.documents[0].title, found.dates) == ([text], "Breach: day 2", ["2026-03-16T00:00"])


@pytest.mark.parametrize("content", [PAGE, FEED, JSON_FEED, f'id,text\n1,"{STORY}"\n', f'{{"text": "{STORY}"}}', STORY])
def test_content_tells_the_format(read, pipe, content):
    for data in (content.encode(), content.encode("utf-16"), content.encode("cp1252"), gzip.compress(content.encode())):
        for found in (read("a.txt", data), read("a.dat.gz", data), pipe(data)):
            assert (found.texts[0], found.errors) == (STORY, [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b" \n", "no text"),
        ("a.csv", b"", "no text"),
        ("a.csv", b"id,text\n", "no documents"),
        ("a.txt", b"a" * 5_000_001, "limit of 5,000,000"),
        ("a.txt", b"\x89PNG\r\n\x1a\n", "OCR"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as xlsx or CSV"),
        ("a.msg", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .eml"),
        ("a.bin", bytes(range(256)) * 4, "binary"),
        ("a.xml", b"<?xml version='1.0'?><opml></opml>", "feeds import"),
        ("a.xml", b"<?xml version='1.0'?><rows><row/></rows>", "<rows>"),
        ("a.gz", gzip.compress(gzip.compress(gzip.compress(b"a")), mtime=0), "compressed more than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_file_and_the_cause(read, name, content, cause):
    found = read(name, content)
    assert found.texts == [] and found.error.startswith(f"{name}: ") and cause in found.error


def test_gzip_members_damage_and_expansion(read, monkeypatch):
    one, two = gzip.compress(b'{"text": "a"}\n'), gzip.compress(b'{"text": "b"}\n')
    assert read("a.gz", one + two + b"\0\0").texts == ["a", "b"]
    for damaged, cause in ((two[:12], "cut short"), (b"rubbish", "damaged")):
        found = read("a.gz", one + damaged)
        assert found.texts == ["a"] and cause in found.error
    monkeypatch.setattr(compression, "FREE_BYTES", 100_000)
    assert "expands more than 500 times" in read("a.gz", gzip.compress(b"a" * 3_000_000)).error


def test_the_encoding_can_be_named(read):
    assert read("a.txt", "Мэр".encode("cp866"), encoding="cp866").texts == ["Мэр"]
    assert read("a.txt", "Мэр", encoding="cp866").texts == ["Мэр"]
    with pytest.raises(ConfigurationError, match="--encoding"):
        read("a.txt", "a", encoding="hex")


def test_a_folder_is_read_in_order_and_a_bad_file_fails_alone(tmp_path, read_names):
    files = {
        "b.txt": "b",
        "a/[1].md": "a",
        "c.pdf": "%PDF-",
        "d.txt": "d",
        ".hidden": "x",
        "~$e.xlsx": "x",
        "f.png": "x",
    }
    (tmp_path / "a").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    found = read_names(tmp_path / "missing.txt", tmp_path)
    assert found.texts == ["a", "b", "d"]
    assert "missing.txt: there is no such file" in found.errors[0] and "c.pdf" in found.errors[1]
    assert read_names(tmp_path / "*.txt", tmp_path / "a" / "[1].md").texts == ["b", "d", "a"]


def test_an_edited_file_is_the_same_document_by_any_path(read, read_names, tmp_path):
    before = read("a.txt", "500 records")
    assert read("a.txt", "5,000 records").ids == read_names(tmp_path / "a.txt").ids == before.ids
    assert before.documents[0].source == str(tmp_path / "a.txt")
    assert read("b.txt", "500 records").ids != before.ids


def test_inserting_a_row_keeps_the_others_ids(read):
    assert read("a.csv", "text\na\nb\n").ids == read("a.csv", "text\nnew\na\nb\n").ids[1:]


def test_a_repeated_id_loses_no_text(read):
    found = read("a.csv", "id,text\n1,a\n1,b\n1,a\n1,b\n")
    assert found.ids[0] != found.ids[1] and found.ids[:2] == found.ids[2:]
    assert [d.source_id for d in found.documents] == ["1"] * 4 and "same id" in found.documents[1].note
    assert read("a.csv", "id,text\n1,corrected\n").ids == found.ids[:1]


@pytest.mark.parametrize("form", ["{}", '{{"id": 1, "text": "{}"}}'])
def test_piped_texts_never_replace_each_other(pipe, form):
    assert pipe(form.format("a")).ids == pipe(form.format("a")).ids != pipe(form.format("b")).ids


def test_a_slow_pipe_yields_each_row_as_it_comes(monkeypatch):
    out, into = os.pipe()
    with open(out) as stdin, ThreadPoolExecutor(1) as pool, open(into, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", stdin)
        results = read_inputs(["-"], Settings())
        writer.write(b'{"bad\n{"text": "a", "date": "01/02/2026"}\n')
        assert "line 1" in str(pool.submit(next, results).result(10))
        assert pool.submit(next, results).result(10).text == "a"
        writer.write('{"text": "é"}\r\n'.encode())
        assert pool.submit(next, results).result(10).text == "é"


def test_a_slow_table_yields_each_row_as_it_comes(monkeypatch):
    out, into = os.pipe()
    with open(out) as stdin, ThreadPoolExecutor(1) as pool, open(into, "wb", buffering=0) as writer:
        monkeypatch.setattr(sys, "stdin", stdin)
        results = read_inputs(["-"], Settings())
        writer.write(b"id;date;text\r\n1;01/02/2026;First\r\n")
        assert pool.submit(next, results).result(10).text == "First"
        writer.write('2;;"Two\r\nlinés"\r\n'.encode())
        assert pool.submit(next, results).result(10).text == "Two\nlinés"


def test_piped_rows_that_have_arrived_settle_the_order_of_dates(pipe):
    assert pipe("date,text\n01/02/2026,a\n16/03/2026,b\n").dates == ["2026-02-01T00:00", "2026-03-16T00:00"]


def test_a_closed_standard_input(monkeypatch, read_names):
    monkeypatch.setattr(sys, "stdin", None)
    assert read_names("-").error.startswith("standard input: it is closed")


def test_an_address_is_read_as_what_it_turns_out_to_be(read_names):
    with Site() as site:
        site.pages = {
            "/story?token=s3cret": Page(PAGE.encode("cp1252"), headers={"Content-Type": "text/html; charset=utf-8"}),
            "/feed": Page(FEED, headers={"Content-Type": "text/html"}),
            "/rows": gzip.compress(b'{"text": "a"}\n{"text": "b"}\n'),
            "/wall": "<html><title>Before you continue</title><p>We use cookies.</p></html>",
        }
        urls = [site.url + path for path in [*site.pages, "/gone"]]
        found = read_names(*urls, allow_host=(site.host,))
        assert found.texts == [STORY, STORY, "Second story.", "a", "b"]
        assert found.documents[0].url == f"{site.url}/story?token=***" and "s3cret" not in str(found.documents)
        assert "consent wall" in found.errors[0] and "404" in found.errors[1]
        site.visits.clear()
        assert "--allow-host" in read_names(urls[0]).error and site.visits == []
