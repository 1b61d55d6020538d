"""What a user names on the command line, to documents."""

import codecs
import glob
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from ..schemas.document import Document
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.value import digest
from ..settings.all import Settings
from .files.origin import InputFile, Result
from .files.reading import read_bytes
from .files.stream import blocks_of

_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_MEDIA_SUFFIXES = {
    "application/json": (".json",),
    "application/x-ndjson": (".jsonl",),
    "text/csv": (".csv",),
    "text/markdown": (".md",),
    "text/tab-separated-values": (".tsv",),
}
_NOT_DOCUMENTS = re.compile(
    r"(\.|~\$).*|.*~|thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules"
    r"|.*\.(png|jpe?g|gif|webp|avif|svg|ico|mp[34]|wav|mov|woff2?|ttf|css|js|pyc?|sh|toml|ya?ml|db(-wal|-shm)?|sqlite3?)",
    re.I,
)


def read_inputs(inputs: Sequence[str], settings: Settings) -> Iterator[Document | InputError]:
    """The documents in files, folders, URLs and `-`, one at a time. A fault is yielded, and the rest goes on."""
    if settings.encoding:
        try:
            b"a".decode(codecs.lookup(settings.encoding).name, "replace")
        except (LookupError, ValueError):
            raise ConfigurationError(f"--encoding {settings.encoding!r} is unknown; try cp1252 or utf-16") from None
    for name in dict.fromkeys(inputs):
        if name == "-" and sys.stdin is None:
            yield InputError("standard input", "it is closed; pipe something into the command, or name a file")
        elif name == "-":
            yield from read_bytes(blocks_of(sys.stdin.buffer), InputFile("standard input", "-", piped=True), settings)
        elif _URL.match(name):
            yield from _read_url(name, settings)
        else:
            # Windows shells expand neither a pattern nor "~".
            path = name if os.path.lexists(name) else os.path.expanduser(name)
            for match in [path] if os.path.lexists(path) else sorted(glob.glob(path, recursive=True)) or [path]:
                yield from _read_folder(match, settings) if os.path.isdir(match) else _read_file(match, settings)


def _read_file(name: str, settings: Settings) -> Iterator[Result]:
    try:
        with open(name, "rb") as file:
            piped = not stat.S_ISREG(os.fstat(file.fileno()).st_mode) or name.startswith(("/dev/stdin", "/dev/fd/"))
            source = os.path.abspath(name) if piped else os.path.realpath(name)
            origin = InputFile(name, source, tuple(Path(name.lower()).suffixes), piped=piped)
            yield from read_bytes(blocks_of(file), origin, settings)
    except (OSError, ValueError) as error:
        if isinstance(error, FileNotFoundError) or (" " in name.strip() and not os.path.lexists(name)):
            hint = "give a file, a folder or an address with https://, or pipe a text to -"
            yield InputError(name[:200], f"there is no such file; {hint}")
        else:
            yield InputError(name[:200], f"it cannot be opened ({getattr(error, 'strerror', error)})")


def _read_folder(name: str, settings: Settings) -> Iterator[Result]:
    empty = True
    for found in _files_in(name, set()):
        empty = False
        yield from [found] if isinstance(found, InputError) else _read_file(found, settings)
    if empty:
        yield InputError(name, "there are no documents in this folder")


def _files_in(folder: str, visited: set[str]) -> Iterator[str | InputError]:
    if (real := os.path.realpath(folder)) in visited:
        return
    visited.add(real)
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield InputError(folder, f"it cannot be opened ({error.strerror})")
        return
    # A browser saves a page's frames and pictures in a folder beside it.
    assets = {f"{os.path.splitext(name)[0]}_files" for name in names if name.lower().endswith((".html", ".htm"))}
    for name in names:
        path = os.path.join(folder, name)
        if name in assets or _NOT_DOCUMENTS.fullmatch(name):
            continue
        if os.path.isdir(path):
            yield from _files_in(path, visited)
        elif os.path.isfile(path) or not os.path.exists(path):  # a broken link is reported; a pipe would never end
            yield path


def _read_url(url: str, settings: Settings) -> Iterator[Result]:
    from ..net.client import shared_client
    from ..net.errors import FetchError
    from ..net.urls import redact, split_login, web_link

    try:
        response = shared_client(settings.allow_host).get(url).raise_for_status()
    except FetchError as error:
        yield error
        return
    suffixes = PurePosixPath(urlsplit(response.url).path.lower()).suffixes
    address = web_link(url) or split_login(url)[0]
    source = redact(address)
    origin = InputFile(
        name=redact(url),
        source=source,
        suffixes=(*suffixes, *_MEDIA_SUFFIXES.get(response.media_type, ())),
        url=redact(web_link(response.url) or address),
        charset=response.charset,
        secret="" if source == address else digest(address),
    )
    yield from read_bytes([response.body], origin, settings)
