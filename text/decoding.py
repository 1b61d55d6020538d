"""Bytes to text, whatever the bytes claim to be.

The order of trust is: a byte order mark, the shape of UTF-16, valid UTF-8, a declaration that yields believable text,
the alphabets of languages written in Latin letters, and charset-normalizer.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator

SAMPLE_BYTES = 64 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARATION = re.compile(
    rb"""<(?:\?xml[^<>]{0,200}?encoding|meta[^<>]{0,200}?charset)\s*=\s*["']?\s*([\w.:-]+)""", re.I
)
_JIS_ESCAPE = re.compile(rb"\x1b\$[B@]")
_PASSAGE = re.compile(rb"[\x80-\xff]++(?:[\x00-\x7f]{1,80}+[\x80-\xff]++)*+[\x00-\x7f]{0,40}")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_NOT_WESTERN = re.compile("[^\0-\x7f\xa0-\u017f\u2010-\u2122\udc80-\udcff]")
_FOREIGN_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[^\x00-\x7f][^\x00-\x40\x5b-\x60\x7b-\x7f]*+")

# Publishers who name the left encoding use characters that only its superset has.
_SUPERSETS = {
    "ascii": "cp1252",
    "big5": "cp950",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "tis-620": "cp874",
}
_LABELS = {"windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "x-gbk": "gbk", "iso-8859-8-i": "cp1255"}
_NOT_CHARSETS = ("utf-", "unicode", "raw-", "idna", "punycode", "undefined", "charmap")

_WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áàâãçéêíóôõú", "àèéìíòóùúçïü", "åäöæøé", "áðéíóúýþæö", "ëïéèöü")
_CENTRAL = ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ")
_ALPHABETS = {
    "cp1252": _WESTERN,
    "cp1250": _CENTRAL,
    "iso8859-2": _CENTRAL,
    "cp1254": ("çğıİöşüâî",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
    "mac-roman": _WESTERN,
    "cp850": _WESTERN,
}
_OPENERS, _JOINERS, _SIGNS = "¿¡„‚", "’‘–—…\xa0\xad·´", "“”«»‹›€£¥¢§©®™°±²³µ¼½¾×÷•ºª†‰"
_OTHER_SCRIPTS = (
    "cp1251", "koi8_r", "cp866", "iso8859_5", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932",
    "euc_jp", "cp949",
)  # fmt: skip


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of `data`, without a byte order mark. `declared` is a charset's name, as from an HTTP header."""
    if wide := wide_encoding(data):
        return data.decode(wide, "replace").lstrip("\ufeff")
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.isascii() and _JIS_ESCAPE.search(data):
        return data.decode("iso2022_jp_ext", "replace")
    text = as_utf8(data)
    return data.decode(legacy_encoding(data, declared), "replace") if text is None else text.lstrip("\ufeff")


def wide_encoding(data: bytes) -> str | None:
    """The codec for data that begins as UTF-16 or UTF-32 does, with or without a byte order mark."""
    for mark, name in _MARKS:
        if data.startswith(mark):
            return name
    head = data[:4096]
    if b"\0" not in head or len(head) < 4:
        return None
    zeros = [head[at::4].count(0) / len(head[at::4]) for at in range(4)]
    if zeros[3] == 1 and zeros[2] > 0.9 and zeros[0] < 0.5:
        return "utf-32-le"
    if zeros[0] == 1 and zeros[1] > 0.9 and zeros[3] < 0.5:
        return "utf-32-be"
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(1, 4 * min(even, odd), len(head) // 50):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def as_utf8(data: bytes) -> str | None:
    """The text, if it is UTF-8. A few Windows-1252 bytes pasted into it, or a cut last character, are tolerated."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode(errors="surrogateescape")
    stray = len(data) - len(text.encode(errors="ignore"))
    valid = len(text) - stray - len(text.encode("ascii", "ignore"))
    if not valid:
        return None
    # Short texts in other encodings hold valid sequences by chance, but not ones that spell Western letters.
    if valid <= 2 * stray and _NOT_WESTERN.search(text):
        return None
    mended = _STRAY_BYTE.sub(lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), text)
    return mended if valid > 2 * stray or _latin_fit(mended[:SAMPLE_BYTES], "cp1252") > 0.5 else None


def legacy_encoding(data: bytes, declared: str | None = None) -> str:
    """The likeliest codec for data that is not Unicode."""
    sample = _sample(data)
    latin = {name: _latin_fit(sample.decode(name, "replace"), name) for name in _ALPHABETS}
    best = max(latin, key=latin.__getitem__)
    for name in _declarations(data, declared):
        text = sample.decode(name, "replace")
        if name in latin:
            if latin[name] >= max(0.5, latin[best] - 0.15):
                return name
        elif text.count("\ufffd") <= len(text) // 200 and not (latin[best] > 0.9 and _mixes_scripts(text)):
            return name
    if latin["cp1252"] >= max(0.6, latin[best] - 0.1):
        return "cp1252"
    if latin[best] >= 0.75:
        return best
    return _other_script(sample) or best


def _other_script(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    for name in ("cp932", "euc_jp"):  # charset-normalizer rejects Japanese that has full-width letters
        text = sample.decode(name, "replace")
        if "\ufffd" not in text and _share(text, "\u3041", "\u30ff") > 0.3:
            return name
    for guess in from_bytes(sample, cp_isolation=list(_OTHER_SCRIPTS), preemptive_behaviour=False):
        # Chinese read as Korean has more Chinese characters among its Hangul than Korean news ever does.
        is_mixture = guess.encoding == "cp949" and _share(str(guess), "\u4e00", "\u9fff") > 0.15
        if not is_mixture and not _mixes_scripts(str(guess)):
            return guess.encoding
    return None


def _share(text: str, first: str, last: str) -> float:
    """Of the characters beyond ASCII, the share in this range."""
    return sum(first <= c <= last for c in text) / max(1, sum(not c.isascii() for c in text))


def _sample(data: bytes) -> bytes:
    """The passages that are not ASCII: the rest says nothing about the encoding."""
    sample = bytearray()
    for passage in _PASSAGE.finditer(data):
        sample += b"\n" + data[max(0, passage.start() - 40) : passage.end()]
        if len(sample) >= SAMPLE_BYTES:
            return bytes(sample[: sample.rfind(b" ", SAMPLE_BYTES // 2, SAMPLE_BYTES) + 1 or SAMPLE_BYTES])
    return bytes(sample)


def _declarations(data: bytes, declared: str | None) -> Iterator[str]:
    inner = [label.decode() for label in _DECLARATION.findall(data[:SAMPLE_BYTES])[:3]]
    # A server's default is wrong more often than the document's own word.
    for label in [*inner, declared or ""]:
        label = label.strip("\"' ").lower()
        try:
            name = codecs.lookup(_LABELS.get(label, label)).name
            b"a".decode(name, "replace")
        except (LookupError, ValueError):
            continue
        if not name.startswith(_NOT_CHARSETS):
            yield _SUPERSETS.get(name, name)


def _latin_fit(text: str, encoding: str) -> float:
    """The share of the characters beyond ASCII that one language would write where they stand."""
    letters: Counter[str] = Counter()
    signs = total = 0
    for word in _FOREIGN_WORD.findall(text):
        foreign = [(at, character) for at, character in enumerate(word) if not character.isascii()]
        total += len(foreign)
        if len(foreign) == len(word) and sum(map(str.isalpha, word)) > 2:
            continue
        for at, character in foreign:
            before, after = word[at - 1 : at], word[at + 1 : at + 2]
            if character in _JOINERS:
                signs += not (character in "‘–—…\xa0·" and word[1:].isalpha() and after.islower() and not before)
            elif character in _OPENERS:
                signs += not before.isalpha()
            elif character in _SIGNS:
                signs += not (before.isalpha() and after.isalpha())
            elif not (character.isupper() and before.islower()) and not (character.islower() and after.isupper()):
                letters[character if character == "İ" else character.lower()] += 1
    fitting = max(sum(letters[letter] for letter in alphabet) for alphabet in _ALPHABETS[encoding])
    return (signs + fitting) / total if total else 1.0


def _mixes_scripts(text: str) -> bool:
    """Whether letters of another script stand alone in Latin words, as when Western text is misread."""
    words = [word for word in _FOREIGN_WORD.findall(text) if any(c > "\u036f" and c.isalpha() for c in word)]
    mixed = sum(0 < sum(not c.isascii() for c in word) <= len(word) / 2 for word in words)
    return mixed > len(words) / 2
