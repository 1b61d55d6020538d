"""Long JSON that no query looks into is stored compressed, in a text column."""

import base64
import zlib

_SHORT = 400
"""Characters. Less than this would not shrink."""


def pack(json: str) -> str:
    return json if len(json) < _SHORT else base64.b64encode(zlib.compress(json.encode(), 3)).decode()


def unpack(stored: str) -> str:
    return stored if stored.startswith(("{", "[")) else zlib.decompress(base64.b64decode(stored)).decode()
