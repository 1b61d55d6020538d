"""An entry's fields, in whichever format they came, to its text, link and dates."""

import base64
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Literal

from ...net.urls import unwrapped
from ...schemas.feed import Entry
from ...text.dates import read_date
from ...text.decoding import decode
from ...text.markup import html_to_text, one_line, plain_to_text

TEASER_CHARACTERS = 1000
"""A summary this long, or marked content a third as long, is taken for the article unless it trails off."""

_TITLE_CHARACTERS = 1000
_CLOCK_ERROR = timedelta(minutes=5)
_TRAILS_OFF = re.compile(
    r"(?:\.\.\.|…)[\s\])»›→]*$|(?:read (?:more|on)|continue reading|full (?:story|article)|appeared first on|"
    r"weiterlesen|mehr lesen|lire la suite|leer más|seguir leyendo|leia mais|continua a leggere|lees (?:meer|verder)|"
    r"читать далее|続きを読む|阅读全文)[^\n]{0,120}$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FieldContent:
    """A field's content, and what the feed says that it is. `html` may also be plain text."""

    content: str
    kind: Literal["html", "plain"] = "html"
    base64: bool = False

    def text(self) -> str:
        content = self.content
        if self.base64:
            with suppress(ValueError):  # mislabelled text is read as it is
                content = decode(base64.b64decode("".join(content.split()), validate=True))
        return plain_to_text(content) if self.kind == "plain" else html_to_text(content)


def make_entry(
    *,
    guid: str,
    link: str | None,
    title: FieldContent,
    contents: Sequence[FieldContent],
    summaries: Sequence[FieldContent],
    published: Sequence[str],
    updated: Sequence[str],
) -> Entry | None:
    """None if there is no text, title or link."""
    content = max((field.text() for field in contents), key=len, default="")
    summary = next(filter(None, (field.text() for field in summaries)), "")
    text, headline = max(content, summary, key=len), title_of(title)
    if not (text or headline or link):
        return None
    whole = len(text) >= TEASER_CHARACTERS or len(content) >= TEASER_CHARACTERS / 3 or len(content) > len(summary) > 0
    changed = _date(updated)
    return Entry(
        text=text,
        guid=guid.strip() or None,
        link=link and unwrapped(link),
        title=headline,
        published=_date(published) or changed,
        updated=changed,
        teaser=not whole or bool(_TRAILS_OFF.search(text[-200:])),
    )


def title_of(title: FieldContent) -> str | None:
    return one_line(title.text())[:_TITLE_CHARACTERS] or None


def believed(date: datetime | None) -> datetime | None:
    """A date in the future is unknown."""
    return date if date and date <= datetime.now(UTC) + _CLOCK_ERROR else None


def _date(spellings: Sequence[str]) -> datetime | None:
    return next((date for text in spellings if (date := believed(read_date(text.strip())))), None)
