"""The names that articles may give to a name on a watchlist, and how sure each is."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..incidents.entities.names import initials, name_words
from ..schemas.entity import EntityKind, entity_id
from ..schemas.watchlist import SURE, NameForm, WatchedName
from ..store.alerts.watchlists import Key
from ..text.english.naming import COMPANY_WORDS, INSTITUTION_WORDS
from ..text.english.places import is_city, is_demonym, is_region
from ..text.frequencies import is_ordinary, zipf

_ASIDE = re.compile(r"\(([^()]*)\)")
_ALSO = re.compile(
    r"(?:formerly|previously|now|also|aka|a\.k\.a\.|fka|dba|d/b/a|t/a|trading as)(?: known as)?:? (.+)", re.I
)
_TRADING_AS = re.compile(r",? (?:d/?b/?a|t/a|trading as|doing business as) ", re.I)
_DOTTED_FORM = re.compile(r",? (?:[A-Z]\.){2,}[A-Z]\.?$")
_WITHOUT_UMLAUTS = str.maketrans(dict(zip("äöüøåÄÖÜØÅ", ["ae", "oe", "ue", "oe", "aa"] * 2, strict=True)))
_TRADES = COMPANY_WORDS | {"platforms", "worldwide", "holding", "motor", "restaurant", "restaurants", "company"}
_PRECEDENCE = ("given", "short", "likely", "faint", "offered")
_DISTINCTIVE = 4.0
"""On the Zipf scale. "Cisco" is below it, and "Delta" and "Apple" are above."""


class NameIndex:
    """A watchlist's names, by the words of each of their forms."""

    def __init__(self, keys: Iterable[Key]) -> None:
        self._forms: dict[str, list[tuple[str, NameForm]]] = {}
        self.first_words: dict[str, int] = {}
        """Each with the most words of a form that it begins."""
        self._searched: set[str] = set()
        for key in keys:
            if key.words:
                self._forms.setdefault(key.words.replace(" ", ""), []).append((key.name, key.form))
                words = key.words.split()
                self.first_words.setdefault("".join(words), 1)
                self.first_words[words[0]] = max(len(words), self.first_words.get(words[0], 0))
                self._searched |= {key.words} if key.form in ("given", "short", "likely") else set()

    def rarest_words(self) -> set[str]:
        """One of each form that is looked for in articles."""
        return {min(words.split(), key=zipf) for words in self._searched}

    def forms(self, words: Iterable[str]) -> Sequence[tuple[str, NameForm]]:
        return self._forms.get("".join(words), ())


def keys_of(watched: WatchedName) -> list[Key]:
    """Each form of the name and its aliases, the surest way that it comes about. An answer beats what is derived."""
    spellings = [watched.name, *watched.aliases]
    spellings += [spelling.translate(_WITHOUT_UMLAUTS) for spelling in spellings if not spelling.isascii()]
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
        words = name_words(_without_ending(name))
        yield from ((name_words(name), "given"), (words, "given"))
        yield from _short_forms(words)
        if len(words) == 2 and _may_stand_alone(words[1:]) and not is_ordinary(words[1]):
            yield words[1:], "faint"  # a founder's surname
        capitals = "".join(re.findall(r"\b[A-Z](?=[a-z])", name)).lower()
        for letters in {initials(words), capitals[: len(words) + 1]}:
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
            yield words, "offered" if _may_be_a_place(aside[1], words) else "given"


def _may_be_a_place(remark: str, words: Sequence[str]) -> bool:
    """Such as "London", "EMEA", "Leeds, England" or "Head Office"."""
    is_plain = all(is_ordinary(word) or is_region(word) for word in words)
    return remark.isupper() or is_plain or is_region(words[-1]) or is_city("".join(words))


def longer_forms(index: NameIndex, entities: Iterable[tuple[str, str, EntityKind]]) -> list[Key]:
    """Those of these entities, each an id, a name and a kind, whose names begin with a watched one.

    "Cisco Systems" is Cisco and "Cisco Webex" is its product, while "Apple Bank" is only offered for Apple.
    """
    keys = []
    for key, spelling, kind in entities:
        words = name_words(spelling)
        known = {name for name, _ in index.forms(words)}
        for length in range(len(words) - 1, 0, -1):
            for name, form in index.forms(words[:length]):
                is_same = form == "given" and is_distinctive(words[:length]) and are_trades(words[length:])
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


def are_trades(words: Iterable[str]) -> bool:
    """Whether a firm's everyday name would leave these out."""
    return _TRADES.issuperset(words)


def _without_ending(name: str) -> str:
    """Without a state or country after a comma, or a legal form that only its stops give away."""
    head, _, place = name.rpartition(",")
    bare = _DOTTED_FORM.sub("", (head if is_region("".join(name_words(place))) else name).strip())
    return bare if _may_stand_alone(name_words(bare)) else name


def _short_forms(words: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], NameForm]]:
    for length in range(len(words) - 1, 0, -1):
        kept, dropped = words[:length], words[length:]
        if not _may_stand_alone(kept):
            continue
        is_telling = any(is_distinctive([word]) for word in kept)
        if are_trades(dropped):
            yield kept, "short" if is_distinctive(kept) else "likely"
        else:
            yield kept, "likely" if is_telling else "offered"


def _may_stand_alone(words: Sequence[str]) -> bool:
    """ "American" is no short form of American Airlines, nor "University" of any university."""
    key = "".join(words)
    is_place = is_region(key) or is_demonym(key)
    is_generic = all(word in _TRADES or word in INSTITUTION_WORDS or word.isdigit() for word in words)
    return len(key) > 1 and not (is_place or is_generic)
