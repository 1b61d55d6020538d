"""gzip, for files and feeds alike."""

import gzip
import zlib
from collections.abc import Iterator
from typing import IO

from ..schemas.errors import InputError

GZIP_MAGIC = b"\x1f\x8b"
MAX_EXPANSION = 500
"""Compressed data may grow this many times, once it is past `FREE_BYTES`."""
FREE_BYTES = 32 * 1024 * 1024


def gunzip(file: IO[bytes], where: str) -> Iterator[bytes]:
    """The content, a block at a time. `where` names the input in errors."""
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as content:
            while block := content.read1(256 * 1024):
                if content.tell() > max(FREE_BYTES, file.tell() * MAX_EXPANSION):
                    raise InputError(where, f"the gzip data expands more than {MAX_EXPANSION} times; unpack it first")
                yield block
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        damage = "cut short" if isinstance(error, EOFError) else "damaged"
        raise InputError(where, f"the gzip data is {damage}, and the rest was not read; fetch it again") from error
