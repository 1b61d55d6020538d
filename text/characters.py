"""The characters of published text: mended where a publisher's software broke them, and without those never seen."""

import re

_CONTROLS = "\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff"
_ZERO_WIDTH = "\u00ad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
_INVISIBLE = re.compile(f"[{_CONTROLS}{_ZERO_WIDTH}\u200c\u200d]+")
_SPACED_INVISIBLY = re.compile("[\u0e00-\u109f\u1780-\u17ff]")  # Thai, Lao, Tibetan, Burmese and Khmer
_SHAPED_BY_JOINERS = re.compile("[\u0600-\u0dff\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")  # Arabic, Indic, emoji


def mended(line: str) -> str:
    """One line with single spaces, with "SociÃ©tÃ©" as "Société", and without soft hyphens and their like."""
    if not line.isascii():
        from ftfy import fix_encoding

        line = fix_encoding(line)
    return " ".join(_INVISIBLE.sub(_kept, line).split())


def _kept(invisible: re.Match[str]) -> str:
    before = invisible.string[max(0, invisible.start() - 1) : invisible.start()]
    after = invisible.string[invisible.end() : invisible.end() + 1]
    if before.isdigit() and after.isdigit():
        return "\u200b"  # one number or two? It stays a doubt, to which `find_numbers` gives no value
    if invisible[0] == "\u200b" and _SPACED_INVISIBLY.match(before):
        return invisible[0]
    if invisible[0] in ("\u200c", "\u200d") and _SHAPED_BY_JOINERS.match(before):
        return invisible[0]
    return ""
