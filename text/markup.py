"""HTML, or text that may be HTML, to plain text."""

import html
import re
from html.entities import html5

_PARAGRAPHS = {
    "address", "article", "aside", "blockquote", "body", "center", "details", "dl", "fieldset", "figcaption", "figure",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "main", "nav", "ol", "p", "pre", "section",
    "summary", "table", "ul",
}  # fmt: skip
_LINES = {"br", "caption", "dd", "div", "dt", "li", "option", "tr"}
_CELLS = {"td", "th", "img"}
_HIDDEN = {"audio", "canvas", "head", "iframe", "noscript", "script", "select", "style", "svg", "template", "video"}
_INLINE = (
    "a|abbr|b|bdi|big|button|cite|code|del|em|embed|font|html|i|input|ins|kbd|label|link|mark|meta|object|picture|q|s|"
    "small|source|span|strike|strong|sub|sup|tbody|tfoot|thead|time|title|tt|u|wbr"
)
_NAMES = "|".join([*sorted(_PARAGRAPHS | _LINES | _CELLS | _HIDDEN), _INLINE])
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
_SPACES = re.compile(r"[^\S\n]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufeff\ufffe\uffff]")


def html_to_text(markup: str) -> str:
    """The words that a reader would see, with a blank line between paragraphs. Plain text keeps its `<` and `&`."""
    text = _CDATA.sub("", markup) if "<![CDATA[" in markup else markup
    for _ in range(2):
        if _ESCAPED_TAG.search(text) and not _TAG.search(text):
            unescaped = _unescape(text)
            # One lone "&lt;script&gt;" is an article about the tag, not markup.
            if _LITERAL_CLOSE.search(_unescape(unescaped)) or _TAG.match(_unescape(unescaped).lstrip()):
                text = unescaped
    if _TAG.search(text):
        text = _render(text)
        if _LITERAL_CLOSE.search(text) and text.lstrip().startswith("<") and not re.search("<(pre|code)", markup, re.I):
            text = _render(text)
    else:
        text = _unescape(text)
    lines = (_SPACES.sub(" ", line).strip() for line in _CONTROLS.sub("", _unescape(text)).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def without_crowded_tags(markup: str) -> str:
    """Strip the attributes of a tag that has a thousand: libxml2 compares each with all the others."""
    return _CROWDED_TAG.sub(r"\1", markup)


def _unescape(text: str) -> str:
    """Only whole entities: `html.unescape` would also turn "?a=1&copy=2" into "?a=1©=2"."""
    return _ENTITY.sub(lambda m: html.unescape(m[0]) if m[1][0] == "#" or f"{m[1]};" in html5 else m[0], text)


def _render(markup: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=_Page(), encoding="utf-8", no_network=True, huge_tree=True)
    markup = without_crowded_tags(_FALSE_TAG.sub("&lt;", _CONTROLS.sub("", markup)))
    parser.feed(f"<html><body>{markup}".encode())
    return str(parser.close())


class _Page:
    """A parser target: it builds no tree, so nesting costs nothing."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._breaks = self._hidden = self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        if tag == "br":
            self._breaks = min(2, self._breaks + 1)
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        self._hidden += step * (tag in _HIDDEN or tag == "title")
        self._preformatted += step * (tag == "pre")
        self._breaks = max(self._breaks, 2 if tag in _PARAGRAPHS else int(tag in _LINES))
        if tag in _CELLS:
            self._parts.append(" ")

    def data(self, text: str) -> None:
        if self._hidden or (self._breaks and text.isspace()):
            return
        if not self._preformatted:
            # Blog software leaves blank lines between paragraphs that have no tags.
            text = "\n\n".join(part.replace("\n", " ") for part in re.split(r"(?<=\S)\n\n(?=\S)", text))
        self._parts += ["\n" * self._breaks, text]
        self._breaks = 0

    def close(self) -> str:
        return "".join(self._parts)
