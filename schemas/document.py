"""A document on its way in."""

import re
from datetime import UTC, datetime

from pydantic import Field, field_validator

from .errors import InputError
from .value import Value, digest

MAX_CHARACTERS = 5_000_000
"""About 1,500 printed pages."""

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which no database holds, one for one so that offsets stay."""
    return _UNSTORABLE.sub("\ufffd", text)


class Document(Value):
    """A text and where it came from."""

    source: str
    """A file's absolute path, a feed's address or an API client's name."""
    source_id: str | None = None
    """The id that the input gave it, if any."""
    key: str | None = None
    """Its identity within the source, where that is not `source_id`. With neither, its content identifies it."""
    text: str
    title: str | None = None
    url: str | None = None
    published: datetime | None = None
    note: str | None = None
    """What a reader should know about the text, such as that it is only a feed's summary."""
    metadata: dict[str, str] = Field(default_factory=dict)
    """The other columns of its row. They are kept for the user, and change neither its id nor its events."""

    @field_validator("source", "source_id", "key", "text", "title", "url", "note", mode="before")
    @classmethod
    def _storable(cls, value: object) -> object:
        return storable(value) if isinstance(value, str) else value

    @field_validator("metadata")
    @classmethod
    def _storable_columns(cls, value: dict[str, str]) -> dict[str, str]:
        return {storable(name): storable(cell) for name, cell in value.items()}

    @field_validator("published")
    @classmethod
    def _aware(cls, value: datetime | None) -> datetime | None:
        # The publisher's own offset is kept: "today" in an article means the publisher's day.
        return value.replace(tzinfo=UTC) if value and value.tzinfo is None else value

    @property
    def id(self) -> str:
        key = self.key if self.key is not None else self.source_id
        if key is not None:
            return digest(self.source, key)
        return digest(self.source, self.text, self.title, self.url, self.published and self.published.isoformat())


def size_error(where: str, text: str) -> InputError | None:
    """The refusal for a text past the limit, or None."""
    if len(text) <= MAX_CHARACTERS:
        return None
    return InputError(where, f"the text has {len(text):,} characters and the limit is {MAX_CHARACTERS:,}; split it")
