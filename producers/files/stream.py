"""An input's bytes, text and lines, a piece at a time and as soon as they arrive."""

import codecs
import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Self

from ...schemas.errors import InputError
from ...text.decoding import encoding_of
from . import limits
from .limits import too_large
from .origin import InputFile

_log = logging.getLogger(__name__)

BLOCK = 256 * 1024


class Stream:
    """Bytes that can be looked at before they are read, once."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = iter(blocks)
        self._failure: InputError | None = None
        self._position = 0
        self.head = b""

    def peek_more(self) -> bool:
        """Add the next block to `head`. False at the end."""
        try:
            block = next(self._blocks, b"")
        except InputError as failure:
            if not self.head:
                raise
            self._failure, block = failure, b""  # what came before the damage is still read
        self.head += block
        return bool(block)

    def peek(self, size: int) -> bytes:
        while len(self.head) < size and self.peek_more():
            pass
        return self.head

    def read(self, size: int) -> bytes:
        data, self.head = self.peek(min(size, 2))[:size], self.head[size:]
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position

    def __iter__(self) -> Iterator[bytes]:
        head, self.head = self.head, b""
        yield head
        yield from self._blocks
        if self._failure:
            raise self._failure

    def read_all(self, what: str, limit: int) -> bytes:
        buffer = io.BytesIO()
        self._copy(buffer, what, limit)
        return buffer.getvalue()

    @contextmanager
    def on_disk(self, what: str, limit: int) -> Iterator[IO[bytes]]:
        """A copy for the formats that are read from their end."""
        with TemporaryFile() as file:
            self._copy(file, what, limit)
            file.seek(0)
            yield file

    def _copy(self, file: IO[bytes], what: str, limit: int) -> None:
        for block in self:
            if file.tell() + len(block) > limit:
                raise too_large(what, limit)
            file.write(block)


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    read = getattr(file, "read1", file.read)  # read1 returns what a pipe has without waiting for more
    return iter(lambda: read(BLOCK), b"")


def text_of(stream: Stream, origin: InputFile, encoding: str | None) -> Iterator[str]:
    """Decoded pieces in which every line ends with a line feed."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in _decoded(iter(stream), origin, encoding):
        if text := newlines.decode(piece.replace("\r\r\n", "\n")):
            yield text
    if text := newlines.decode("", final=True):
        yield text


def _decoded(blocks: Iterator[bytes], origin: InputFile, encoding: str | None) -> Iterator[str]:
    """The first block that is more than ASCII settles the encoding."""
    for block in blocks:
        if not block.isascii() and not block.endswith((b"\n", b"\n\0")):
            block += next(blocks, b"")  # it may have ended inside its only other character
        found = encoding_of(block, origin.charset, encoding=encoding)
        if found == "ascii":
            yield block.decode()
            continue
        if not encoding and not found.startswith("utf"):
            _log.warning("%s", origin.error(f"it is not UTF-8 and is read as {found}; --encoding names another"))
        yield from codecs.iterdecode(chain([block], blocks), found, "replace")


class Lines:
    """Each line without its end. None stands for a line past the limit, which is skipped and never held whole."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._lines = self._split(pieces)
        self._arrived = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str | None:
        return next(self._lines)

    def has_arrived(self) -> bool:
        """Whether the next line can be had without waiting for the input."""
        return self._arrived > 0

    def _split(self, pieces: Iterable[str]) -> Iterator[str | None]:
        held: list[str] = []
        size = 0
        for piece in pieces:
            *complete, rest = piece.split("\n")
            self._arrived = len(complete)
            for line in complete:
                self._arrived -= 1
                if size:
                    line, fits = "".join([*held, line]), size + len(line) <= limits.ROW_CHARACTERS
                    held, size = [], 0
                    yield line if fits else None
                else:
                    yield line
            size += len(rest)
            if size > limits.ROW_CHARACTERS:
                held.clear()
            elif rest:
                held.append(rest)
        if size:
            yield "".join(held) if held else None
