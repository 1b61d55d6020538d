"""The base of all values, and their digests."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Immutable data that survives a round trip through JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """pydantic 2 also copies each `cached_property`, which would then describe the original."""
        copy = super().model_copy(update=update, deep=deep)
        for derived in vars(copy).keys() - type(self).__pydantic_fields__.keys():
            del vars(copy)[derived]
        return copy


def digest(*parts: object) -> str:
    """A stable 96-bit id for JSON-able parts. Stored ids come from this: it must never change."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(encoded.encode()).hexdigest()[:24]
