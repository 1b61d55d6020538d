"""RSS, Atom, RDF and JSON Feed to entries."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...net.urls import web_link
from ...schemas.document import storable
from ...schemas.errors import InputError
from ...schemas.feed import Entry
from ...text.decoding import decode
from ..compression import GZIP_MAGIC, gunzip
from . import xml
from .entries import FieldContent, make_entry, title_of

MAX_BYTES = 64 * 1024 * 1024
MAX_ENTRIES = 50_000

_CONTENT = ("content:encoded", "content", "yandex:full-text", "full-text", "fulltext", "body", "xhtml:body")
_SUMMARY = ("description", "summary", "dc:description", "media:description", "itunes:summary", "itunes:subtitle")
_PUBLISHED = ("pubdate", "published", "issued", "dc:date", "dc:issued", "dc:created", "created", "date")
_UPDATED = ("updated", "modified", "dc:modified")


class NotAFeed(InputError):
    """The bytes are something else, such as a web page."""


@dataclass(frozen=True)
class ParsedFeed:
    entries: list[Entry]
    title: str | None = None
    home: str | None = None
    ttl: float | None = None
    """Seconds for which the feed asks not to be fetched again."""
    damage: str | None = None
    """What could not be read, when the rest could."""


def parse_feed(data: bytes, where: str, *, base: str | None = None, charset: str | None = None) -> ParsedFeed:
    """`where` names the input in errors; `base` is the address that relative links start from."""
    text = decode(_unpacked(data, where), charset).lstrip()
    if text.startswith("{"):
        return _json_feed(text, where, base)
    kind = xml.root_name(text)
    if kind in ("rss", "feed", "rdf"):
        return _xml_feed(xml.mend(text, where), where, base)
    if kind == "opml":
        raise NotAFeed(where, "this is a list of feeds (OPML); add them with `eventwire feeds import`")
    if not text:
        raise NotAFeed(where, "it is empty, where a feed was expected")
    raise NotAFeed(where, "this is a web page, not a feed" if kind else "this is not RSS, Atom, RDF or JSON Feed")


def _unpacked(data: bytes, where: str) -> bytes:
    if data.startswith(GZIP_MAGIC):
        blocks, data = gunzip(io.BytesIO(data), where), b""
        while len(data) <= MAX_BYTES and (block := next(blocks, b"")):
            data += block
    if len(data) > MAX_BYTES:
        raise InputError(where, f"it is larger than the limit of {MAX_BYTES >> 20} MiB for a feed")
    return data


def _json_feed(text: str, where: str, base: str | None) -> ParsedFeed:
    try:
        feed = json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(where, f"its JSON cannot be read ({error})") from None
    items = feed.get("items")
    if not isinstance(items, list):
        raise NotAFeed(where, "this is JSON, but not a JSON Feed: it has no list of items")
    _check_count(items, where)
    home = web_link(_scalar(feed.get("home_page_url")), base)
    entries = (_json_entry(item, base or home) for item in items if isinstance(item, dict))
    return ParsedFeed([entry for entry in entries if entry], title_of(FieldContent(_scalar(feed.get("title")))), home)


def _json_entry(item: dict[str, Any], base: str | None) -> Entry | None:
    def field(name: str) -> str:
        return _scalar(item.get(name))

    return make_entry(
        guid=field("id"),
        link=web_link(field("url"), base) or web_link(field("external_url"), base) or web_link(field("id")),
        title=FieldContent(field("title")),
        contents=[FieldContent(field("content_html")), FieldContent(field("content_text"), "plain")],
        summaries=[FieldContent(field("summary"))],
        published=[field("date_published")],
        updated=[field("date_modified")],
    )


def _scalar(value: object) -> str:
    """7, 7.0 and "7" are one id."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return storable(str(value)) if type(value) in (str, int, float) else ""


def _xml_feed(mended: str, where: str, base: str | None) -> ParsedFeed:
    root = xml.parse(mended)
    if root is None:
        root, items = xml.salvage(mended)
        if not items and not re.search(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>", mended, re.IGNORECASE):
            raise InputError(where, "the feed is cut off before its first entry")
    else:
        items = [node for node in root.iter() if xml.name_of(node) in ("item", "entry")]
    _check_count(items, where)
    head = _fields(root) if root is not None else {}
    head = _fields(head["channel"][0]) if "channel" in head else head
    home = _link(head, base)
    entries = [entry for item in items if item is not None and (entry := _xml_entry(item, base or home))]
    ttl = "".join(_texts(head, ["ttl"])[:1]).strip()
    damaged = sum(item is None for item in items)
    if damaged and not entries:
        raise InputError(where, "the feed is cut off inside its first entry")
    return ParsedFeed(
        entries,
        title=title_of(next(iter(_written(head, ["title"])), FieldContent(""))),
        home=home,
        ttl=60.0 * int(ttl) if re.fullmatch("[0-9]{1,9}", ttl) else None,
        damage=f"the feed is cut off inside entry {len(items)}; those before it were read" if damaged else None,
    )


def _fields(parent: xml.Element) -> dict[str, list[xml.Element]]:
    fields = defaultdict(list)
    for child in parent:
        name = xml.name_of(child)
        for node in child if name == "media:group" else [child]:
            fields[xml.name_of(node)].append(node)
    return dict(fields)


def _texts(fields: dict[str, list[xml.Element]], names: Iterable[str]) -> list[str]:
    return [text for name in names for node in fields.get(name, []) if (text := xml.markup_of(node)).strip()]


def _written(fields: dict[str, list[xml.Element]], names: Iterable[str]) -> list[FieldContent]:
    found = []
    for node in (node for name in names for node in fields.get(name, [])):
        plain = node.get("type", "").lower() in ("text", "text/plain", "plain") and not len(node)
        if (content := xml.markup_of(node)).strip():
            found.append(FieldContent(content, "plain" if plain else "html", base64=node.get("mode") == "base64"))
    return found


def _xml_entry(item: xml.Element, base: str | None) -> Entry | None:
    fields = _fields(item)
    about = [value for name, value in item.items() if name.endswith("about")]
    guid = next(iter(_texts(fields, ["guid", "id"]) + about), "")
    permalink = all(value.lower() != "false" for node in fields.get("guid", []) for value in node.values())
    for name in _CONTENT:
        fields[name] = [node for node in fields.get(name, []) if _is_text(node.get("type", "text"))]
    return make_entry(
        guid=guid,
        link=_link(fields, base) or (web_link(guid) if permalink else None),
        title=next(iter(_written(fields, ["title", "dc:title", "media:title"])), FieldContent("")),
        contents=_written(fields, _CONTENT),
        summaries=_written(fields, _SUMMARY),
        published=_texts(fields, _PUBLISHED),
        updated=_texts(fields, _UPDATED),
    )


def _is_text(media_type: str) -> bool:
    return "/" not in media_type or media_type.startswith("text/") or media_type.endswith("xml")


def _link(fields: dict[str, list[xml.Element]], base: str | None) -> str | None:
    nodes = [*fields.get("feedburner:origlink", []), *fields.get("link", [])]
    for node in sorted(nodes, key=lambda node: "html" not in node.get("type", "html")):
        if node.get("rel", "alternate") == "alternate":
            start = web_link(node.base, base) if node.base else base
            if link := web_link((node.get("href") or node.text or "").replace("&amp;", "&"), start):
                return link
    return None


def _check_count(items: list[Any], where: str) -> None:
    if len(items) > MAX_ENTRIES:
        raise InputError(where, f"it has {len(items):,} entries and the limit is {MAX_ENTRIES:,}")
