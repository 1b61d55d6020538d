"""Everyone and everything that one article names, each once, with its aliases."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ...schemas.entity import EntityKind, Relation
from ...text.english import naming
from ...text.english.places import is_region
from ...text.words import plain
from .names import LEGAL_FORMS, initials, name_words
from .spotting import Spot

CVE = re.compile(r"CVE[-\u2010-\u2015 ]?(\d{4})[-\u2010-\u2015 ](\d{4,})", re.IGNORECASE)

_QUOTES = "\"'“”‘’"
_CLASS = r"(?: (?:\w+ )?(?:group|gang|ransomware|malware|trojan|botnet|team|crew))?"
_STATED = re.compile(
    rf"[{_QUOTES}]?{_CLASS}\.?[ ,(—–-]+(?:(?:a|an|the) [\w -]{{1,40}}? )?(?:(?:which|who|that) )?(?:(?:is|was|are) )?"
    r"(?:(?:also|otherwise|better|formerly|previously|commonly|widely|sometimes|variously|now) )*"
    r"(?:(?:known|tracked|referred to|doing business|trading)(?: (?:to|by) [\w ]{1,25}?)? as|a\.?k\.?a\.?|alias|d/?b/?a"
    rf"|(?<=also )called|(?<=formerly )called|formerly|renamed),? (?:the )?[{_QUOTES}]?"
)
_ANOTHER_ALIAS = re.compile(rf"[{_QUOTES}]?(?:,[{_QUOTES}]? ?|,?[{_QUOTES}]? (?:and|or) | ?/ ?)[{_QUOTES}]?")
_KNOWN_AS = re.compile(rf"\b(?:group|gang|actor|malware),? (?:\w+ ){{0,2}}(?:known|tracked) as [{_QUOTES}]?$")
_VERB_FOLLOWS = re.compile(r" (?:is|was|has|had|said|are|were|have|will|\w+ed)\b")
_BRACKET = re.compile(rf"\.? ?\([{_QUOTES}]?")
_MALWARE_FOLLOWS = re.compile(
    rf"[{_QUOTES}]? (?:{'|'.join(sorted(naming.MALWARE_WORDS))})\b"
    r"(?! (?:attack|incident|infection|protection|research))"
)
_GANG_FOLLOWS = re.compile(rf"[{_QUOTES}]?\)(?: \w+)? (?:group|gang|crew|ransomware|malware)\b", re.IGNORECASE)
_NOTHING_OWNED = re.compile(r"[,.]|$| (?:is|was|has|had|said|says|will|and|on|in|Inc)\b")
_SPOTS_READ = 12
"""Of one name, so that a book costs no more for each name than an article does."""


@dataclass(eq=False, slots=True)
class NamedEntity:
    """One entity, as one article knows it."""

    name: str
    words: tuple[str, ...]
    spots: list[Spot]
    aliases: dict[str, Relation] = field(default_factory=dict)
    """By spelling."""
    kind: EntityKind | None = None
    """Only where its name or its title shows it."""

    @property
    def key(self) -> str:
        return "".join(self.words)


class ArticleNames:
    def __init__(self, text: str, title: str, spots: Iterable[Spot]) -> None:
        self._text, self._title = text, title
        self._by_key: dict[str, NamedEntity] = {}
        self._keys: dict[Spot, str] = {}
        for spot in spots:
            if words := name_words(spot.text):
                entity = self._by_key.setdefault("".join(words), NamedEntity(_tidy(spot.text), words, []))
                self._keys[spot] = entity.key
                entity.spots.append(spot)
        self.spots = sorted((spot for spot in self._keys if spot.field == "text"), key=lambda spot: spot.start)
        self._starts = [spot.start for spot in self.spots]
        for entity in self._by_key.values():
            entity.spots.sort(key=_text_first)
            entity.name = _usual_spelling(entity.spots[:_SPOTS_READ])
            entity.kind = self._kind_of(entity)
            self._read_possessive(entity)
        self._join_short_forms()
        self._join_stated_aliases()
        self.entities = list(dict.fromkeys(self._by_key.values()))

    def at(self, spot: Spot) -> NamedEntity:
        return self._by_key[self._keys[spot]]

    def called(self, spelling: str) -> NamedEntity | None:
        return self._by_key.get("".join(name_words(spelling)))

    def within(self, start: int, end: int) -> Sequence[Spot]:
        """The spots in the text that overlap a range."""
        first = bisect_left(self._starts, start)
        if first and self.spots[first - 1].end > start:
            first -= 1
        return self.spots[first : bisect_left(self._starts, end)]

    def _source_of(self, spot: Spot) -> str:
        return self._title if spot.field == "title" else self._text

    def _kind_of(self, entity: NamedEntity) -> EntityKind | None:
        spots = entity.spots[:_SPOTS_READ]
        written = {plain(word).strip(".,") for spot in spots for word in spot.text.split()[1:]}
        written |= set(entity.words) if len(entity.words) > 1 else set()
        if CVE.fullmatch(entity.name):
            return "cve"
        if any(spot.text.lower().startswith(("city of", "town of")) for spot in spots):
            return "place"
        if written & (LEGAL_FORMS | naming.COMPANY_WORDS | naming.INSTITUTION_WORDS):
            return "organization"
        if entity.words[-1] in naming.PLACE_WORDS or is_region(entity.key):
            return "place"
        classed = sum(bool(_MALWARE_FOLLOWS.match(self._source_of(spot), spot.end)) for spot in spots)
        if entity.words[-1] in naming.MALWARE_WORDS or 4 * classed >= len(spots):
            return "malware"
        return "person" if any(spot.titled for spot in spots) and len(entity.words) > 1 else None

    def _read_possessive(self, entity: NamedEntity) -> None:
        """A name that is never written without its "'s" has it as its own: "Macy's"."""
        spots = entity.spots[:_SPOTS_READ]
        endings = [self._source_of(spot)[spot.end : spot.end + 2] for spot in spots]
        as_a_noun = any(_NOTHING_OWNED.match(self._source_of(spot), spot.end + 2) for spot in spots)
        if all(ending in ("'s", "’s") for ending in endings) and (as_a_noun or len(spots) > 2):
            entity.name += endings[0]

    def _join_short_forms(self) -> None:
        """A surname, initials or a company's first word, where only one name answers to it."""
        entities = list(self._by_key.values())
        fuller: dict[str, dict[NamedEntity, Relation]] = {}
        for entity in entities:
            for key, relation in _short_forms(entity):
                fuller.setdefault(key, {})[entity] = relation
        for short in sorted(entities, key=lambda entity: -len(entity.words)):
            options = {self._by_key[full.key]: relation for full, relation in fuller.get(short.key, {}).items()}
            options.pop(short, None)
            if len(options) == 1:
                [(full, relation)] = options.items()
                if sum(spot.field == "text" and spot.start < full.spots[0].start for spot in short.spots) > 2:
                    continue  # a name is given in full before it is shortened
                if short.name.isupper() if relation == "initials" else short.kind != "place" or full.kind == "person":
                    self._join(full, short, relation)

    def _join_stated_aliases(self) -> None:
        listing: NamedEntity | None = None
        for spot, following in pairwise(self.spots):
            between = self._text[spot.end : following.start] if following.start - spot.end < 100 else "."
            one, other = self.at(spot), self.at(following)
            continues = _ANOTHER_ALIAS.fullmatch(between) and not _VERB_FOLLOWS.match(self._text, following.end)
            if continues and not listing and _KNOWN_AS.search(self._text, max(0, spot.start - 50), spot.start):
                listing = one  # "the group, known as Grey Heron or Mistral Owl"
            if _STATED.fullmatch(between) or (listing and continues):
                listing = one
                self._join(one, other, "stated")
                continue
            listing = None
            if _BRACKET.fullmatch(between) and _abbreviates(following.text, spot.text):
                self._join(one, other, "initials")
            elif _BRACKET.fullmatch(between) and _GANG_FOLLOWS.match(self._text, following.end):
                self._join(one, other, "stated")

    def _join(self, entity: NamedEntity, alias: NamedEntity, relation: Relation) -> None:
        if entity is alias:
            return
        entity.aliases |= alias.aliases | {alias.name: relation}
        entity.spots = sorted(entity.spots + alias.spots, key=_text_first)
        entity.kind = entity.kind or alias.kind
        for spot in alias.spots:
            self._by_key[self._keys[spot]] = entity


