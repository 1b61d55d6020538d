"""What each word of a date means, language by language. Beyond English, the lists are mostly dateparser's."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import regex

from .english import dates as english
from .once import once

Kind = Literal["year", "day", "month", "weekday", "short weekday", "step", "offset", "part", "filler", "unknown"]
Words = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Term:
    kind: Kind
    number: int = 0
    unit: str = ""
    """For an offset from today: `day`, `week`, `month` or `year`."""


Lexicon = Mapping[Words, Term]

_LONGEST = 5
_WORD = regex.compile(r"§?[0-9]+|#|[\p{L}\p{M}]+")
_ANY_NUMBER = "#"
_UNITS = ("day", "week", "month", "year")
_OFFSET = re.compile(r"(in )?(\d|\\1) (day|week|month|year)(?: ago)?")
# These also mean "morning", or "the year before".
_TWO_MEANINGS = {("morgen",), ("manana",), ("前年",)}
_FILLERS = {
    "da": "i den om aften",
    "de": "am im den dem des der vom um gegen anfang mitte ende jahr jahre früh frühen späten vormittag mittag "
    "nachmittag abend nacht am_morgen frühen_morgen bereits erst ortszeit",
    "es": "el la las de del en a al por este principios mediados finales mes_de año tarde noche madrugada la_mañana",
    "fr": "le la l en à au du de d dans ce début mi fin mois_de matin matinée soir soirée après_midi",
    "it": "il l nel nella di del a ad alle lo la inizio metà fine mattina pomeriggio sera notte",
    "nb": "i den på kveld",
    "nl": "op in om van begin half eind ochtend middag avond nacht",
    "pl": "w we o r roku dnia rano wieczorem",
    "pt": "em no na de do da o a às neste nesta início meados fim final manhã tarde noite madrugada dia",
    "ru": "в во г года году начале середине конце утром днём вечером ночью",
    "sv": "i den på kväll",
    "tr": "günü tarihinde ayında yılında sabahı akşamı",
    "uk": "у в р року році вранці ввечері",
    "vi": "ngày năm vào",
    "ar": "في يوم عام صباح مساء شهر",
    "id": "pada tanggal hari bulan tahun",
}
_STEPS = {
    "de": "letzten/vergangenen diesen nächsten/kommenden",
    "es": "pasado - próximo",
    "fr": "dernier - prochain",
    "it": "scorso/scorsa - prossimo/prossima",
    "nl": "afgelopen - aanstaande",
    "pt": "passado/passada/último/última - próximo/próxima",
    "ru": "прошлый/прошлую/минувшую/минувший - следующий/следующую",
    "ar": "الماضي - المقبل",
}
_MONTHS_IN = {
    "ru": "январе феврале марте апреле мае июне июле августе сентябре октябре ноябре декабре",
    "pl": "styczniu lutym marcu kwietniu maju czerwcu lipcu sierpniu wrześniu październiku listopadzie grudniu",
    "uk": "січні лютому березні квітні травні червні липні серпні вересні жовтні листопаді грудні",
}
_NEAR_DAYS = {
    "de": "- gestern_morgen heute_morgen - -",
    "es": "anteayer anoche esta_mañana/esta_tarde/esta_noche - -",
    "fr": "- - ce_matin/ce_soir - -",
    "zh": "前天 昨日/昨晚 今日/今晚 明日 后天",
    "ja": "- 昨夜 今朝/本日 - -",
}


def words_of(text: str) -> Words:
    """The words and numbers of a text, without case or accents."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
    return tuple(_WORD.findall(bare, concurrent=False))


def readings(words: Words, only_english: bool = False) -> Iterator[list[Term]]:
    """The terms of a phrase, in English or else in each language that knows all its words. `§3` stands for March."""
    if (terms := _terms(words, _english())) is not None:
        yield terms
        return
    # Some language or other has a month called "set" or "out", so a short word needs a number beside it.
    is_short = len(words) == 1 and words[0].isascii() and len(words[0]) < 5
    if only_english or (is_short and words[0] in ("out", "set", "ago", "gen", "des", "mag")):
        return
    for language, lexicon in _other_languages().items():
        if (not is_short or language in _STEPS) and (terms := _terms(words, lexicon)) is not None:
            yield terms


def is_weekday(words: Words) -> bool:
    """Whether the words name a day of the week in some language."""
    terms = (lexicon.get(words) for lexicon in (_english(), *_other_languages().values()))
    return any(term and term.kind in ("weekday", "short weekday") for term in terms)


def _terms(words: Words, lexicon: Lexicon) -> list[Term] | None:
    terms = []
    while words:
        term, size = _first_term(words, lexicon)
        if term.kind == "unknown":
            return None
        terms.append(term)
        words = words[size:]
    return terms


