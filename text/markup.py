"""HTML, or text that may be HTML, to plain text."""

import html
import re
from html.entities import html5
from typing import Any

from .characters import mended
from .rendering import CELLS, DIVIDER, LINES, PARAGRAPHS, UNSEEN, Renderer

_INLINE = (
    "a|abbr|b|bdi|big|button|cite|code|del|em|embed|font|html|i|input|ins|kbd|label|link|mark|meta|object|picture|q|s|"
    "small|source|span|strike|strong|sub|sup|tbody|tfoot|thead|time|title|tt|u|wbr"
)
_NAMES = "|".join([*sorted(PARAGRAPHS | LINES | CELLS | UNSEEN | {"img"}), _INLINE])
# What proves a text to be markup. "a <b and c> d" and "a <script> tag" do not.
_TAG = re.compile(
    rf"</[a-z][\w:-]*\s*>|<(?:p|br|hr|li|div|html|body)\s*/?>|<(?:{_NAMES})\s+[\w:-]+\s*=[^<>]*+>|<!--|<!doctype\s",
    re.I,
)
_ESCAPED_TAG = re.compile(rf"&(?:amp;)?(?:lt|#0*60|#x0*3c);/?(?:{_NAMES})\b", re.I)
_LITERAL_CLOSE = re.compile(r"</[a-z][\w:-]*\s*>|<br\s*/?>|<img\s+[\w-]+=", re.I)
_ENTITY = re.compile(r"&(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_CDATA = re.compile(r"<!\[CDATA\[|\]\]>")
_FALSE_TAG = re.compile(r"<(?=[A-Za-z][^<>=]*+(?:<|$)|[\w.+-]++@|https?:)")  # "a <b", "<desk@example.org>"
_CROWDED_TAG = re.compile(r"""(<[A-Za-z]\w*+)(?:[\s/]*+[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?+){1000,}+""")
_OPENING = re.compile(r"<([A-Za-z][\w:-]*+)((?:\s[^<>]*+)?)(?<!/)>")
_CLOSING = re.compile(r"</([A-Za-z][\w:-]*+)\s*>")
_NEEDS_NO_CLOSING = re.compile("p|br|hr|li|dd|dt|tr|td|th|wbr", re.I)
_KNOWN = re.compile(_NAMES, re.I)
_NAMES_A_FILE = re.compile(r"""(?:src|href)\s*=\s*["']?[^\s"'>]*[/.]""", re.I)


def html_to_text(markup: str) -> str:
    """The words that a reader would see, with a blank line between paragraphs. Plain text keeps its `<` and `&`."""
    return _tidied(_without_markup(markup))


def plain_to_text(text: str) -> str:
    """Text that its publisher calls plain. A tag in it is one that it speaks of, unless tags enclose all of it."""
    if _TAG.match(text.lstrip()) and text.rstrip().endswith(">"):
        return html_to_text(text)
    return _tidied(_unescape(text))


def one_line(text: str) -> str:
    """Lines joined by spaces, except where that would make one number of two."""
    return " ".join(re.sub(r"(?<=\d)\n+(?=\d)", DIVIDER, text).split())


def _without_markup(markup: str) -> str:
    """Undo each layer of escaping, and render the tags if there are any."""
    text = _CDATA.sub("", markup) if "<![CDATA[" in markup else markup
    for _ in range(2):
        if _ESCAPED_TAG.search(text) and not _TAG.search(text):
            unescaped = _unescape(text)
            # One lone "&lt;script&gt;" is an article about the tag, not markup.
            if _LITERAL_CLOSE.search(_unescape(unescaped)) or _TAG.match(_unescape(unescaped).lstrip()):
                text = unescaped
    text = _escape_mentioned_tags(text)
    if not _TAG.search(text):
        return _unescape(_unescape(text))
    text = _render(text)
    if _LITERAL_CLOSE.search(text) and text.lstrip().startswith("<") and not re.search("<(pre|code)", markup, re.I):
        text = _render(text)
    return _unescape(text)


def without_crowded_tags(markup: str) -> str:
    """Strip the attributes of a tag that has a thousand: libxml2 compares each with all the others."""
    return _CROWDED_TAG.sub(r"\1", markup)


def _escape_mentioned_tags(markup: str) -> str:
    """In "fixes an <iframe src=x> flaw", the tag is a word of the sentence. Parsed, it would swallow the rest."""
    closed = {name.lower() for name in _CLOSING.findall(markup)}

    def escaped_if_mentioned(tag: re.Match[str]) -> str:
        name, attributes = tag.groups()
        if name.lower() in closed or _NEEDS_NO_CLOSING.fullmatch(name):
            return tag[0]
        before, after = markup[max(0, tag.start() - 2) : tag.start()], markup[tag.end() : tag.end() + 2]
        if not _KNOWN.fullmatch(name) and not attributes:
            mentioned = not before.endswith(">")  # "List<String>", "/home/<user>/"
        elif name.lower() in ("img", "a", "source") and _NAMES_A_FILE.search(attributes):
            mentioned = False
        else:
            mentioned = bool(re.match(r" \w|[,.;:)'\"”’]|$", after)) and not before.endswith((">", "> "))
        return f"&lt;{tag[0][1:]}" if mentioned else tag[0]

    return _OPENING.sub(escaped_if_mentioned, markup)


def _unescape(text: str) -> str:
    """Only whole entities: `html.unescape` would also turn "?a=1&copy=2" into "?a=1©=2"."""
    return _ENTITY.sub(lambda m: html.unescape(m[0]) if m[1][0] == "#" or f"{m[1]};" in html5 else m[0], text)


def _render(markup: str) -> str:
    from lxml import etree

    markup = without_crowded_tags(_FALSE_TAG.sub("&lt;", markup.replace("\x00", "\u200b")))
    renderer: Any = Renderer(hide_blocks=True)
    parser = etree.HTMLParser(target=renderer, encoding="utf-8", no_network=True, huge_tree=True)
    parser.feed(f"<html><body>{markup}".encode(errors="ignore"))
    lines: Any = parser.close()
    return "".join(("\n\n" if line.opens_paragraph else "\n") + line.text for line in lines)


def _tidied(text: str) -> str:
    # Not `splitlines`: U+0085 is the second half of a broken "Å" more often than a line's end.
    lines = map(mended, re.split("\r\n|[\n\r\u2028\u2029]", text))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
