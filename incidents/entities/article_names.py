"""An article's cast: everyone and everything that it names, each once, with its kind and its aliases."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ...schemas.entity import EntityKind, Relation
from ...text.english import naming
from ...text.english.places import is_region
from ...text.frequencies import is_ordinary, zipf
from ...text.words import plain
from ..standing import standing_at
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
_AGE = re.compile(r", \d\d,|, who\b|, (?:a|an) \d\d-year-old")
_LOCATIVE = re.compile(r"\b(?:in|near|across|outside|(?:city|town|village|island|province|state) of) $", re.IGNORECASE)
_NEXT_NAME = re.compile(r", ([A-Z][a-z]+(?: [A-Z][a-z]+)?)")
_PREPOSITION = re.compile(r"\b(?:in|near|of|from) $")
_PHRASE_ENDS = re.compile(
    r"[.,;:)\n]|$| (?:on|in|at|and|to|for|with|after|last|this|as|when|where|has|have|was|were)\b"
)
_WORD_BEFORE = re.compile(r"([a-z-]+),? (?:(?:called|named|dubbed|known as) )?[\"“‘']?$")
_WORDS_AFTER = re.compile(r"[\"”’']? ([a-z]+)(?: ([a-z]+))?")
_APPOSITION = re.compile(r"\.?, (?:a|an|the) ((?:[\w-]+ ){0,4}[\w-]+)")
_DESCRIBING = (
    naming.ORGANIZATION_NOUNS
    | naming.PLACE_NOUNS
    | naming.PERSON_NOUNS
    | naming.PRODUCT_NOUNS
    | naming.MALWARE_WORDS
    | naming.GANG_WORDS
    | naming.TITLES
)
_NOT_THE_THING = ("attack", "infection", "protection", "scanner", "researcher", "researchers", "analyst", "incident")
_NOTHING_OWNED = re.compile(r"[,.]|$| (?:is|was|has|had|said|says|will|and|on|in|Inc)\b")
_CUED_SPOTS = 12
"""So many of a name's spots are read for cues, so that a book costs no more for each name."""


@dataclass(eq=False, slots=True)
class Member:
    """One entity, as one article knows it."""

    name: str
    words: tuple[str, ...]
    spots: list[Spot]
    aliases: dict[str, Relation] = field(default_factory=dict)
    """By spelling."""
    nouns: set[str] = field(default_factory=set)
    """What the article calls it: "retailer", "city"."""
    cues: Counter[EntityKind] = field(default_factory=Counter)
    in_headline: bool = False
    leads_headline: bool = False
    """The headline opens with it, and goes on to say what it did or suffered."""
    standing: int = 0
    """Above zero if the article mostly treats it as a party, and below if as a source."""

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def kind(self) -> EntityKind | None:
        return self.cues.most_common(1)[0][0] if self.cues else None

    @property
    def is_of_doubtful_kind(self) -> bool:
        """Nothing tells its kind, or only that it is spelt as a person's name would be."""
        return self.cues.most_common() in ([], [("person", 1)])

    @property
    def is_organization(self) -> bool:
        return self.kind == "organization" or (
            self.standing > 0 and (self.is_of_doubtful_kind or self.kind == "product")
        )


