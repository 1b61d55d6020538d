"""The names of months, in English and in the languages that dateparser knows.

Only its word lists are used: its parser takes the first language that fits, and fills in what a date leaves out.
"""

import re
import unicodedata
from functools import cache, lru_cache

_MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ENGLISH: dict[str, int | None] = {
    **dict.fromkeys(("at", "of", "on", "the", "weds", *(day[:size] for day in _WEEKDAYS for size in (3, 4, 5, 9)))),
    **{name[:size]: number for number, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)},
}
_FILLERS = {
    "da": "kl den", "de": "am um den", "es": "a la las de del el", "fi": "klo", "fr": "à le", "it": "alle ore il",
    "nb": "kl den", "nl": "om op", "pl": "r o godz roku", "pt": "às de", "ru": "г года в", "sv": "kl den",
    "uk": "р року о",
}  # fmt: skip


def months_named(text: str) -> set[int | None]:
    """The month that the words of `text` name, in each language that knows all of them. None stands for no month."""
    return set(_months(_words(text)))


def without_weekday(text: str) -> str:
    """A date without the weekday at either end, which feeds often translate while the month stays English."""
    pieces = re.split(r"(?<=[^\W\d]\.)\s|[,،]|(?<=[^\W\d])\s(?=\d)", text.strip(" ,-"), maxsplit=1)
    if len(pieces) == 2 and _is_weekday(pieces[0]):
        return pieces[1]
    rest, _, last = text.strip(" ,-").rpartition(" ")
    return rest if _is_weekday(last) else text


def _is_weekday(text: str) -> bool:
    words = _words(text)
    has_digits = any(character.isdigit() for character in text)
    return bool(words) and not has_digits and any(others.issuperset(words) for _, others in _languages())


@lru_cache(maxsize=1024)
def _months(words: tuple[str, ...]) -> frozenset[int | None]:
    if all(word in _ENGLISH for word in words):
        english = {_ENGLISH[word] for word in words} - {None}
        if len(english) < 2:
            return frozenset(english or {None})
    found: set[int | None] = set()
    for months, others in _languages():
        if all(word in months or word in others for word in words):
            # "mar" is both Tuesday and March in Spanish: it is the month only where nothing else is.
            sure = {months[word] for word in words if word not in others}
            named: set[int | None] = {*(sure or (months[word] for word in words if word in months))}
            if len(named) < 2:
                found |= named or {None}
    return frozenset(found)


def _words(text: str) -> tuple[str, ...]:
    letters = (c if unicodedata.category(c)[0] in "LM" else " " for c in unicodedata.normalize("NFKC", text).lower())
    bare = unicodedata.normalize("NFD", "".join(letters))
    return tuple("".join(c for c in bare if not "\u0300" <= c <= "\u036f").split())


@cache
def _languages() -> list[tuple[dict[str, int], set[str]]]:
    from dateparser.languages.loader import default_loader

    languages = []
    for locale in default_loader.get_locales():
        info = locale.info
        spellings = [info, *info.get("locale_specific", {}).values()]
        months: dict[str, int] = {}
        others = set(_words(" ".join([*info.get("skip", ()), *info.get("pertain", ())])))
        others.update(_words(_FILLERS.get(info["name"], "")))
        others.update(day[:3] for day in _WEEKDAYS)  # some feeds translate the month alone
        for spelling in spellings:
            for number, month in enumerate(_MONTHS, 1):
                names = map(_words, spelling.get(month, ()))
                months.update({name[0]: number for name in names if len(name) == 1 and len(name[0]) > 1})
            others.update(word for day in _WEEKDAYS for name in spelling.get(day, ()) for word in _words(name))
        languages.append((months, others))
    return languages
