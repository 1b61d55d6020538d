"""The base of all values, and their digests."""

import hashlib
import json

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Immutable data that survives a round trip through JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def digest(*parts: object) -> str:
    """A stable 96-bit id for JSON-able parts. Stored ids come from this: it must never change."""
    encoded = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(encoded.encode()).hexdigest()[:24]
