"""Where an input comes from, and how its documents are told apart."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from ...schemas.document import Document, size_error
from ...schemas.errors import InputError
from ...schemas.value import digest

Result = Document | InputError


@dataclass(frozen=True)
class InputFile:
    name: str
    """As the user wrote it, for messages."""
    source: str
    suffixes: tuple[str, ...] = ()
    """The extensions that hint at the format, such as (".csv", ".gz")."""
    url: str | None = None
    charset: str | None = None
    secret: str = ""
    """A digest of what was struck out of `source`, which may be all that tells two addresses apart."""
    piped: bool = False
    """A pipe has the same name every time, whatever is sent through it, and may stay open for ever."""

    @property
    def whole_key(self) -> str | None:
        """The key of a document that is the whole input: fixed, so that an edit is a revision."""
        return None if self.piped else self.secret

    def as_document(self, text: str, **details: Any) -> Result:
        """The input as one document, unless its text is too long."""
        whole = {"source": self.source, "key": self.whole_key, "url": self.url, "text": text}
        return size_error(self.name, text) or Document(**whole | details)

    def error(self, cause: str, place: str | None = None) -> InputError:
        return InputError(f"{self.name}, {place}" if place else self.name, cause)


def with_distinct_keys(results: Iterable[Result], origin: InputFile) -> Iterator[Result]:
    """Give a key of its own to each document that would otherwise replace another by accident."""
    # A nameless SQLite database is a set that spills to disk, so memory does not grow with the input.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE seen (id TEXT PRIMARY KEY, content BLOB) WITHOUT ROWID")
        for result in results:
            if isinstance(result, InputError) or (key := result.key or result.source_id) is None:
                yield result
                continue
            if not origin.piped:
                # This set dies with the process, so Python's own fast hash will do.
                entry = (key, hash(result.text))
                is_new = seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", entry).rowcount
                if is_new or seen.execute("SELECT 1 FROM seen WHERE id = ? AND content = ?", entry).fetchone():
                    yield result
                    continue
                note = "An earlier row has the same id and another text. Both were kept."
                result = result.model_copy(update={"note": f"{result.note} {note}" if result.note else note})
            yield result.model_copy(update={"key": digest(key, result.text)})
