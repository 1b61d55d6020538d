"""Zeroing the unused bytes of an SQLite file while it is in use.

`secure_delete` overwrites a deleted row, but not the copy that SQLite may have left in a page's unused middle when it
moved that row earlier. Only VACUUM clears those, and it stops every writer until it has rewritten the whole file. So
the file is read without a lock, and the few pages with remains are cleared under the write lock. No byte that SQLite
reads is changed. The layout is in https://sqlite.org/fileformat.html.

It runs as a process of its own, since closing a file drops all the locks that a process holds on it.
"""

import os
import sqlite3
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

PAGES_AT_ONCE = 2000
NEEDS_REWRITING = 1
"""The `user_version` of a file that was written without `secure_delete`, whose remains may be anywhere."""

_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a tree page's first byte. Other pages open with a page's number, which is below `_MAX_PAGES`."""
_MAX_PAGES = 2 << 24
_LOCKS_AT = 1 << 30


def erase_remains(path: str, patience: float) -> str | None:
    """Returns why it could not."""
    command = [sys.executable, "-I", __file__, path, str(patience)]
    ended = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return (ended.stderr.strip().rpartition("\n")[2] or "erasing was stopped") if ended.returncode else None


class _Eraser:
    def __init__(self, file: BinaryIO, writer: sqlite3.Connection, other: sqlite3.Connection, patience: float) -> None:
        self._file = file
        self._writer = writer
        self._other = other
        self._patience = patience
        self._size = self._pragma("page_size")

    def erase(self) -> None:
        is_unusual = self._pragma("auto_vacuum") or self._pragma("page_count") >= _MAX_PAGES
        if is_unusual or self._pragma("user_version") == NEEDS_REWRITING:
            self._writer.executescript("PRAGMA secure_delete=ON; VACUUM; PRAGMA user_version=0")
        else:
            self._clear_pages()
        for _ in self._tries():
            if not self._other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                return

    def _clear_pages(self) -> None:
        with self._at_rest():
            count, free = self._pragma("page_count"), self._free_pages()
        # What is written from now on holds no deleted row, so a page that looks clean stays so.
        lock_page = _LOCKS_AT // self._size + 1  # which holds nothing, and which Windows would refuse to read
        stained = [number for number in range(1, count + 1) if number != lock_page and self._remains(number, free)]
        for start in range(0, len(stained), PAGES_AT_ONCE):
            with self._at_rest():
                free = self._free_pages()
                for number in stained[start : start + PAGES_AT_ONCE]:
                    for first, end in self._remains(number, free):
                        self._file.seek((number - 1) * self._size + first)
                        self._file.write(bytes(end - first))
            os.fsync(self._file.fileno())
            time.sleep(0.1)  # a waiting writer looks this seldom

    @contextmanager
    def _at_rest(self) -> Iterator[None]:
        """Nobody else writes, and the file holds all that the log does."""
        for _ in self._tries():
            self._other.execute("PRAGMA wal_checkpoint(PASSIVE)")  # most of it, before writers have to wait
            self._writer.execute("BEGIN IMMEDIATE")
            busy, logged, copied = self._other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if not busy and logged == copied >= 0:
                break
            self._writer.execute("ROLLBACK")
        yield
        # A commit makes every connection drop its cached pages, which it might write back with their remains.
        self._writer.execute("PRAGMA user_version=0")
        self._writer.execute("COMMIT")

    def _tries(self) -> Iterator[None]:
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            yield
            time.sleep(0.05)
        sys.exit("another program is reading the store")

    def _free_pages(self) -> dict[int, int]:
        """Where each one's unused part starts. Some hold the list of the others."""
        free: dict[int, int] = {}
        (trunk,) = struct.unpack_from(">I", self._page(1), 32)
        while trunk:
            page = self._page(trunk)
            following, count = struct.unpack_from(">II", page)
            free |= dict.fromkeys(struct.unpack_from(f">{count}I", page, 8), 0) | {trunk: 8 + 4 * count}
            trunk = following
        return free

    def _remains(self, number: int, free: dict[int, int]) -> list[tuple[int, int]]:
        page = self._page(number)
        unused = [(free[number], len(page))] if number in free else _unused(page, 100 if number == 1 else 0)
        return [(start, end) for start, end in unused if start < end and page[start:end] != bytes(end - start)]

    def _page(self, number: int) -> bytes:
        self._file.seek((number - 1) * self._size)
        return self._file.read(self._size)

    def _pragma(self, name: str) -> int:
        return int(self._writer.execute(f"PRAGMA {name}").fetchone()[0])


def _unused(page: bytes, header: int) -> Iterator[tuple[int, int]]:
    """A tree page's gap between its pointers and its rows, and its free blocks."""
    if not page or page[header] not in _HEADER_SIZES:
        return
    block, cells, content = struct.unpack_from(">HHH", page, header + 1)
    end = content or 65_536
    yield header + _HEADER_SIZES[page[header]] + 2 * cells, min(end, len(page))
    while end <= block <= len(page) - 4:
        following, size = struct.unpack_from(">HH", page, block)
        end = block + max(size, 4)
        yield block + 4, min(end, len(page))
        block = following


def _main(path: str, patience: float) -> None:
    with (
        open(path, "r+b", buffering=0) as file,  # closed last
        closing(sqlite3.connect(path, timeout=patience, isolation_level=None)) as writer,
        closing(sqlite3.connect(path, timeout=0.2, isolation_level=None)) as other,  # writers wait while it does
    ):
        _Eraser(file, writer, other, patience).erase()


if __name__ == "__main__":
    _main(sys.argv[1], float(sys.argv[2]))
