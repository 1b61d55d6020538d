"""An input's bytes, text and lines, a piece at a time and as soon as they arrive."""

import codecs
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO

from ...text.decoding import as_utf8, decode, legacy_encoding, wide_encoding
from . import limits
from .limits import Unreadable, too_large

BLOCK = 256 * 1024
GZIP_MAGIC = b"\x1f\x8b"


class Stream:
    """Bytes that can be looked at before they are read, once."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = iter(blocks)
        self._failure: Unreadable | None = None
        self.head = b""

    def peek_more(self) -> bool:
        """Add the next block to `head`. False at the end."""
        try:
            block = next(self._blocks, b"")
        except Unreadable as failure:
            if not self.head:
                raise
            self._failure, block = failure, b""  # what came before the damage is still read
        self.head += block
        return bool(block)

    def peek(self, size: int) -> bytes:
        while len(self.head) < size and self.peek_more():
            pass
        return self.head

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


def gunzip(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """The content of every member, within the limit on expansion."""
    member = zlib.decompressobj(wbits=31)
    taken = given = 0
    for block in blocks:
        taken += len(block)
        while block := block.lstrip(b"\0") if member.eof else block:
            if member.eof:
                member = zlib.decompressobj(wbits=31)
            try:
                data = member.decompress(block, BLOCK)
            except zlib.error as error:
                raise Unreadable("the gzip data is damaged, and the rest was not read; fetch it again") from error
            block = member.unused_data if member.eof else member.unconsumed_tail
            given += len(data)
            if given > max(limits.EXPANSION_FREE_BYTES, (taken - len(block)) * limits.EXPANSION):
                raise Unreadable(f"the gzip data expands more than {limits.EXPANSION} times; unpack it yourself")
            if data:
                yield data
    if rest := member.flush():
        yield rest
    if not member.eof:
        raise Unreadable("the gzip data is cut short, and the rest was not read; fetch it again")


def text_of(stream: Stream, encoding: str | None, declared: str | None = None) -> Iterator[str]:
    """Decoded pieces in which every line ends with a line feed."""
    wide = wide_encoding(stream.head) or (encoding if encoding and encoding.startswith(("utf-16", "utf-32")) else None)
    pieces = codecs.iterdecode(stream, wide, "replace") if wide else _narrow_text(stream, encoding, declared)
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for piece in pieces:
        if text := newlines.decode(piece.replace("\r\r\n", "\n")):
            yield text
    if text := newlines.decode("", final=True):
        yield text


def _narrow_text(stream: Stream, encoding: str | None, declared: str | None) -> Iterator[str]:
    """Each piece is tried as UTF-8, since a file may turn out not to be only on its last line."""
    for data in _whole_characters(stream):
        if data.isascii():
            yield decode(data)
            continue
        try:
            text = data.decode()
        except UnicodeDecodeError:
            if encoding or (mended := as_utf8(data)) is None:
                encoding = encoding or legacy_encoding(data, declared)
                mended = data.decode(encoding, "replace")
            text = mended
        yield text


def _whole_characters(stream: Stream) -> Iterator[bytes]:
    rest, first = b"", True
    for block in stream:
        data = rest + block
        if first and len(data) >= len(codecs.BOM_UTF8):
            first = False
            while data.startswith(codecs.BOM_UTF8):
                data = data.removeprefix(codecs.BOM_UTF8)
        cut = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
        if not cut and len(data) >= BLOCK:
            cut = data.rfind(b" ") + 1 or _last_character(data)
        rest = data[cut:]
        yield data[:cut]
    yield rest


def _last_character(data: bytes) -> int:
    return next((at for at in range(len(data) - 1, len(data) - 5, -1) if data[at] & 0xC0 != 0x80), len(data))


def lines_of(pieces: Iterable[str]) -> Iterator[str | None]:
    """Each line without its end. None stands for a line past the limit, which is skipped and never held whole."""
    held: list[str] = []
    size = 0
    for piece in pieces:
        *complete, rest = piece.split("\n")
        for line in complete:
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
