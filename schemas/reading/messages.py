"""The parts of a message about a faulty schema."""

import difflib
from collections.abc import Iterable

from ..errors import SchemaError
from .limits import MAX_NAME


def error_at(where: str, cause: str) -> SchemaError:
    return SchemaError(f"{where}: {cause}")


def quoted(text: str) -> str:
    """A piece of the user's file, short and without control characters."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    if nearest := difflib.get_close_matches(word[:MAX_NAME], known, n=1):
        return f"did you mean {nearest[0]!r}?"
    return "use one of " + ", ".join(known)
