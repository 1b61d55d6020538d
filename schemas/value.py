"""The base of all values, and their digests."""

import hashlib
import json
from collections.abc import Mapping
from copy import deepcopy
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

_set = object.__setattr__


class Value(BaseModel):
    """Immutable data that survives a round trip through JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """pydantic's own takes four times as long, and copies each `cached_property`, which would then be stale."""
        kind, values = type(self), self.__dict__
        if len(values) > len(kind.__pydantic_fields__):
            values = {name: values[name] for name in kind.__pydantic_fields__}
        copy = kind.__new__(kind)
        _set(copy, "__dict__", {**(deepcopy(values) if deep else values), **(update or {})})
        _set(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__.union(update or ()))
        _set(copy, "__pydantic_extra__", None)
        _set(copy, "__pydantic_private__", None)
        return copy


def digest(*parts: object) -> str:
    """A stable 96-bit id for JSON-able parts. Stored ids come from this: it must never change."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(encoded.encode()).hexdigest()[:24]
