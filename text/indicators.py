"""Addresses and identifiers as threat reports print them: defanged, or with a typesetter's dashes."""

import re

DEFANGED = re.compile(
    r"(?P<scheme>\bh(?:xx|\*\*|\[tt\]|\[xx\])p(?=s?[\[(]?:))|(?P<ftp>\bfxp(?=[\[(]?:))"
    r"|(?<=\w) ?[\[({](?:(?P<dot>\.|dot)|(?P<at>@|at))[\])}] ?(?=\w)"
    r"|[\[(](?P<sign>://|:|/)[\])]",
    re.IGNORECASE,
)

_DASH = re.compile(r"(?<=\w)[\u2010-\u2015\u2212\ufe63\uff0d](?=\w)")
_UNSEEN = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def refanged_mark(mark: re.Match[str]) -> str:
    """What one match of `DEFANGED` stands for."""
    return mark["sign"] or {"scheme": "http", "ftp": "ftp", "dot": ".", "at": "@"}[mark.lastgroup or ""]


def refang(text: str) -> str:
    """`hxxps[:]//shop[.]example` as `https://shop.example`. For comparing only: the result may be a live address."""
    return DEFANGED.sub(refanged_mark, text)


def as_typed(text: str) -> str:
    """The text as a keyboard gives it, which is what a schema's pattern expects: `CVE‑2026–1234` has plain hyphens."""
    return refang(_DASH.sub("-", _UNSEEN.sub("", text))).replace("\u00a0", " ").replace("\u202f", " ")
