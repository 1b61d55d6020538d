"""Finding feeds: in a site's page, and in an OPML list."""

import html
import re
from collections.abc import Iterator

from ...net.urls import web_link
from ...schemas.errors import InputError
from ...text.decoding import decode
from . import xml

USUAL_PATHS = ("/feed", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml", "/rss", "/feed.json")

_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(link|base|a|outline)\s((?:=\s*"[^"]{0,2000}"|=\s*'[^']{0,2000}'|[^<>])*+)>?""", re.I | re.S
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_FEED_TYPE = re.compile(r"application/(?:rss\+xml|atom\+xml|rdf\+xml|feed\+json)|(?:text|application)/xml")
_FEED_LINK = re.compile(r"(?:/(?:feed|rss|atom)(?:\.xml|\.json|/)?|\.rss|\.atom)$", re.I)


def feeds_in_page(page: str, url: str) -> list[str]:
    """The feeds that a page announces or links to, likeliest first. Feeds of comments come last."""
    announced: list[str] = []
    comments: list[str] = []
    linked: list[str] = []
    for tag, attributes in _tags(page):
        link = web_link(attributes.get("href", ""), url)
        if link is None:
            continue
        if tag == "base":
            url = link
        elif tag == "a" and _FEED_LINK.search(link):
            linked.append(link)
        elif tag == "link" and _announces(attributes):
            about_comments = re.search("comment|kommentar|comentari", f"{link} {attributes.get('title')}", re.I)
            (comments if about_comments else announced).append(link)
    return list(dict.fromkeys([*announced, *linked, *comments]))


def read_opml(data: bytes, where: str) -> list[str]:
    """Every feed's address, at any depth. Tags are read one by one, since exported lists are often ill-formed."""
    text = decode(data)
    if xml.root_name(text) != "opml":
        raise InputError(where, "this is not an OPML file; export one from your feed reader")
    addresses = [attributes.get("xmlurl", "").strip() for tag, attributes in _tags(text) if tag == "outline"]
    if not any(addresses):
        raise InputError(where, "it lists no feeds: no outline has an xmlUrl")
    return list(dict.fromkeys(filter(None, addresses)))


def _announces(attributes: dict[str, str]) -> bool:
    media_type = attributes.get("type", "").lower()
    is_json_feed = media_type == "application/json" and "feed" in attributes["href"]
    related = {"alternate", "feed"} & set(attributes.get("rel", "").lower().split())
    return bool(related and (_FEED_TYPE.match(media_type) or is_json_feed))


def _tags(markup: str) -> Iterator[tuple[str, dict[str, str]]]:
    for tag in _TAG.finditer(markup):
        if tag[1]:
            pairs = _ATTRIBUTE.findall(tag[2])
            yield tag[1].lower(), {name.lower(): _unescape("".join(values)) for name, *values in pairs}


def _unescape(value: str) -> str:
    # Only whole entities: `html.unescape` would turn "&region=" into "®ion=".
    return re.sub(r"&(?:amp;)*(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});", _entity, value)


def _entity(match: re.Match[str]) -> str:
    return html.unescape(html.unescape(match[0]))
