"""One input's bytes to its documents."""

from collections.abc import Iterable, Iterator
from typing import IO, cast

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
from .origin import Origin, Result, with_distinct_keys
from .prose import read_page, read_text
from .rows import read_rows
from .stream import Stream, lines_of, text_of
from .workbook import workbook_rows


def read_bytes(blocks: Iterable[bytes], origin: Origin, settings: FileSettings) -> Iterator[Result]:
    """Every document and every fault of one input. An input with neither is a fault."""
    found: Format | None = None
    empty = True
    try:
        stream = Stream(blocks)
        suffix = next((suffix for suffix in reversed(origin.suffixes) if suffix not in (".gz", ".gzip")), "")
        for _ in range(limits.GZIP_LAYERS + 1):
            if (found := format_of(stream, suffix, settings.text_field)) != "gzip":
                break
            stream = Stream(gunzip(cast(IO[bytes], stream), origin.name))
        else:
            raise Unreadable(f"it is compressed more than {limits.GZIP_LAYERS} times over; unpack it first")
        for result in with_distinct_keys(_read(stream, found, origin, settings), origin):
            empty = False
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


def _read(stream: Stream, found: Format, origin: Origin, settings: FileSettings) -> Iterator[Result]:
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
            yield from read_rows(line_rows(lines_of(text), field), origin, settings, live=origin.piped)
        case "json":
            yield from read_rows(json_rows(text, field), origin, settings)
        case "delimited":
            yield from read_rows(delimited_rows(lines_of(text), field), origin, settings)
        case "workbook":
            with stream.on_disk("the workbook", limits.BINARY_BYTES) as file:
                yield from read_rows(workbook_rows(file, field), origin, settings)
        case "pdf":
            from .pdf.reading import read_pdf

            with stream.on_disk("the PDF", limits.BINARY_BYTES) as file:
                yield read_pdf(file, origin)
