"""What one input may cost. docs/inputs.md lists the same figures."""

from ...schemas.document import MAX_CHARACTERS

MEGABYTE = 1024 * 1024

ROW_CHARACTERS = 16_000_000
"""A row as written, with its escapes and its other fields."""
ROW_VALUES = 1_000_000
METADATA_KEYS = 50
METADATA_NAME = 100
METADATA_VALUE = 1000
METADATA_DEPTH = 3
PAGE_BYTES = 20 * MEGABYTE
"""An HTML page or a feed, which is parsed whole."""

GZIP_LAYERS = 2

BINARY_BYTES = 200 * MEGABYTE
"""A PDF or a workbook."""
SHEET_BYTES = 2048 * MEGABYTE
WORKBOOK_TABLE_BYTES = 100 * MEGABYTE
"""A workbook's parts that are loaded whole, such as its strings and styles."""

SHEET_EXTRAS = 1_000_000
"""A sheet's links and merged areas, which are held while its rows are read."""

MAIL_BYTES = 50 * MEGABYTE
MAIL_PARTS = 1000
MAIL_HEADER_BYTES = 20_000

PDF_PAGES = 2000
PDF_PAGE_BYTES = 10 * MEGABYTE
PDF_PAGE_GLYPHS = 200_000
PDF_STREAM_BYTES = 75 * MEGABYTE
"""A font or any other part, unpacked."""
PDF_SECONDS = 120


class Unreadable(Exception):
    """The rest of this input cannot be read. The message is the cause, and the caller knows the input's name."""


def too_long() -> Unreadable:
    return Unreadable(f"the text is longer than the limit of {MAX_CHARACTERS:,} characters; split it")


def too_large(what: str, limit: int) -> Unreadable:
    return Unreadable(f"{what} is larger than the limit of {limit // MEGABYTE:,} MB; split it")