class Cast:
    """Built from the spots of an article's names, each with the kind that its role suggests, if any."""

    def __init__(self, text: str, title: str, spots: Iterable[tuple[Spot, EntityKind | None]]) -> None:
        self._text, self._title = text, title
        self._by_key: dict[str, Member] = {}
        self._keys: dict[Spot, str] = {}
        first_line = text.find("\n", 0, 200)
        self.headline_end = first_line if first_line > 0 and not text[:first_line].rstrip().endswith(".") else 0
        for spot, hint in spots:
            if words := name_words(spot.text):
                member = self._by_key.setdefault("".join(words), Member(_tidy(spot.text), words, []))
                self._keys[spot] = member.key
                member.spots.append(spot)
                member.in_headline |= spot.field == "title" or spot.end <= self.headline_end
                member.leads_headline |= spot.start == 0 and member.in_headline and not self._is_label(spot)
                if len(member.spots) <= _CUED_SPOTS:
                    self._read_cues(member, spot)
                if hint:
                    member.cues[hint] = max(member.cues[hint], 2)
        self.spots = sorted((spot for spot in self._keys if spot.field == "text"), key=lambda spot: spot.start)
        self._starts = [spot.start for spot in self.spots]
        for member in self._by_key.values():
            _read_own_words(member)
            self._read_possessive(member)
        self._join_short_forms()
        self._join_stated_aliases()
        self.members = list(dict.fromkeys(self._by_key.values()))

    def member(self, spot: Spot) -> Member:
        return self._by_key[self._keys[spot]]

    def within(self, start: int, end: int) -> Sequence[Spot]:
        """The spots in the text that overlap a range."""
        first = bisect_left(self._starts, start)
        if first and self.spots[first - 1].end > start:
            first -= 1
        return self.spots[first : bisect_left(self._starts, end)]

    def _source_of(self, spot: Spot) -> str:
        return self._title if spot.field == "title" else self._text

    def _is_label(self, spot: Spot) -> bool:
        """A byline before a colon, or a mere word that a headline gave its capital."""
        first = re.split(r"\W", plain(spot.text))[0]
        return is_ordinary(first) or is_region(first) or self._source_of(spot).startswith(":", spot.end)

    def _read_possessive(self, member: Member) -> None:
        """A name that is never written without its "'s" has it as its own: "Macy's"."""
        spots = member.spots[:_CUED_SPOTS]
        endings = [self._source_of(spot)[spot.end : spot.end + 2] for spot in spots]
        as_a_noun = any(_NOTHING_OWNED.match(self._source_of(spot), spot.end + 2) for spot in spots)
        if all(ending in ("'s", "’s") for ending in endings) and (as_a_noun or len(spots) > 2):
            member.name += endings[0]

    def _read_cues(self, member: Member, spot: Spot) -> None:
        member.standing += standing_at(self._source_of(spot), spot.start, spot.end)
        if spot.titled:
            member.cues["person"] += 3
        if spot.field == "title":
            following = self._title[spot.end :].lower().split()[:3]
            if following and following[0] in naming.MALWARE_WORDS and set(following[1:2]).isdisjoint(_NOT_THE_THING):
                member.cues["malware"] += 1
            member.nouns |= naming.GANG_WORDS.intersection(following[:1])
            return
        before = self._text[max(0, spot.start - 40) : spot.start]
        if _AGE.match(self._text, spot.end):
            member.cues["person"] += 3
        located = _LOCATIVE.search(before) and _PHRASE_ENDS.match(self._text, spot.end) and spot.text[0].isupper()
        if located or self._text.startswith("-based", spot.end):
            member.cues["place"] = max(member.cues["place"], 4 if before.endswith("of ") else 1)
        within = _NEXT_NAME.match(self._text, spot.end)
        if within and is_region(plain(within[1]).replace(" ", "")) and _PREPOSITION.search(before):
            member.cues["place"] = max(member.cues["place"], 4)  # "in Eastmoor, Ohio"
        nouns = [word[1]] if (word := _WORD_BEFORE.search(before)) and not before.endswith(", ") else []
        if apposition := _APPOSITION.match(self._text, spot.end):
            nouns += [word for word in apposition[1].split() if word in _DESCRIBING][:1]
        if after := _WORDS_AFTER.match(self._text, spot.end):
            classes = [word for word in after.groups() if word in naming.MALWARE_WORDS | naming.GANG_WORDS]
            nouns += classes[-1:] if after[1] in classes and after[2] not in _NOT_THE_THING else []
        for noun in _DESCRIBING.intersection(nouns):
            member.nouns.add(noun)
            member.cues[kind_of_noun(noun)] += 3

    def _join_short_forms(self) -> None:
        """A surname, initials or a company's first word, where only one of the cast answers to it."""
        members = list(self._by_key.values())
        fuller: dict[str, dict[Member, Relation]] = {}
        for member in members:
            for key, relation in _short_forms(member):
                fuller.setdefault(key, {})[member] = relation
        for short in sorted(members, key=lambda member: -len(member.words)):
            options = {self._by_key[full.key]: relation for full, relation in fuller.get(short.key, {}).items()}
            options.pop(short, None)
            if len(options) == 1:
                [(full, relation)] = options.items()
                if short.name.isupper() if relation == "initials" else short.kind != "place" or full.kind == "person":
                    self._join(full, short, relation)
                    if short.key == full.words[-1] and full.kind == "person":
                        full.cues["person"] += 2  # a firm is seldom called by its last word

    def _join_stated_aliases(self) -> None:
        listing: Member | None = None
        for spot, following in pairwise(self.spots):
            between = self._text[spot.end : following.start] if following.start - spot.end < 100 else "."
            one, other = self.member(spot), self.member(following)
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

    def _join(self, member: Member, alias: Member, relation: Relation) -> None:
        if member is alias:
            return
        member.aliases |= alias.aliases | {alias.name: relation}
        member.spots = sorted(member.spots + alias.spots, key=lambda spot: (spot.field == "title", spot.start))
        member.nouns |= alias.nouns
        member.cues.update(alias.cues)
        member.in_headline |= alias.in_headline
        member.leads_headline |= alias.leads_headline
        member.standing += alias.standing
        for spot in alias.spots:
            self._by_key[self._keys[spot]] = member


