"""A key: the happenings that a set of articles tells of, one to a line. docs/evaluation.md has its form."""

import re
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, field_validator

from ..schemas.errors import ConfigurationError, InputError
from ..schemas.ontology import name_key
from ..text.times import days_of
from .reading import read_rows

_Strings = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


class KeyedHappening(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    types: _Strings
    names: _Strings
    """Every name that may head its row."""
    main: _Strings = []
    recalled: _Strings = []
    """The ids of the articles whose news it is, and of those that tell of it as background."""
    occurred: _Strings = []
    figures: list[float] = []
    id: str | None = None
    """The `happening` of its labelled mentions, where they have one."""

    @field_validator("occurred")
    @classmethod
    def _in_iso_form(cls, dates: list[str]) -> list[str]:
        for date in dates:
            if days_of(date.strip()) is None:
                raise ValueError(f"write {date!r:.40} as 2026-03-13, 2026-03 or 2026")
        return [date.strip() for date in dates]

    def has_type(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.types)

    def is_named(self, subject: str | None, other_words: int = 2) -> bool:
        """Whether a subject's first name is one of these, with at most so many other words."""
        given = _words(re.sub(r" \(.*\)$", "", subject or "").split(", ")[0])
        accepted = [_words(name) for name in self.names]
        others = set(given.split()) - set("".join(accepted).split())
        return (any(name in given for name in accepted) and len(others) <= other_words) or not (accepted or subject)

    def is_dated(self, given: str) -> bool | None:
        """None where the date is only vaguer than the key's."""
        if "W" in given and (week := days_of(given)):
            return any(self.is_dated(str(week[0] + timedelta(day))) for day in range(7))
        if any(given.startswith(time) for time in self.occurred):
            return True
        return None if any(time.startswith(given) for time in self.occurred) else False


def read_key(path: Path) -> list[KeyedHappening]:
    errors: list[InputError] = []
    key = [happening for _, happening in read_rows(path, KeyedHappening, errors)]
    if errors or not key:
        raise ConfigurationError(str(errors[0]) if errors else f"{path}: it is empty")
    return key


def by_article(key: Sequence[KeyedHappening]) -> dict[str, list[KeyedHappening]]:
    found: dict[str, list[KeyedHappening]] = {}
    for happening in key:
        for article in dict.fromkeys(happening.main + happening.recalled):
            found.setdefault(article, []).append(happening)
    return found


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", text.lower()))) + " "
