"""Which of an article's names each argument holds. No pronoun or description is guessed to mean one."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...schemas.entity import EntityLink, Evidence, entity_id
from ...schemas.event import Argument, Event, Span
from ...schemas.ontology import Role, Schema
from ...text.english import naming
from ...text.english.words import FUNCTION_WORDS
from ...text.frequencies import RARE, guess_language, is_ordinary, zipf
from ...text.words import HAN, plain
from .article_names import CVE, ArticleNames, NamedEntity
from .names import is_common, read_name
from .roles import holds_names, suggested_kind
from .spotting import Spot, Spotter

_EDGES = re.compile(r"(?:(?:[Tt]he|[Ii]ts|[Tt]heir) )?[\"“‘']?(.*?)(?:['’]s|[\"”’',;:])*", re.DOTALL)
_SMALL_WORDS = frozenset(["of", "for", "and", "&", "the", "de", "la", "van", "von", "on"])
_LOCATED = re.compile(r"\b(?:in|near|across|from|outside) (?:the )?(?:[a-z]+ )?$")
_INDEFINITE = re.compile(r"\b(?:an?|another|one|other|any|every|each|some|many) (?:[\w-]+ ){0,2}$", re.IGNORECASE)
_MODIFIER = re.compile(r"-(?:based|owned|led|backed|run|linked|sponsored|related|born|listed)\b")
_OF_A_GOVERNMENT = naming.PLACE_NOUNS | naming.BELONGINGS | {"government", "council", "municipal"}
_EVERYDAY = 4.0
"""On the Zipf scale. "Hotels" is above it, though it is as common in other languages as a name would be."""
_SPEAKS = r"(?:['’]s| (?:is|was|has|said|says))\b"
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_UNSPACED = re.compile(f"[{HAN}]")
_SUBJECT = Role(name="subject", kind="party", identifies=True)


@dataclass(frozen=True, slots=True)
class Reference:
    entity: NamedEntity
    evidence: Spot

    def link(self, role: Role | None) -> EntityLink:
        """Its kind is `other` unless the schema or the name shows it."""
        entity, spot = self.entity, self.evidence
        declared = role.entity if role and role.entity != "none" else None
        kind = declared or entity.kind or (role and suggested_kind(role)) or "other"
        evidence = Evidence(text=spot.text, start=spot.start, end=spot.end, field=spot.field)
        return EntityLink(id=entity_id(entity.key), name=entity.name, kind=kind, evidence=evidence)


class Linker:
    def __init__(self, text: str, title: str, events: Sequence[Event], schema: Schema) -> None:
        self._text, self._schema = text, schema
        self.cased = not (text[:2000].islower() or text[:2000].isupper())
        self.language = guess_language(_WORD.findall(plain(text[:1500])))
        self._spotter = Spotter(text, title)
        self.headline = self._spotter.title
        self._subjects = dict.fromkeys(filter(None, (event.report.subject for event in events if event.report)))
        self.names = ArticleNames(text, self.headline, self._spots(events))
        self._found: dict[tuple[int, int, int], list[Reference]] = {}

    def of(self, role: Role, argument: Argument) -> list[Reference]:
        """The names in an argument, the main one first."""
        span = argument.refers_to or argument
        if (key := (id(role), span.start, span.end)) not in self._found:
            self._found[key] = self._named_in(span, role) if _is_worded(role) else []
        return self._found[key]

    def of_subject(self, subject: Evidence) -> Reference | None:
        """None for a description."""
        if entity := self.names.called(subject.text):
            return Reference(entity, Spot(subject.text, subject.start, subject.end, subject.field))
        spots = self.names.within(subject.start, subject.end) if subject.field == "text" else ()
        opens_it = spots and self._text[subject.start : max(subject.start, spots[0].start)].lower() in ("", "the ")
        return Reference(self.names.at(spots[0]), spots[0]) if opens_it and len(spots) > 1 else None

    def _spans(self, events: Sequence[Event]) -> Iterator[tuple[Role, Span]]:
        """Those that may be names. A reader's subject comes first."""
        for subject in self._subjects:
            if subject.field == "text":
                yield _SUBJECT, Span(text=subject.text, start=subject.start, end=subject.end)
        for event in events:
            event_type = self._schema.event_type(event.event_type)
            for role in event_type.roles if event_type else ():
                if _is_worded(role) and holds_names(role):
                    yield from ((role, value.refers_to or value) for value in event.arguments.get(role.name, ()))

    def _spots(self, events: Sequence[Event]) -> list[Spot]:
        """An argument that is a name from end to end knows its extent better than capitals do."""
        spotted = dict.fromkeys(self._spotter.spots() if self.cased else ())
        in_text = [spot for spot in spotted if spot.field == "text"]
        ends = [spot.end for spot in in_text]
        given: dict[int, Spot] = {}
        for role, span in self._spans(events):
            first = bisect_left(ends, span.start + 1)
            inside = [spot for spot in in_text[first : first + 12] if spot.start < span.end]
            if (whole := self._whole_name(span, role, inside)) and whole.start not in given:
                given[whole.start] = whole
                for spot in inside:
                    spotted.pop(spot, None)
        if self.language == "de":
            names = {word for spot in given.values() for word in spot.text.split()[:1]}
            spotted = {spot: None for spot in spotted if not _pads_a_name(spot, names)}
        headlined = [
            Spot(subject.text, subject.start, subject.end, "title")
            for subject in self._subjects
            if subject.field == "title" and _is_capitalised(subject.text)
        ]
        codes = [Spot(code[0], *code.span()) for code in CVE.finditer(self._text)]
        coded = {position for code in codes for position in range(code.start, code.end)}
        others = (spot for spot in (*spotted, *given.values()) if spot.field == "title" or spot.end - 1 not in coded)
        ordered = dict.fromkeys([*others, *codes, *headlined])
        return sorted(ordered, key=lambda spot: (spot.field == "title", spot.start))

    def _whole_name(self, span: Span, role: Role, inside: list[Spot]) -> Spot | None:
        edges = _EDGES.fullmatch(span.text)
        if not edges or not edges[1].strip() or len(edges[1]) > 120:
            return None
        spot = Spot(edges[1], span.start + edges.start(1), span.start + edges.end(1))
        if role.kind == "identifier":
            return spot if not CVE.search(spot.text) or CVE.fullmatch(spot.text) else None
        if role.kind == "place" and len(inside) == 1 and inside[0].start == spot.start and inside[0].end > spot.end:
            # "[Eastmoor] Police" holds a place, and "[Eastmoor] Valley" only part of one.
            return None if inside[0].text.rpartition(" ")[2].lower() in naming.PLACE_WORDS else spot
        # Only English capitals are read well enough to overrule the argument.
        overruled = (other.start < spot.start or other.end > spot.end or other.titled for other in inside)
        if self.language == "en" and any(overruled):
            return None
        if len(inside) == 1 and inside[0].text == spot.text:
            return inside[0]
        if "\n" in spot.text or (inside and self._spotter.is_in_title_case(spot.start)):
            return None  # "Acme Buys Globex"
        if self._is_lower_case_name(spot.text, role):
            return spot
        name = read_name(spot.text, self.cased)
        if name is None or name.form != "proper":
            return None
        if not self.cased or _UNSPACED.search(spot.text):
            return spot
        words = spot.text.split()
        listed = len(inside) > 1 and (" and " in spot.text or "(" in spot.text or bool(_MODIFIER.search(spot.text)))
        listed = listed and not (len(inside) == 2 and self._is_one_firm(spot.text))
        owned = len(inside) > 1 and " " in inside[-1].text and re.search("['’]s ", spot.text)
        if (
            listed
            or owned
            or _MODIFIER.search(words[-1])
            or not (_is_capitalised(spot.text) or "." in words[0][1:-1])
            or self._spotter.is_description(spot.start, spot.end)
        ):
            return None
        return spot

    def _is_one_firm(self, words: str) -> bool:
        """ "Dorn and Bexley has ..." is one name, and "Dorn and Bexley have ..." two."""
        return " and " in words and any(f"{words} {verb} " in self._text for verb in ("is", "was", "has", "says"))

    def _is_lower_case_name(self, word: str, role: Role) -> bool:
        """No English word, and treated as a party is: "adidas said"."""
        if role.kind != "party" or not role.identifies or not (word.isalpha() and word.islower()):
            return False
        is_known = is_ordinary(word) or is_common(word) or word in FUNCTION_WORDS or word in naming.NEVER_NAMES
        if is_known or self.language != "en":
            return False
        if re.search(rf"(?<![Tt]he )(?<![Aa] )\b{word}{_SPEAKS}", self._text):
            return True
        return RARE < zipf(word) < _EVERYDAY and not re.search(
            rf"\b(?:[Tt]he|[Aa]n?) {word}\b", self._text
        )  # "the gunman"

    def _named_in(self, span: Span, role: Role) -> list[Reference]:
        direct: list[Reference] = []
        owners: list[Reference] = []
        for spot in self.names.within(span.start, span.end)[:8]:
            entity = self.names.at(spot)
            before, after = self._text[span.start : max(span.start, spot.start)], self._text[spot.end : span.end]
            if role.kind != "place" and (_MODIFIER.match(after) or _LOCATED.search(before)):
                continue
            if role.kind == "party" and (entity.key in ("us", "uk", "eu") or _INDEFINITE.match(before)) and after:
                continue  # "US customers", "a Texas hospital"
            if not holds_names(role) and entity.kind in (None, "place"):
                continue
            rest = [word for word in _WORD.findall(after.lower()) if word not in FUNCTION_WORDS and word != "s"]
            is_government = all(word.removesuffix("s") in _OF_A_GOVERNMENT for word in rest)
            if role.kind == "party" and entity.kind == "place" and not is_government:
                continue  # "the Ohio hospital", but not "Eastmoor's computer systems"
            owns = bool(rest) and rest[-1] not in naming.MALWARE_WORDS | naming.GANG_WORDS and after[:1] in " '’"
            is_owner = (owns or before.endswith(" of ")) and entity.kind != "place"
            (owners if is_owner else direct).append(Reference(entity, spot))
        return direct + owners  # "Acme chief Jo Park" is a person


def _is_worded(role: Role) -> bool:
    return role.type == "text" and role.kind not in ("time", "amount", "count") and role.entity != "none"


def _is_capitalised(words: str) -> bool:
    return all(not word.islower() or word in _SMALL_WORDS for word in words.split()) and "," not in words


def _pads_a_name(spot: Spot, first_words: set[str]) -> bool:
    """German capitalises nouns, so "Autozulieferer Norvane" is no fuller name. A given name is known in English."""
    words = spot.text.split()
    return not first_words.isdisjoint(words) and any(
        word not in first_words and zipf(plain(word)) <= RARE for word in words
    )
