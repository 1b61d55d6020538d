"""Putting a document's or a model's words into a prompt so that they stay words."""

import json
import re

from ...text.windows import Range, windows

EARLIER = 700
"""Characters shown of the document's opening, and of what precedes a window: that is where names are given."""
MAX_HEADLINE = 300

_DELIMITER = re.compile(r"<(?=/?(?:text|earlier|headline)>)", re.IGNORECASE)


def fenced(text: str) -> str:
    """A text that cannot close the tag around it. The span matcher ignores the space that this adds."""
    return _DELIMITER.sub("< ", text)


def quoted(text: str) -> str:
    """One line in quotes."""
    return json.dumps(text, ensure_ascii=False)


def headline(title: str | None) -> str:
    return " ".join((title or "")[:MAX_HEADLINE].split())


def earlier_text(document: str, start: int) -> str:
    """What a model needs to know of the text before `start`."""
    if start <= 2 * EARLIER:
        return document[:start].strip()
    opening = next(iter(windows(document, EARLIER, 0, EARLIER + 1)), (0, 0))
    return f"{document[opening[0] : opening[1]].strip()}\n[…]\n{document[start - EARLIER : start].strip()}"


def marked(document: str, place: Range, reach: int = 40) -> str:
    """A span in double brackets, with the words around it."""
    start, end = place
    before, after = document[max(0, start - reach) : start], document[end : end + reach]
    if start > reach and " " in before:
        before = before.split(" ", 1)[1]
    if end + reach < len(document) and " " in after:
        after = after.rsplit(" ", 1)[0]
    return quoted(f"{before}[[{document[start:end]}]]{after}")
