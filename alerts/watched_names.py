"""The names that articles may give to a name on a watchlist, and how sure each is."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..incidents.entities.names import LEGAL_FORMS, initials, name_words
from ..schemas.entity import EntityKind, entity_id
from ..schemas.watchlist import SURE, NameForm, WatchedName
from ..store.alerts.watchlists import Key
from ..text.english.naming import COMPANY_WORDS, INSTITUTION_WORDS
from ..text.english.places import is_city, is_demonym, is_region
from ..text.frequencies import RARE, is_ordinary, zipf

_ASIDE = re.compile(r"\(([^()]*)\)")
_ALSO = re.compile(
    r"(?:formerly|previously|now|also|aka|a\.k\.a\.|fka|dba|d/b/a|t/a|trading as)(?: known as)?:? (.+)", re.I
)
_TRADING_AS = re.compile(r",? (?:d/?b/?a|t/a|trading as|doing business as) ", re.I)
_DOTTED_FORM = re.compile(r",? (?:[A-Z]\.){2,}[A-Z]\.?$")
_BODY = re.compile(r"^(?:the )?(?:corporation|(?:board of )?(?:trustees|regents|governors)) of ", re.I)
_COUNTY = re.compile(r"^(?:the )?county of (.+)", re.I)
_UNITED = re.compile(r"\b(U)nited (?:(S)tates(?: of America)?|(K)ingdom)(?= \w)", re.I)
_WITHOUT_UMLAUTS = str.maketrans(dict(zip("äöüøåÄÖÜØÅ", ["ae", "oe", "ue", "oe", "aa"] * 2, strict=True)))
_TRADES = COMPANY_WORDS | {"platforms", "worldwide", "holding", "motor", "restaurant", "restaurants", "company"}
_REGISTERED = LEGAL_FORMS - {"group", "holdings", "co", "sa", "se", "spa", "ab"}
_PRECEDENCE = ("given", "short", "likely", "faint", "offered")
_DISTINCTIVE = 4.0
"""On the Zipf scale. "Cisco" is below it, and "Delta" and "Apple" are above."""


class NameIndex:
    """A watchlist's names, by the words of each of their forms."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._forms: dict[str, list[tuple[str, NameForm]]] = {}
        self.first_words: dict[str, int] = {}
        """Each with the most words of a form that it may begin."""
        self._by_rarest: dict[str, list[tuple[str, list[str]]]] = {}
        self.rarest_words: set[str] = set()
        """One of each form that is looked for in articles."""
        for key in keys:
            if not (words := (key.words or "").split()):
                continue
            self._forms.setdefault("".join(words), []).append((key.name, key.form))
            self.first_words.setdefault("".join(words), 1)
            for word in words if key.form == "given" else words[:1]:
                self.first_words[word] = max(len(words), self.first_words.get(word, 0))
            if key.form in ("given", "short", "likely"):
                self.rarest_words.add(rarest := min(words, key=zipf))
                for word in words if key.form == "given" and words[1:] else ():
                    if zipf(word) == zipf(rarest):
                        self._by_rarest.setdefault(word, []).append((key.name, words))

    def forms(self, words: Sequence[str]) -> list[tuple[str, NameForm]]:
        """The names that these words may stand for."""
        known = self._forms.get("".join(words), [])
        sharing = (pair for word in words for pair in self._by_rarest.get(word, ())) if words[1:] else ()
        reworded = {name for name, whole in sharing if _rewords(words, whole)}
        reworded -= {name for name, form in known if form != "offered"}
        return [*(pair for pair in known if pair[0] not in reworded), *((name, "likely") for name in sorted(reworded))]


def keys_of(watched: WatchedName) -> list[Key]:
    """Each form of the name and its aliases, the surest way that it comes about. An answer beats what is derived."""
    spellings = [watched.name, *watched.aliases]
    spellings += [spelling.translate(_WITHOUT_UMLAUTS) for spelling in spellings if not spelling.isascii()]
    spellings += [_UNITED.sub(r"\1\2\3", spelling) for spelling in spellings if _UNITED.search(spelling)]
    forms = [form for spelling in spellings for form in _forms_of(spelling)]
    forms.sort(key=lambda pair: _PRECEDENCE.index(pair[1]), reverse=True)
    listed = {"".join(name_words(spelling)) for spelling in spellings}
    answers = {name_words(alias): accepted for alias, accepted in watched.answers.items()}
    forms += [(words, "given" if taken or "".join(words) in listed else "declined") for words, taken in answers.items()]
    keys = (Key(entity_id("".join(words)), watched.name, form, " ".join(words)) for words, form in forms if words)
    return list({key.entity: key for key in keys}.values())


