"""Inputs that are one document: text, Markdown and web pages."""

import re
from collections.abc import Iterable

from ...schemas.document import MAX_CHARACTERS
from ...text.article import MAX_TAGS, read_article
from ...text.dates import read_date
from .limits import Unreadable, too_long
from .notes import cut_off_note, many_articles_note
from .origin import InputFile, Result

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.{0,10000}?\n)\1[ \t]*\n", re.S)
_FRONT_FIELD = re.compile(r"""^(\w+) ?[:=] *(["']?)([^|>\s].*?)\2[ \t]*$""", re.M)
_HEADING = re.compile(r"\s*#[^\S\n]+([^\n]{1,500})")


def read_text(pieces: Iterable[str], origin: InputFile) -> Result:
    """The text as it is, so that offsets refer to the file. Markdown may give a title and a date as well."""
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > MAX_CHARACTERS:
            raise too_long()
    if not text.strip():
        raise Unreadable("there is no text in it")
    front = _FRONT_MATTER.match(text)
    fields = {name.lower(): value for name, _, value in _FRONT_FIELD.findall(front[2])} if front else {}
    heading = _HEADING.match(text, front.end() if front else 0)
    return origin.as_document(
        text,
        title=fields.get("title") or (heading[1].strip() if heading else None),
        url=origin.url or fields.get("url"),
        published=read_date(fields.get("published") or fields.get("date")),
        note=many_articles_note(text) or cut_off_note(text),
    )


def read_page(html: str, origin: InputFile) -> Result:
    if html.count("<") > MAX_TAGS:
        raise Unreadable(f"the page has more than {MAX_TAGS:,} tags; split it, or save it as text")
    article = read_article(html, origin.url)
    if article is None:
        raise Unreadable("the page has no text; if scripts write it, save it from a browser and give that file")
    if origin.url and article.wall not in (None, "paywall"):  # a teaser is still news
        cause = f"the site sent its {article.wall} instead of the article"
        raise Unreadable(f"{cause}; save the article from a browser and give that file")
    note = article.wall and f"The page looks like a site's {article.wall}, not a whole article."
    return origin.as_document(article.text, title=article.title, published=article.published, note=note)
