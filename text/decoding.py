"""Bytes to text, for every file and page that Eventwire reads. chardet tells the encoding."""

import re

_CANDIDATES = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be",
    "cp874", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258",
    "iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-9", "iso8859-15", "koi8-r", "koi8-u",
    "big5hkscs", "cp932", "cp949", "euc_jis_2004", "euc_kr", "gb18030", "iso2022_jp_2", "iso2022_jp_ext",
    "shift_jis_2004",
)  # fmt: skip
"""Those in use today. Among all that chardet knows, a short Western text often passes for something rare."""
_DELIBERATE = re.compile(r"iso-8859-(?:[2-9]|1[03-6])|windows-125[013-8]|koi8-[ru]", re.IGNORECASE)
"""The charsets that a header is believed for. Servers name UTF-8 and Latin-1 by default, whatever they send."""
_ASCII_RUN = re.compile(rb"[\t-\r -~]{100,}")
_HEAD_BYTES = 4096


def decode(data: bytes, declared: str | None = None, *, encoding: str | None = None) -> str:
    """The text of `data`, without a byte order mark. The other arguments are those of `encoding_of`."""
    return data.decode(encoding_of(data, declared, encoding=encoding), "replace").lstrip("\ufeff")


def encoding_of(data: bytes, declared: str | None = None, *, encoding: str | None = None) -> str:
    """A codec's name. The user's `encoding`, or a charset `declared` in a header, counts unless the data is Unicode."""
    import chardet

    # chardet 7 weighs only the first 16 kB, which a page's scripts or a table's plain rows would fill.
    sample = data[:_HEAD_BYTES] + _ASCII_RUN.sub(lambda run: run[0][:30] + run[0][-30:], data[_HEAD_BYTES:])
    found = chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False)["encoding"] or "utf-8"
    named = encoding or (declared if declared and _DELIBERATE.fullmatch(declared) else None)
    if named and not found.startswith(("ascii", "utf")):
        return named
    return "cp1252" if found == "iso8859-1" else found  # as browsers read it