def _forms_of(spelling: str) -> Iterator[tuple[tuple[str, ...], NameForm]]:
    """Brackets hold another name in "Alphabet Inc. (Google)", and none in "Acme (UK) Ltd" or "Acme (dormant)"."""
    yield name_words(spelling), "given"
    for name in _TRADING_AS.split(_ASIDE.sub(" ", spelling)):
        words = name_words(_without_formalities(name))
        yield from ((name_words(name), "given"), (words, "given"))
        yield from _short_forms(words)
        if len(words) == 2 and _may_stand_alone(words[1:]) and not is_ordinary(words[1]):
            yield words[1:], "faint"  # a founder's surname
        capitals = "".join(re.findall(r"\b[A-Z](?=[a-z])", name)).lower()
        for letters in {initials(words), capitals[: len(words) + 1], capitals[: len(words) + 2]}:
            if len(letters) > 2:
                yield (letters,), "faint"
    whole = name_words(_ASIDE.sub(" ", spelling))
    for aside in _ASIDE.finditer(spelling):
        also = _ALSO.fullmatch(aside[1].strip())
        words = name_words(also[1] if also else aside[1])
        is_initials = len(whole) > 1 and "".join(words) == initials(whole)
        is_last = aside.end() == len(spelling.rstrip()) and not aside[1].strip()[:1].islower()
        if also or is_initials:
            yield words, "given"
        elif is_last and _may_stand_alone(words):
            yield words, "given" if _is_plainly_a_firm(aside[1], words) else "offered"


def _is_plainly_a_firm(remark: str, words: Sequence[str]) -> bool:
    """By its legal form, by a capital within it ("LabCorp"), or by its fame."""
    has_form = len(remark.split()) > len(words) and remark.split()[-1].lower().replace(".", "") in _REGISTERED
    return has_form or bool(re.fullmatch(r"[A-Z][a-z]{2,}[A-Z]\w+", remark)) or is_brand("".join(words))


def longer_forms(index: NameIndex, entities: Iterable[tuple[str, str, EntityKind]]) -> list[Key]:
    """Those of these entities, each an id, a name and a kind, whose names begin with a watched one or reword it.

    "Cisco Systems" is Cisco and "Cisco Webex" is its product, while "Apple Bank" is only offered for Apple.
    """
    keys = []
    for key, spelling, kind in entities:
        words = name_words(spelling)
        known = {name for name, _ in index.forms(words)}
        keys += [Key(key, name, "offered", None) for name, form in index.forms(words) if form == "likely"]
        for length in range(len(words) - 1, 0, -1):
            for name, form in index.forms(words[:length]):
                is_same = form == "given" and is_distinctive(words[:length]) and _TRADES.issuperset(words[length:])
                if name in known or form not in SURE:
                    continue
                if is_same or kind == "product":
                    keys.append(Key(key, name, "longer", None))
                elif form == "given" and kind in ("organization", "other"):
                    keys.append(Key(key, name, "offered", None))
                known.add(name)
    return keys


def as_written(key: Key) -> str:
    """A short form as the list spells it, or else in capitals."""
    words = key.name.split()
    starts = (" ".join(words[:length]).rstrip(",") for length in range(1, len(words)))
    return next((start for start in starts if " ".join(name_words(start)) == key.words), (key.words or "").title())


def is_distinctive(words: Sequence[str]) -> bool:
    return len(words) > 1 or (len(words[0]) > 2 and zipf(words[0]) < _DISTINCTIVE)


def is_brand(word: str) -> bool:
    """Known all over the world. Russian keeps such a name in Latin letters, and respells towns, people and words."""
    return len(word) > 3 and zipf(word, "ru") > max(RARE, zipf(word) - 1) and not is_city(word)


def name_a_body(words: Iterable[str]) -> bool:
    """Whether one is a word such as "Systems", "Bank" or "Hospital"."""
    return any(word in _TRADES or word in INSTITUTION_WORDS for word in words)


def _without_formalities(name: str) -> str:
    """Without "The Trustees of", a state or country after a comma, or a legal form that only its stops give away."""
    name = _BODY.sub("", name)
    head, _, place = name.rpartition(",")
    bare = _DOTTED_FORM.sub("", (head if is_region("".join(name_words(place))) else name).strip())
    bare = _COUNTY.sub(r"\1 County", bare)
    return bare if _may_stand_alone(name_words(bare)) else name


def _short_forms(words: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], NameForm]]:
    for length in range(len(words) - 1, 0, -1):
        kept, dropped = words[:length], words[length:]
        if not _may_stand_alone(kept):
            continue
        is_telling = (length > 2 and name_a_body(kept)) or any(is_distinctive([word]) for word in kept)
        if _TRADES.issuperset(dropped):
            yield kept, "short" if is_distinctive(kept) else "likely"
        else:
            yield kept, "likely" if is_telling else "offered"


def _rewords(words: Sequence[str], whole: Sequence[str]) -> bool:
    """Half of a name's words or more, in any order: "Ulster University", but not the "San Diego" of its university."""
    is_most = set(whole).issuperset(words) and 2 * len(set(words)) >= max(4, len(whole))
    return is_most and (whole[0] in words or name_a_body(words)) and _may_stand_alone(words)


def _may_stand_alone(words: Sequence[str]) -> bool:
    """ "American" is no short form of American Airlines, nor "University" of any university."""
    key = "".join(words)
    is_place = is_region(key) or is_demonym(key)
    is_generic = all(word in _TRADES or word in INSTITUTION_WORDS or word.isdigit() for word in words)
    return len(key) > 1 and not (is_place or is_generic)
