"""XML as publishers write it, to a tree. No DTD ever reaches the parser, so it expands and fetches nothing."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from ...schemas.errors import InputError

MAX_EXPANSION = 1_000_000
"""Characters that a file's own entities may add."""
MAX_TAGS = 1_000_000

Element = Any

_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<((?:[\w.-]{1,30}:)?(?:rss|feed|RDF|opml|html))(?=[\s>/])", re.I | re.S)
_DECLARED = re.compile(r"""<!ENTITY\s+(%\s+)?([\w.:-]+)\s+(?:"([^"]*)"|'([^']*)')?""")
_CDATA = r"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_REFERENCE = re.compile(rf"{_CDATA}|&(?:(#[0-9]{{1,7}}|#[xX][0-9a-fA-F]{{1,6}}|[A-Za-z_][\w.-]{{0,40}});)?", re.S)
_NAMED_REFERENCE = re.compile(rf"{_CDATA}|&(lt|gt|amp|quot|apos);", re.S)
_MAYBE_HALF = re.compile(r"&#(?:0{0,9}5[5-7][0-9]{3}|[xX]0{0,9}[dD][0-9a-fA-F]{3});")
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT_FIELD = re.compile(
    r"(<((?:\w+:)?(?:title|subtitle|description|summary|encoded|full-text)|(?!media:)(?:\w+:)?content)"
    r"(?:\s[^<>]*)?(?<!/)>)"
    rf"((?>{_CDATA}|[^<]+|.)*?)(?:</\2\s*>|(?=</(?:\w+:)?(?:item|entry|channel)\s*>)|\Z)",
    re.I | re.S,
)
_OPEN_CDATA = re.compile(
    r"<([\w:]++)[^<>]*+>\s*+<!\[CDATA\[(?:[^<\]]++|(?!\]\]>|<!\[CDATA\[|</\1>).)*+"
    r"(?=</\1>(?:[^<\]]++|(?!\]\]>|<!\[CDATA\[).)*+(?!\]\]>))"
)
_LESS_THAN = re.compile(rf"{_CDATA}|<|\]\]>", re.S)
_ENTRY_EDGE = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--(?:(?!<!--).)*?-->|<(/?)(?:\w+:)?(?:item|entry)(?=[\s>])", re.I | re.S
)
_PREFIXES = {
    "purl.org/rss/1.0/modules/content": "content",
    "purl.org/dc/elements/1.1": "dc",
    "purl.org/dc/terms": "dc",
    "search.yahoo.com/mrss": "media",
    "rssnamespace.org/feedburner/ext/1.0": "feedburner",
    "www.w3.org/2005/atom": "",
    "purl.org/atom/ns#": "",
    "purl.org/rss/1.0": "",
    "my.netscape.com/rdf/simple/0.9": "",
}


def root_name(text: str) -> str | None:
    """`rss`, `feed`, `rdf`, `opml` or `html`: whichever opens first."""
    root = _root(text)
    return root[1].rpartition(":")[2].lower() if root else None


def mend(text: str, where: str) -> str:
    """The text from its root element on, with every `&` legal and the file's own entities written out."""
    root = _root(text)
    start = root.start() if root else 0
    if text.count("<") > MAX_TAGS:
        raise InputError(where, f"it has more than {MAX_TAGS:,} tags, which is the limit")
    declared = _entities(text[:start], where)
    added = 0

    def reference(match: re.Match[str]) -> str:
        nonlocal added
        name = match[1]
        if name is None:
            return "&amp;" if match[0] == "&" else match[0]
        if name in declared:
            added += len(declared[name])
            if added > MAX_EXPANSION:
                raise InputError(where, f"its XML entities expand past the limit of {MAX_EXPANSION:,} characters")
            return declared[name]
        if name.startswith("#") or f"{name};" in html5:
            return html.escape(html.unescape(match[0]))
        return f"&amp;{name};"

    body = _MAYBE_HALF.sub(lambda match: html.unescape(match[0]), _join_surrogates(text[start:]))
    body = _OPEN_CDATA.sub(r"\g<0>]]>", body)  # left open, it would swallow the entries after it
    return _FORBIDDEN.sub(" ", _REFERENCE.sub(reference, body))


def parse(mended: str) -> Element | None:
    """The tree, or None if the text is still ill-formed."""
    try:
        return etree.fromstring(mended.encode(), _parser(recover=False))
    except etree.LxmlError:
        return None


def salvage(mended: str) -> tuple[Element | None, list[Element | None]]:
    """The root and each entry of an ill-formed feed, parsed apart so that one broken entry cannot swallow the next.

    An entry that was cut off is None: half a story must not pass for the whole.
    """
    spans = list(_entry_spans(mended))
    head = mended[: spans[0][0]] if spans else mended
    opening = head[: head.find(">", 0, 4096) + 1]
    entries = []
    for start, end in spans:
        root = None if end is None else _recover(opening + mended[start:end])
        entries.append(root[0] if root is not None and len(root) else None)
    if spans and re.search(r"</(?:item|entry)\s*>", mended[spans[-1][1] or len(mended) :][8:], re.I):
        entries.append(None)  # something left open has hidden the rest
    return _recover(head), entries


def name_of(element: Element) -> str:
    """The tag in lower case, with the usual prefix for a well-known namespace whatever the file calls it."""
    namespace, _, local = str(element.tag).lower().rpartition("}")
    prefix = _PREFIXES.get(namespace.partition("://")[2].rstrip("/"), element.prefix)
    name = f"{prefix}:{local}" if prefix else local
    if ":" not in name:
        return name
    root = element.getroottree().getroot()
    root_prefix, _, root_name = f"{root.prefix or ''}:{root.tag.rpartition('}')[2]}".lower().lstrip(":").rpartition(":")
    return name.removeprefix(f"{root_prefix}:") if root_name in ("rss", "feed") else name


def markup_of(element: Element) -> str:
    """An element's content as HTML, whether it was escaped or written inline."""
    if not len(element):
        return element.text or ""
    for node in element.iter():
        local = str(node.tag).rpartition("}")[2].rpartition(":")[2]
        node.tag = local if re.fullmatch(r"[A-Za-z][\w.-]*", local, re.ASCII) else "span"  # "<http://" is no tag
    inline = (etree.tostring(child, encoding="unicode", method="html") for child in element)
    return (element.text or "") + "".join(inline)


def _root(text: str) -> re.Match[str] | None:
    return next((match for match in _ROOT.finditer(text) if match[1]), None)


def _entities(prolog: str, where: str) -> dict[str, str]:
    values = {match[2]: match[3] or match[4] or "" for match in _DECLARED.finditer(prolog) if not match[1]}
    if any(name in values for value in values.values() for name in re.findall(r"&([\w.:-]+);", value)):
        raise InputError(where, "its XML entities refer to one another, and such expansion is refused")
    return {name: html.escape(html.unescape(value)) for name, value in values.items()}


def _join_surrogates(text: str) -> str:
    """Some generators write an emoji as two references, one for each half of its UTF-16 form."""

    def joined(match: re.Match[str]) -> str:
        high, low = (int(half[1:], 16) if half[0] in "xX" else int(half) for half in match.groups())
        pair = 0xD800 <= high < 0xDC00 <= low < 0xE000
        return chr(0x10000 + ((high - 0xD800) << 10) + low - 0xDC00) if pair else match[0]

    return re.sub(r"&#(5[56]\d{3}|[xX][dD][89abAB][0-9a-fA-F]{2});&#(5[67]\d{3}|[xX][dD][0-9a-fA-F]{3});", joined, text)


def _entry_spans(text: str) -> Iterator[tuple[int, int | None]]:
    start = None
    for edge in _ENTRY_EDGE.finditer(text):
        if edge[1] is None:
            continue
        if start is not None:
            yield start, edge.start()
        start = None if edge[1] else edge.start()
    if start is not None:
        closed = re.search(r"</(?:\w+:)?(?:channel|rss|feed|RDF)\s*>\s*\Z", text[-200:], re.I)
        yield start, len(text) if closed else None


def _recover(text: str) -> Element | None:
    def as_text(field: re.Match[str]) -> str:
        inner = _LESS_THAN.sub(lambda found: found[0] if len(found[0]) > 3 else html.escape(found[0]), field[3])
        return f"{field[1]}{inner}</{field[2]}>"

    # After its first error, libxml2 2.14 drops named references but keeps numbered ones.
    numbered = _NAMED_REFERENCE.sub(
        lambda found: f"&#{ord(html.unescape(found[0]))};" if found[1] else found[0], _TEXT_FIELD.sub(as_text, text)
    )
    try:
        return etree.fromstring(numbered.encode(), _parser(recover=True))
    except etree.LxmlError:
        return None


def _parser(recover: bool) -> Any:
    return etree.XMLParser(
        recover=recover, resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