def _short_forms(entity: NamedEntity) -> Iterable[tuple[str, Relation]]:
    words = entity.words
    if len(words) < 2 or all(spot.field == "title" for spot in entity.spots):
        return
    if len(words) > 2:
        yield initials(words[:-1]) + words[-1], "short"  # "UW Medicine"
    if len(words) > 2 or "&" in entity.name:
        yield initials(words), "initials"
        yield "".join(word[0] for word in plain(entity.name).split()), "initials"  # "DoD"
    ends_in_a_word = (
        words[-1].isalpha()
        and " " in entity.name
        and (words[-1] in ("ii", "iii") or entity.name[-1].islower() or entity.name.isupper())
    )
    if entity.kind in ("person", None) and len(words) <= 4 and ends_in_a_word and " of " not in entity.name:
        surname = words[-2] if words[-1] in ("jr", "sr", "ii", "iii") else words[-1]
        yield surname, "short"
        yield words[0] + surname, "short"
    for length in range(len(words) - 1, 0, -1):
        if words[length] not in naming.COMPANY_WORDS:
            break
        yield "".join(words[:length]), "short"


def _abbreviates(short: str, full: str) -> bool:
    """Whether the capitals of `short` come in that order in a name of several words, the first at its start."""
    letters = [letter for letter in short.lower() if letter.isalnum()]
    remaining = iter(full.lower())
    in_capitals = sum(letter.isupper() for letter in short) >= 2 and " " not in short
    starts_alike = " " in full and short[0].lower() == full[0].lower()
    return in_capitals and starts_alike and all(letter in remaining for letter in letters)


def _tidy(spelling: str) -> str:
    if code := CVE.fullmatch(spelling):
        return f"CVE-{code[1]}-{code[2]}"
    return " ".join(spelling.split())[:120]


def _usual_spelling(spots: Sequence[Spot]) -> str:
    """The first in the text that is not all in capitals, as an opening or a headline may be."""
    return _tidy(min(spots, key=lambda spot: (spot.field == "title", sum(map(str.isupper, spot.text)) > 5)).text)


def _text_first(spot: Spot) -> tuple[bool, int]:
    return spot.field == "title", spot.start
