"""Names that work in `Type(role=...)` source."""

import keyword
import unicodedata

import regex

from .limits import MAX_NAME
from .messages import error_at, quoted

# Generated code uses these for the event itself.
_RESERVED_ROLES = {"mention", "trigger", "modality", "event_type", "arguments"}
_RESERVED_TYPES = {"EventObject"}
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_HUMP = regex.compile(r"(?<=[\p{Ll}\p{N}])(?=\p{Lu}\p{Ll})|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})")


def role_name(written: str, where: str) -> str:
    """`Attack-Pattern` and `attackPattern` become `attack_pattern`; `from` becomes `from_`."""
    words = _WORD.findall(_HUMP.sub("_", _normal(written, where)))
    return _usable("_".join(words).lower(), written, where, _RESERVED_ROLES)


def type_name(written: str, where: str) -> str:
    """An identifier stays as it is; `product recall` becomes `ProductRecall`."""
    name = _normal(written, where)
    if not name.isidentifier():
        name = "".join(word[0].upper() + word[1:] for word in _WORD.findall(name))
    return _usable(name, written, where, _RESERVED_TYPES)


def _normal(written: str, where: str) -> str:
    if len(written) > MAX_NAME:
        raise error_at(where, f"the name {quoted(written)} is longer than {MAX_NAME} characters; shorten it")
    # Python's parser does the same to identifiers, so generated code could never spell another form.
    return unicodedata.normalize("NFKC", written)


def _usable(name: str, written: str, where: str, reserved: set[str]) -> str:
    name = unicodedata.normalize("NFKC", name)
    if not name.isidentifier() or not _WORD.search(name):
        raise error_at(
            where, f"{quoted(written)} cannot be a name: start it with a letter, then use letters and digits"
        )
    return name + "_" if keyword.iskeyword(name) or name in reserved else name
