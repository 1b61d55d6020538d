"""One input's bytes to its documents."""

import logging
from collections.abc import Iterable, Iterator
from typing import IO, cast

from ...schemas.document import Document
from ...schemas.errors import InputError
from ...settings.files import FileSettings
from ...text.decoding import decode
from ..compression import gunzip
from . import limits
from .delimited import delimited_rows
from .formats import Format, format_of
from .json_rows import line_rows
from .json_scanner import json_rows
from .limits import Unreadable
from .mail import read_mail, read_mailbox
from .origin import InputFile, Result, with_distinct_keys
from .prose import read_page, read_text
from .rows import read_rows
from .stream import Lines, Stream, text_of
from .workbook import workbook_rows

_log = logging.getLogger(__name__)

_WHOLE = ("text", "pdf", "email")
"""The formats of one document, whose note is logged. Rows log the first note of each kind."""


def read_bytes(blocks: Iterable[bytes], origin: InputFile, settings: FileSettings) -> Iterator[Result]:
    """Every document and every fault of one input. An input with neither is a fault."""
    found: Format | None = None
    empty = True
    try:
        stream = Stream(blocks)
        suffix = next((suffix for suffix in reversed(origin.suffixes) if suffix not in (".gz", ".gzip")), "")
        for _ in range(limits.GZIP_LAYERS + 1):
            if (found := format_of(stream, suffix, settings.text_field, live=origin.piped)) != "gzip":
                break
            stream = Stream(gunzip(cast(IO[bytes], stream), origin.name))
        else:
            raise Unreadable(f"it is compressed more than {limits.GZIP_LAYERS} times over; unpack it first")
        for result in with_distinct_keys(_read(stream, found, origin, settings), origin):
            empty = False
            if isinstance(result, Document) and result.note and found in _WHOLE:
                _log.warning("%s", origin.error(result.note))
            yield result
        if empty:
            raise Unreadable("there are no documents in it")
    except Unreadable as error:
        yield origin.error(str(error))
    except InputError as error:
        yield origin.error(error.cause)
    except OSError as error:
        yield origin.error(f"it cannot be read ({error.strerror or error})")
    except Exception as error:  # on damaged files, the PDF and workbook libraries raise errors of every type
        yield origin.error(f"it cannot be read as {found or 'a file'} ({error!r:.200}); save or fetch it again")


def _read(stream: Stream, found: Format, origin: InputFile, settings: FileSettings) -> Iterator[Result]:
    field = settings.text_field
    encoding = settings.encoding
    text = text_of(stream, origin, encoding)
    match found:
        case "text":
            yield read_text(text, origin)
        case "html":
            page = stream.read_all("the page", limits.PAGE_BYTES)
            yield read_page(decode(page, origin.charset, encoding=encoding), origin)
        case "feed":
            from ..feeds.documents import read_feed

            data = stream.read_all("the feed", limits.PAGE_BYTES)
            data = decode(data, origin.charset, encoding=encoding).encode()
            yield from read_feed(data, origin.source, base=origin.url)
        case "json lines":
            yield from read_rows(line_rows(Lines(text), field), origin, settings, lambda: not origin.piped)
        case "json":
            yield from read_rows(json_rows(text, field), origin, settings)
        case "delimited":
            lines = Lines(text)
            rows = delimited_rows(lines, field, live=origin.piped)
            yield from read_rows(rows, origin, settings, lambda: not origin.piped or lines.has_arrived())
        case "email":
            yield from read_mail(stream.read_all("the email", limits.MAIL_BYTES), origin, encoding)
        case "mailbox":
            yield from read_mailbox(stream, origin, encoding)
        case "workbook":
            with stream.on_disk("the workbook", limits.BINARY_BYTES) as file:
                yield from read_rows(workbook_rows(file, field), origin, settings)
        case "pdf":
            from .pdf.reading import read_pdf

            with stream.on_disk("the PDF", limits.BINARY_BYTES) as file:
                yield read_pdf(file, origin)