def kind_of_noun(noun: str) -> EntityKind:
    if noun in naming.MALWARE_WORDS:
        return "malware"
    if noun in naming.PLACE_NOUNS:
        return "place"
    if noun in naming.PERSON_NOUNS | naming.TITLES:
        return "person"
    return "product" if noun in naming.PRODUCT_NOUNS else "organization"


def _read_own_words(member: Member) -> None:
    written = {plain(word).strip(".,") for spot in member.spots[:_CUED_SPOTS] for word in spot.text.split()[1:]}
    written |= set(member.words) if len(member.words) > 1 else set()
    member.nouns |= written & _DESCRIBING
    if CVE.fullmatch(member.name):
        member.cues["cve"] += 100
    elif any(spot.text.lower().startswith(("city of", "town of")) for spot in member.spots[:_CUED_SPOTS]):
        member.cues["place"] += 20
    elif written & (LEGAL_FORMS | naming.COMPANY_WORDS | naming.INSTITUTION_WORDS):
        member.cues["organization"] += 20
    elif member.words[-1] in naming.MALWARE_WORDS:
        member.cues["malware"] += 20
    elif member.words[-1] in naming.PLACE_WORDS:
        member.cues["place"] += 20
    elif is_region(member.key):
        member.cues["place"] += 4
    elif _looks_like_a_person(member):
        member.cues["person"] += 1


def _looks_like_a_person(member: Member) -> bool:
    """A given name is common in every language, and an ordinary word in none."""
    words = member.words
    plain_words = len(words) in (2, 3) and member.name.replace(".", "").replace(" ", "").isalpha()
    if not plain_words or member.name.isupper() or any(is_ordinary(word) for word in words if len(word) > 1):
        return False
    return zipf(words[0]) >= 3.8 and zipf(words[-1]) < zipf(words[0])


def _short_forms(member: Member) -> Iterable[tuple[str, Relation]]:
    words = member.words
    if len(words) < 2 or all(spot.field == "title" for spot in member.spots):
        return
    if len(words) > 2:
        yield initials(words[:-1]) + words[-1], "short"  # "UW Medicine"
    if len(words) > 2 or "&" in member.name:
        yield initials(words), "initials"
        yield "".join(word[0] for word in plain(member.name).split()), "initials"  # "DoD"
    ends_in_a_word = (
        words[-1].isalpha()
        and " " in member.name
        and (words[-1] in ("ii", "iii") or member.name[-1].islower() or member.name.isupper())
    )
    if member.kind in ("person", None) and len(words) <= 4 and ends_in_a_word and " of " not in member.name:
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
