"""An input's format, by its content first and its extension second."""

import re
from typing import Literal

from ...text.decoding import decode
from ..compression import GZIP_MAGIC
from .delimited import looks_delimited
from .json_rows import NOT_ROWS, parse
from .limits import Unreadable
from .mail import is_mail, is_mailbox
from .stream import Stream
from .tables import HEADER_ROWS

Format = Literal[
    "gzip", "pdf", "workbook", "email", "mailbox", "json lines", "json", "feed", "html", "delimited", "text"
]

HEAD_BYTES = 64 * 1024
_FIRST_ROW_BYTES = 8 * 1024 * 1024
_LEADING = b"\xef\xbb\xbf\x1e \t\r\n"

_SIGNATURES: dict[bytes, Format] = {GZIP_MAGIC: "gzip", b"PK\x03\x04": "workbook", b"PK\x05\x06": "workbook"}
_REFUSED = {
    rb"\{\\rtf": "an RTF file cannot be read; save it as plain text",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP": "an image has no text; run it through OCR",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|.{257}ustar\0": "this is an archive; unpack it first",
    rb"PAR1\x15|ARROW1": "a Parquet or Arrow file cannot be read; save it as JSON Lines or CSV",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_SAVE_AS = {".xls": "xlsx or CSV", ".msg": ".eml", ".doc": "PDF or text", ".ppt": "PDF"}
_JSON_LINES = {".jsonl", ".ndjson", ".jl", ".ldjson"}
_DELIMITED = {".csv", ".tsv", ".tab", ".psv"}
_MARKDOWN = {".md", ".markdown"}

_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1c\x1d\x1f]")
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')
_JSON_START = re.compile(
    r'\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|\[\s*(?:\{\s*["}]|"(?:[^"\\\n]|\\.)*+"\s*(?:,\s*"|\]\s*$)|\]\s*$)'
)
_ROOT = re.compile(
    r"(?:\s++|<\?[^>]*+>|<!--.*?-->|<!doctype (?!html)[^>\[]*+(?:\[.*?\]\s*)?>)*+<(?:\w+:)?([\w!]+)", re.I | re.S
)
_FEED_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|rdf)[\s>]", re.I)
_TAG = re.compile(r"<(?:html|body|p|div|br|h1|article|table)\b[^<>]*>", re.I)


def format_of(stream: Stream, suffix: str, text_field: str | None, *, live: bool = False) -> Format:
    """Consumes nothing, and waits for no more than the first sound row of JSON Lines or of a `live` table."""
    if _begins_with_row(stream):
        return "json lines"
    if live and _begins_with_table(stream, suffix, text_field):
        return "delimited"
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    if not head.strip(_LEADING):
        return "text"
    for signature, found in _SIGNATURES.items():
        if head.startswith(signature):
            return found
    if re.match(rb"(?:\xef\xbb\xbf)?\s*%PDF-", head) or (suffix == ".pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if head.startswith(_OLD_OFFICE):
        formats = _SAVE_AS.get(suffix[:4], "xlsx, CSV, PDF or text")
        raise Unreadable(f"an old or locked Office file cannot be read; save it as {formats}")
    for pattern, cause in _REFUSED.items():
        if re.match(pattern, head, re.S):
            raise Unreadable(cause)
    if is_mail(head, suffix):
        return "mailbox" if is_mailbox(head) else "email"
    text = decode(head)
    if len(_CONTROL.findall(text.rstrip("\0"))) > max(2, len(text) // 50):
        raise Unreadable("this is a binary file of no known format; save it as text, CSV or JSON Lines")
    return _text_format(re.sub("\r\n?", "\n", text).lstrip("\ufeff\x1e \t\n"), suffix, text_field)


def _begins_with_row(stream: Stream) -> bool:
    while stream.peek_more():
        head = stream.head.lstrip(_LEADING)
        *lines, _ = head.split(b"\n", 5)
        if (head and not head.startswith(b"{")) or len(stream.head) > _FIRST_ROW_BYTES:
            break
        if lines and (lines[0].rstrip().endswith((b"{", b"[")) or _JSON_FEED.search(lines[0].decode(errors="replace"))):
            break
        if any(_is_object(line.decode(errors="replace")) for line in lines):
            return True
        if len(lines) == 5:
            break
    return False


def _begins_with_table(stream: Stream, suffix: str, text_field: str | None) -> bool:
    while len(stream.head) < HEAD_BYTES and stream.head.count(b"\n") <= HEADER_ROWS:
        whole_lines = decode(stream.head).replace("\r\n", "\n").rpartition("\n")[0]
        is_text = "\n" in whole_lines and not _CONTROL.search(whole_lines) and not is_mail(stream.head, suffix)
        if is_text and _text_format(whole_lines.lstrip(), suffix, text_field) == "delimited":
            return True
        if not stream.peek_more():
            break
    return False


def _text_format(text: str, suffix: str, text_field: str | None) -> Format:
    if text.startswith("{") and _JSON_FEED.search(text):
        return "feed"
    lines = [line for line in text.split("\n", 50)[:50] if line.strip() and not line.startswith(NOT_ROWS)]
    first = lines[0].strip() if lines else ""
    starts_json = bool(_JSON_START.match(text))
    is_named_json = suffix == ".json" or suffix in _JSON_LINES
    if text.startswith("{") or is_named_json:
        # A first row may be faulty. In JSON that is spread over lines, inner objects are indented or end in commas.
        if _is_object(first):
            return "json lines"
        is_list = first.startswith("[") and (suffix not in _JSON_LINES or first.endswith(","))
        is_spread = is_list or first in ("{", "[") or (first.startswith("{") and first.endswith(("[", "{")))
        if not is_spread and any(map(_is_object, lines[1:6])):
            return "json lines"
        if not is_spread and suffix in _JSON_LINES and all(line.startswith("{") for line in lines[:2]):
            return "json lines"
    if (starts_json and suffix not in _MARKDOWN) or (is_named_json and first.startswith(("{", "["))):
        return "json"

    root = found[1].lower() if (found := _ROOT.match(text)) else ""
    if root in ("rss", "feed", "rdf") or (
        suffix in (".xml", ".rss", ".atom", ".rdf") and _FEED_ROOT.search(text[:2000])
    ):
        return "feed"
    if root in ("html", "!doctype", "head", "body") or (suffix in (".html", ".htm", ".xhtml") and "<" in text):
        return "html"
    if root == "opml":
        raise Unreadable("this is a list of feeds; add them with `eventwire feeds import`")
    if root and (text.startswith("<?xml") or suffix == ".xml"):
        raise Unreadable(f"this XML (<{root}>) is not a feed or a web page; convert it to JSON Lines or CSV")
    if root and suffix not in _MARKDOWN and _TAG.search(text):
        return "html"
    if suffix in _DELIMITED or (suffix not in _MARKDOWN and looks_delimited(text, text_field)):
        return "delimited"
    return "json lines" if is_named_json else "text"


def _is_object(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(parse(line), dict)
    except ValueError:
        return False
