"""Which of an article's cast each argument means, whether it gives the name or only says "the company"."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...schemas.entity import EntityKind, EntityLink, Evidence, entity_id
from ...schemas.event import Argument, Event, Span
from ...schemas.ontology import Role, Schema
from ...text.english import naming
from ...text.english.words import FUNCTION_WORDS
from ...text.frequencies import RARE, guess_language, zipf
from ...text.words import HAN, plain
from .article_names import CVE, Cast, Member, kind_of_noun
from .names import is_common, read_name
from .roles import holds_names, suggested_kind
from .spotting import Spot, Spotter

LEAD = 600
"""Characters in which an article says what it is about."""
_NEAR, _FAR = 300, 3000
_SURE_ENOUGH = 3.5

_EDGES = re.compile(r"(?:(?:[Tt]he|[Ii]ts|[Tt]heir) )?[\"“‘']?(.*?)(?:['’]s|[\"”’',;:])*", re.DOTALL)
_SMALL_WORDS = frozenset(["of", "for", "and", "&", "the", "de", "la", "van", "von", "on"])
_LOCATED = re.compile(r"\b(?:in|near|across|from|outside) (?:the )?(?:[a-z]+ )?$")
_DEFINITE = re.compile(r"\b(?:the|this|that|its|our) (?:[\w-]+ ){0,3}$", re.IGNORECASE)
_INDEFINITE = re.compile(r"\b(?:an?|another|one|other|any|every|each|some|many) (?:[\w-]+ ){0,2}$", re.IGNORECASE)
_ARTICLE = re.compile(r"\b[Aa]n? $")
_MODIFIER = re.compile(r"-(?:based|owned|led|backed|run|linked|sponsored|related|born|listed)\b")
_OWNED = re.compile(r"(?:['’]s?)? (?:[a-z-]+ )?")
_OWNER_FOLLOWS = re.compile(r" (?:of|at) (?:the )?(?:[a-z-]+ ){0,3}|,? ")
_OF_A_GOVERNMENT = naming.PLACE_NOUNS | frozenset(
    [
        "government",
        "council",
        "municipal",
        "official",
        "employee",
        "staff",
        "computer",
        "system",
        "network",
        "server",
        "website",
    ]
)
_NEWS_AGENCIES = frozenset(["ap", "afp", "reuters", "associatedpress", "cnn", "bbc", "upi", "bloomberg", "xinhua"])
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_PRONOUNS: dict[str, EntityKind] = {
    **dict.fromkeys(["it", "its", "itself", "we", "our"], "organization"),
    **dict.fromkeys(["he", "him", "his", "she", "her"], "person"),
}
_UNSPACED = re.compile(f"[{HAN}]")


@dataclass(frozen=True, slots=True)
class Reference:
    member: Member
    evidence: Spot
    direct: bool
    """The argument is the member itself, and not its customers or its servers."""


class References:
    """The entities of one article's events."""

    def __init__(self, text: str, title: str, events: Sequence[Event], schema: Schema) -> None:
        self._text, self._schema = text, schema
        self.cased = not (text[:2000].islower() or text[:2000].isupper())
        self.language = guess_language(_WORD.findall(plain(text[:1500])))
        self._spotter = Spotter(text, title)
        self.headline = self._spotter.title
        self.cast = Cast(text, self.headline, self._spots(events))
        self.headlined = [member for member in self.cast.members if member.in_headline]
        self._roles: dict[tuple[Member, str], set[str]] = {}
        self._parts: dict[Member, set[Role]] = {}
        self._first_in: dict[str, list[Member]] = {}
        self._found: dict[tuple[str, str, int, int], list[Reference]] = {}
        described = []
        for event, role, argument in self._arguments(events):
            found = self._found[_place(event, role, argument)] = self._named_in(argument, role)
            described += [] if found else [(event, role, argument)]
            for reference in found:
                self._roles.setdefault((reference.member, event.event_type), set()).add(role.name)
                self._parts.setdefault(reference.member, set()).add(role)
                self._first_in.setdefault(role.name, [reference.member])
        for event, role, argument in described if self.language == "en" else ():
            if (role.kind in ("party", "place") or role.identifies) and (meant := self._meant(event, role, argument)):
                self._found[_place(event, role, argument)] = [meant]

    def of(self, event: Event, role: Role, argument: Argument) -> list[Reference]:
        """What an argument refers to, the main thing first."""
        return self._found.get(_place(event, role, argument), [])

    def linked(self, event: Event) -> Event:
        """The event with an entity on each argument that has one."""
        event_type = self._schema.event_type(event.event_type)
        arguments = {}
        for name, values in event.arguments.items():
            role = event_type.role(name) if event_type else None
            arguments[name] = [self._linked(event, role, argument) if role else argument for argument in values]
        return event.model_copy(update={"arguments": arguments})

    def with_article(self, argument: Argument) -> str:
        """An argument's words, with the "a" or "an" that its span leaves out."""
        article = _ARTICLE.search(self._text, max(0, argument.start - 3), argument.start)
        return (article[0] if article else "") + argument.text

    def plays(self, member: Member, role: Role) -> bool:
        """Whether some event of the article has it in a role of this name."""
        return any(part.name == role.name for part in self._parts.get(member, ()))

    def opposes(self, member: Member, role: Role) -> bool:
        """Whether some event has it in quite another part, such as the attacker's or the tool's."""
        parts = self._parts.get(member, ())
        return any(
            part.name != role.name and part.kind != "place" and not part.identifies and holds_names(part)
            for part in parts
        )

    def _linked(self, event: Event, role: Role, argument: Argument) -> Argument:
        found = self.of(event, role, argument)
        link = link_to(found[0], role) if found else None
        return argument if link == argument.entity else argument.model_copy(update={"entity": link})

    def _arguments(self, events: Sequence[Event]) -> Iterator[tuple[Event, Role, Argument]]:
        for event in events:
            event_type = self._schema.event_type(event.event_type)
            for role in event_type.roles if event_type else ():
                if role.type == "text" and role.kind not in ("time", "amount", "count") and role.entity != "none":
                    yield from ((event, role, argument) for argument in event.arguments.get(role.name, ()))

    def _spots(self, events: Sequence[Event]) -> list[tuple[Spot, EntityKind | None]]:
        """An argument that is a name from end to end knows its extent better than capitals do."""
        spotted = list(self._spotter.spots()) if self.cased else []
        in_text = [spot for spot in spotted if spot.field == "text"]
        ends = [spot.end for spot in in_text]
        hints: dict[Spot, EntityKind | None] = dict.fromkeys(spotted)
        given: dict[int, tuple[Spot, EntityKind | None]] = {}
        for _, role, argument in self._arguments(events):
            span = argument.refers_to or argument
            first = bisect_left(ends, span.start + 1)
            inside = [spot for spot in in_text[first : first + 12] if spot.start < span.end]
            whole = self._whole_name(span, role, inside) if holds_names(role) else None
            if whole and whole.start not in given:
                given[whole.start] = whole, suggested_kind(role)
                for spot in inside:
                    hints.pop(spot, None)
        if self.language == "de":
            names = {word for spot, _ in given.values() for word in spot.text.split()[:1]}
            hints = {spot: hint for spot, hint in hints.items() if not _pads_a_name(spot, names)}
        ordered = [*hints.items(), *given.values()]
        return sorted(ordered, key=lambda pair: (pair[0].field == "title", pair[0].start))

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
        name = read_name(spot.text, self.cased)
        if name is None or name.form != "proper":
            return None
        if not self.cased or _UNSPACED.search(spot.text):
            return spot
        words = spot.text.split()
        capitalised = all(not word.islower() or word in _SMALL_WORDS for word in words) and "," not in spot.text
        listed = len(inside) > 1 and (" and " in spot.text or "(" in spot.text or bool(_MODIFIER.search(spot.text)))
        listed = listed and not (len(inside) == 2 and self._is_one_firm(spot.text))
        owned = len(inside) > 1 and " " in inside[-1].text and re.search("['’]s ", spot.text)
        if (
            listed
            or owned
            or _MODIFIER.search(words[-1])
            or not (capitalised or "." in words[0][1:-1])
            or self._spotter.is_description(spot.start, spot.end)
        ):
            return None
        return spot

    def _is_one_firm(self, words: str) -> bool:
        """ "Dorn and Bexley has ..." is one name, and "Dorn and Bexley have ..." two."""
        return " and " in words and any(f"{words} {verb} " in self._text for verb in ("is", "was", "has", "says"))

    def _named_in(self, argument: Argument, role: Role) -> list[Reference]:
        span = argument.refers_to or argument
        found = []
        for spot in self.cast.within(span.start, span.end)[:8]:
            member = self.cast.member(spot)
            before, after = self._text[span.start : max(span.start, spot.start)], self._text[spot.end : span.end]
            if role.kind != "place" and (_MODIFIER.match(after) or _LOCATED.search(before)):
                continue
            if role.kind == "party" and (member.key in ("us", "uk", "eu") or _INDEFINITE.match(before)) and after:
                continue  # "US customers", "a Texas hospital"
            if not holds_names(role) and member.kind not in ("malware", "cve", "product", "organization", "person"):
                continue
            rest = [word for word in _WORD.findall(after.lower()) if word not in FUNCTION_WORDS and word != "s"]
            if role.kind == "party" and member.kind == "place" and not all(map(_is_of_a_government, rest)):
                continue  # "the Ohio hospital", but not "Eastmoor's computer systems"
            owns = bool(rest) and rest[-1] not in naming.MALWARE_WORDS | naming.GANG_WORDS and after[:1] in " '’"
            found.append(Reference(member, spot, (not owns and not before.endswith(" of ")) or member.kind == "place"))
        # "Acme chief Jo Park" is a person.
        return sorted(found, key=lambda reference: not reference.direct)

    def _meant(self, event: Event, role: Role, argument: Argument) -> Reference | None:
        if beside := self._beside(argument, role):
            return beside
        words = _WORD.findall(argument.text.lower().replace("’s", "").replace("'s", ""))
        nouns = [word for word in words if word in _PRONOUNS or _is_class(word)]
        if not nouns or len(words) > 6:
            return None
        noun = next((word for word in nouns if word not in _PRONOUNS and word not in naming.BELONGINGS), nouns[0])
        lead_in = self._text[max(0, argument.start - 40) : argument.start] + argument.text.lower().partition(noun)[0]
        owns = words[-1].removesuffix("s") in naming.BELONGINGS  # "city computers"
        if noun not in _PRONOUNS and (_INDEFINITE.search(lead_in) or not (_DEFINITE.search(lead_in) or owns)):
            return None
        wanted = _PRONOUNS.get(noun) or kind_of_noun(noun)
        if role.kind == "place" and wanted != "place":
            return None
        member = self._antecedent(event, role, argument, noun, wanted)
        if member is None:
            return None
        earlier = [spot for spot in self.cast.within(argument.start - _FAR, argument.start) if spot.text == member.name]
        direct = words[-1] == noun and noun not in ("its", "our", "his")
        return Reference(member, earlier[-1] if earlier else member.spots[0], direct)

    def _beside(self, argument: Argument, role: Role) -> Reference | None:
        """The name that an argument stops just short of: "Acme's [customers]", "[the retailer] Acme"."""
        if role.kind != "party":
            return None
        head = argument.text.lower().rpartition(" ")[2]
        is_belonging = head.removesuffix("s") in naming.BELONGINGS
        for spot in self.cast.within(argument.start - 30, argument.end + 45):
            member = self.cast.member(spot)
            owner = spot.end <= argument.start and _OWNED.fullmatch(self._text, spot.end, argument.start)
            follows = spot.start >= argument.end and _OWNER_FOLLOWS.fullmatch(self._text, argument.end, spot.start)
            if member.key in ("us", "uk", "eu") or _MODIFIER.match(self._text, spot.end):
                continue
            if is_belonging and ((owner and owner[0].strip(" '’s") == "") or (follows and len(follows[0]) > 2)):
                return Reference(member, spot, False)
            if follows and len(follows[0]) <= 2 and head in member.nouns:
                return Reference(member, spot, True)
        return None

    def _antecedent(self, event: Event, role: Role, argument: Argument, noun: str, wanted: EntityKind) -> Member | None:
        """The member that fits the words best, is nearest, and is most what the article is about."""
        nearby = self.cast.within(argument.start - _FAR, argument.start)[-40:]
        last_seen = {self.cast.member(spot): spot.end for spot in nearby}
        ahead = [self.cast.member(spot) for spot in self.cast.within(argument.end, LEAD)]
        beside = {
            reference.member
            for name, values in event.arguments.items()
            for other in values
            if name != role.name
            for reference in self._found.get((event.event_type, name, other.start, other.end), ())
            if wanted != "place"
        }
        earlier = [member for member in self._first_in.get(role.name, ()) if member.spots[0].start < argument.start]
        options = [
            member
            for member in dict.fromkeys([*last_seen, *self.headlined, *ahead, *earlier])
            if member not in beside and self.may_fill(member, event.event_type, role)
            if _fits(member, wanted, role, self.plays(member, role))
        ]
        nearest = max(options, key=lambda member: last_seen.get(member, -1), default=None)

        def score(member: Member) -> float:
            near = member in last_seen and argument.start - last_seen[member] < _NEAR
            if noun in _PRONOUNS and not near and noun not in ("we", "our"):
                return 0.0
            in_role = role.name in self._roles.get((member, event.event_type), ())
            salience = (
                2 * member.in_headline + 1.5 * _opens_headline(member) + min(1.5, math.log2(len(member.spots)) / 2)
            )
            fit = 2.5 * (noun in member.nouns) + (member.kind == wanted)
            if noun in naming.INSTITUTION_WORDS and noun not in member.nouns and not in_role:
                fit -= 1.5  # a hospital or a school mostly has that in its name
            return 3 * in_role + salience + fit + near * (1 + 1.5 * (member is nearest)) + (len(options) == 1)

        best = max(options, key=score, default=None)
        return best if best and score(best) >= _SURE_ENOUGH else None

    def may_fill(self, member: Member, event_type: str, role: Role) -> bool:
        """Not if the article gives it another part to play, or only cites it."""
        known = self._schema.event_type(event_type)
        played = self._roles.get((member, event_type), set())
        if role.name in played:
            return True
        if any(
            other.kind != "place" and holds_names(other) for name in played if known and (other := known.role(name))
        ):
            return False
        return not (member.standing < 0 or member.key in _NEWS_AGENCIES or is_common(member.key))


