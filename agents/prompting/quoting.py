"""Putting a document's or a model's words into a prompt so that they stay words."""

import json
import re

from ...text.windows import Range

_DELIMITER = re.compile(r"<(?=/?(?:text|earlier)>)", re.IGNORECASE)


def fenced(text: str) -> str:
    """A text that cannot close the tag around it. The span matcher ignores the space that this adds."""
    return _DELIMITER.sub("< ", text)


def quoted(text: str) -> str:
    """One line in quotes."""
    return json.dumps(text, ensure_ascii=False)


def marked(document: str, place: Range, reach: int = 40) -> str:
    """A span in double brackets, with the words around it."""
    start, end = place
    before, after = document[max(0, start - reach) : start], document[end : end + reach]
    if start > reach and " " in before:
        before = before.split(" ", 1)[1]
    if end + reach < len(document) and " " in after:
        after = after.rsplit(" ", 1)[0]
    return quoted(f"{before}[[{document[start:end]}]]{after}")
