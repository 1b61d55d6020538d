"""Finding addresses: a page's feeds, where a page forwards to, and the feeds of an OPML list."""

import html
import re
from collections.abc import Iterator

from ...net.urls import web_link
from ...schemas.errors import InputError
from ...text.decoding import decode
from . import xml

USUAL_PATHS = ("/feed", "/rss.xml", "/feed.xml", "/atom.xml", "/index.xml", "/rss", "/feed.json")

_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)|<(link|base|a|meta|outline)\s((?:=\s*"[^"]{0,2000}"|=\s*'[^']{0,2000}'|[^<>])*+)>?""",
    re.I | re.S,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_FEED_TYPE = re.compile(r"application/(?:rss\+xml|atom\+xml|rdf\+xml|feed\+json)|(?:text|application)/xml")
_FEED_LINK = re.compile(r"(?:/(?:feed|rss|atom)(?:\.xml|\.json|/)?|\.rss|\.atom)$", re.I)
_REFRESH = re.compile(r"""\s*\d(?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.I)
_SCRIPTED = re.compile(r"""\blocation(?:(?:\.href)? ?= ?|\.(?:replace|assign)\( ?)["']([^"'\s]+)["']\s*[);<\n}]""")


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


def forwards_to(page: str, url: str) -> str | None:
    """Where a page sends a browser within seconds, by a `refresh` or by a script that names the address outright."""
    refreshes = (tag.get("content", "") for _, tag in _tags(page) if tag.get("http-equiv", "").lower() == "refresh")
    addresses = [found[1] for content in refreshes if (found := _REFRESH.match(content))]
    addresses += [address.replace("\\/", "/") for address in _SCRIPTED.findall(page) if "\\u" not in address]
    return next((link for address in addresses if (link := web_link(address, url)) and link != url), None)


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