def link_to(reference: Reference, role: Role) -> EntityLink:
    member, spot = reference.member, reference.evidence
    declared = role.entity if role.entity != "none" else None
    kind = declared or member.kind or suggested_kind(role) or ("organization" if role.kind == "party" else "other")
    evidence = Evidence(text=spot.text, start=spot.start, end=spot.end, field=spot.field)
    return EntityLink(id=entity_id(member.key), name=member.name, kind=kind, evidence=evidence)


def _pads_a_name(spot: Spot, first_words: set[str]) -> bool:
    """German capitalises nouns, so "Autozulieferer Norvane" is no fuller name. A given name is known in English."""
    words = spot.text.split()
    return not first_words.isdisjoint(words) and any(
        word not in first_words and zipf(plain(word)) <= RARE for word in words
    )


def _opens_headline(member: Member) -> bool:
    """Whether the title starts with it and the text never names it, as when a feed gives only a summary."""
    return member.spots[0].field == "title" and member.spots[0].start == 0


def _fits(member: Member, wanted: EntityKind, role: Role, plays_it: bool) -> bool:
    """Whether a description of some kind can mean a member. One of unknown kind needs other evidence."""
    if wanted == "place" or role.kind == "place":
        return member.kind == "place" or (member.kind is None and role.kind != "place" and member.in_headline)
    if wanted == "organization":
        return member.is_organization or (
            member.is_of_doubtful_kind and (plays_it or member.leads_headline or member.aliases != {})
        )
    return member.kind == wanted or (member.kind is None and member.in_headline and wanted != "malware")


def _is_of_a_government(word: str) -> bool:
    return word.removesuffix("s") in _OF_A_GOVERNMENT


def _is_class(word: str) -> bool:
    classes = (naming.ORGANIZATION_NOUNS, naming.PLACE_NOUNS, naming.PERSON_NOUNS, naming.PRODUCT_NOUNS)
    return word in ("group", "gang") or word in naming.MALWARE_WORDS or any(word in nouns for nouns in classes)


def _place(event: Event, role: Role, argument: Argument) -> tuple[str, str, int, int]:
    return event.event_type, role.name, argument.start, argument.end