def _first_term(words: Words, lexicon: Lexicon) -> tuple[Term, int]:
    for size in range(min(_LONGEST, len(words)), 0, -1):
        phrase = words[:size]
        if phrase in lexicon:
            return lexicon[phrase], size
        counts = [int(word) for word in phrase if word.isdecimal()]
        counted = lexicon.get(tuple(_ANY_NUMBER if word.isdecimal() else word for word in phrase))
        if counted and len(counts) == 1:
            return Term("offset", -counts[0], counted.unit), size
    word = words[0]
    if word.startswith("§"):
        return Term("month", int(word[1:])), 1
    if re.fullmatch(r"(?:1[6-9]|2[01])\d\d", word):
        return Term("year", int(word)), 1
    return Term("day", int(word)) if re.fullmatch(r"\d\d?", word) else Term("unknown"), 1


def _listed(names: str, kind: Kind, first: int | None = None, unit: str = "") -> dict[Words, Term]:
    """A list's phrases, numbered from `first` on."""
    return {
        words: Term(kind, 0 if first is None else first + place, unit)
        for place, alternatives in enumerate(names.split())
        for name in alternatives.split("/")
        if (words := words_of(name.replace("_", " ")))
    }


@once
def _english() -> Lexicon:
    lexicon = _listed(english.FILLERS, "filler") | _listed(english.PARTS, "part") | _listed(english.STEPS, "step", -1)
    lexicon |= _listed(english.MONTHS, "month", 1) | _listed(english.NEAR_DAYS, "offset", -2, "day")
    lexicon |= _listed(english.SHORT_WEEKDAYS, "short weekday", 1) | _listed(english.WEEKDAYS, "weekday", 1)
    for unit in _UNITS[1:]:
        lexicon |= _listed(f"last_{unit} this_{unit} next_{unit}", "offset", -1, unit)
        lexicon["the", "last", unit] = lexicon["the", "next", unit] = Term("unknown")  # a stretch of time
    lexicon["the", "last", "week", "of"] = Term("part")
    del lexicon["last", "week", "of"]
    return lexicon


@once
def _other_languages() -> dict[str, Lexicon]:
    from dateparser.languages.loader import default_loader

    languages = {locale.info["name"]: locale.info for locale in default_loader.get_locales()}
    return {language: _lexicon(language, info) for language, info in languages.items() if language != "en"}


def _lexicon(language: str, info: Mapping[str, Any]) -> Lexicon:
    def names(english_names: str) -> Iterator[tuple[int, Words]]:
        for number, alternatives in enumerate(english_names.split(), 1):
            key = alternatives.partition("/")[0]
            spellings: Sequence[Mapping[str, Any]] = [info, *info.get("locale_specific", {}).values()]
            found = (words_of(name) for spelling in spellings for name in spelling.get(key, ()))
            yield from ((number, words) for words in found if len("".join(words)) > 1 and not words[-1].isdecimal())

    lexicon: dict[Words, Term] = {}
    for number, words in names(english.WEEKDAYS):
        is_short = len("".join(words)) < 4 and words[0] < "\u0590"
        lexicon[words] = Term("short weekday" if is_short else "weekday", number)
    lexicon |= {words: Term("month", number) for number, words in names(english.MONTHS)}
    lexicon |= _offsets(info) | _listed(_FILLERS.get(language, ""), "filler")
    lexicon |= _listed(_MONTHS_IN.get(language, ""), "month", 1) | _listed(_STEPS.get(language, ""), "step", -1)
    return lexicon | _listed(_NEAR_DAYS.get(language, ""), "offset", -2, "day")


def _offsets(info: Mapping[str, Any]) -> dict[Words, Term]:
    """ "Gestern", "la semaine dernière" and "vor # Tagen"."""
    meanings: dict[Words, set[Term]] = {}
    for meaning, phrases in (info.get("relative-type", {}) | info.get("relative-type-regex", {})).items():
        offset = _OFFSET.fullmatch(meaning)
        if not offset or (offset[1] and offset[2] == "\\1"):  # "in 3 days" is as often a duration
            continue
        steps = 0 if offset[2] == "\\1" else int(offset[2]) * (1 if offset[1] else -1)
        for phrase in phrases:
            words = words_of(re.sub(r"\(\\d[^)]*\)", f" {_ANY_NUMBER} ", phrase))
            meanings.setdefault(words, set()).add(Term("offset", steps, offset[3]))
    return {words: terms.pop() for words, terms in meanings.items() if len(terms) == 1 and words not in _TWO_MEANINGS}
