"""How exports and alerts put an incident into words."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from ..net.urls import redact, web_link
from ..schemas.entity import Participant
from ..schemas.event import Argument
from ..schemas.incident import Fact
from ..schemas.incident_detail import IncidentDetail, Quote
from ..schemas.ontology import Role
from ..schemas.queries import IncidentFilter
from ..schemas.watchlist import Sighting
from ..text.numbers import read_number

_PHRASE = 60
_UNITS = ((86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def one_line(text: str, limit: int = 2000) -> str:
    """Without line breaks, control characters and changes of direction."""
    line = " ".join(_UNPRINTABLE.sub(" ", text).split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def ascii_link(url: str | None) -> str | None:
    """An http or https address in ASCII, with no login, and no character that ends a link in Markdown or a chat."""
    link = web_link(url or "")
    if link is None:
        return None
    parts = urlsplit(link)
    try:
        host = parts.netloc.encode("idna").decode()
    except UnicodeError:
        return None
    if not re.fullmatch(r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?", host):
        return None
    path, query, fragment = (quote(re.sub("%(?![0-9a-fA-F]{2})", "%25", part), safe="%/:=&?+,;") for part in parts[2:])
    return parts._replace(netloc=host, path=path, query=query, fragment=fragment).geturl()


def outlet(source: Quote | Sighting) -> str:
    """The host of an article or its feed, or a file's name."""
    link = web_link(source.url or "") or web_link(source.source)
    name = urlsplit(link).hostname if link else re.split(r"[/\\]", redact(source.source))[-1]
    return one_line(name or "", 100).removeprefix("www.")


def spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).strip()


def roles_of(detail: IncidentDetail) -> list[Role]:
    """Those of its type in the schema's order, then any that only an earlier version of the schema had."""
    defined = {role.name: role for role in detail.event_type.roles} if detail.event_type else {}
    return list((defined | {name: Role(name=name) for name in detail.incident.facts if name not in defined}).values())


class Cell(NamedTuple):
    """One value of a role, as every view shows it."""

    text: str
    sources: int
    fact: Fact | None
    """Its evidence. None for a name that only a headline gives."""
    is_name: bool = False


def cells_in(detail: IncidentDetail, role: Role) -> list[Cell]:
    """The subject, the date that it happened or a figure first; then the best supported.

    Where a role has names, they stand for its words, as Acme does for "the company".
    """
    incident = detail.incident
    facts = incident.facts.get(role.name, [])
    takes_names = role.type == "text" and (role.kind in ("party", "place") or role.identifies)
    if named := [entity for entity in incident.entities if takes_names and entity.role == role.name]:
        named.sort(key=lambda entity: entity.name != incident.subject)
        return [Cell(entity.name, entity.sources, _naming(entity, facts), is_name=True) for entity in named]
    ranked = sorted(facts, key=lambda fact: (fact.value is None, fact.value != incident.occurred))
    return [Cell(fact_text(fact), fact.sources, fact) for fact in ranked]


def values_in(detail: IncidentDetail, role: Role) -> list[str]:
    return list(dict.fromkeys(cell.text for cell in cells_in(detail, role)))


def evidence_of(detail: IncidentDetail, quoted: Collection[str | None]) -> list[str]:
    """The sentence behind each role's first value, as `victim, time: “...”`, unless it is `quoted` already."""
    roles: dict[str, list[str]] = {}
    for role in roles_of(detail):
        for cell in cells_in(detail, role)[:1]:
            if cell.fact and (sentence := detail.sentences.get(cell.fact)) and sentence not in quoted:
                roles.setdefault(sentence, []).append(spaced(role.name))
    return [f"{', '.join(names)}: “{sentence}”" for sentence, names in roles.items()]


def _naming(entity: Participant, facts: Sequence[Fact]) -> Fact | None:
    """One fact may hold several names, and is linked only to the first."""
    linked = (fact for fact in facts if fact.entity and fact.entity.id == entity.id)
    return next(linked, None) or next((fact for fact in facts if entity.name in fact.text), None)


def fact_text(fact: Fact) -> str:
    """Its words, with its value if they do not say it: `Friday (2026-03-13)`. A sentence gives way to its value."""
    value = fact.value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or _says(fact.text, value):
        return fact.text
    shown = value if isinstance(value, str) else f"{value:,.15g} {fact.currency or ''}".strip()
    return f"{fact.text} ({shown})" if len(fact.text) <= _PHRASE else shown


def argument_text(argument: Argument) -> str:
    """As records show it: `Friday = 2026-03-13`."""
    value = " ".join(str(part) for part in (argument.value, argument.currency) if part is not None)
    return f"{argument.text} = {value}" if value and value != argument.text else argument.text


@lru_cache(1024)  # a row asks several times, and reading a number is slow
def _says(words: str, value: float | str) -> bool:
    if len(words) > _PHRASE:
        return False
    if isinstance(value, str):
        return words.casefold() == value.casefold()
    number = read_number(words)
    return number is not None and number.value == value


def day(value: date) -> str:
    return f"{value.day} {value:%b} {value.year}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def story_count(stories: int, incidents: int, adjective: str = "") -> str:
    """`5 incidents in 3 stories`, or `5 incidents` where each stands alone."""
    within = "" if stories == incidents else f" in {stories:,} {'story' if stories == 1 else 'stories'}"
    return counted(incidents, f"{adjective} incident".strip()) + within


def undated_note(count: int) -> str:
    return f"Left out: {counted(count, 'incident')} reported in these days with no date of happening."


def story_title(story: Sequence[IncidentDetail]) -> str:
    """`Databreach and Ransom: Acme`."""
    return f"{in_words(detail.incident.event_type for detail in story)}: {story[0].incident.subject}"


def in_words(parts: Iterable[str]) -> str:
    """`A, B and C`, each once."""
    *rest, last = dict.fromkeys(parts)
    return f"{', '.join(rest)} and {last}" if rest else last


def scope_of(wanted: IncidentFilter) -> str:
    """A filter in words."""
    dated = "first reported" if wanted.by == "reported" else "that happened"
    limits = {
        "on the watchlist": wanted.watchlist,
        "about": wanted.entity,
        "with the words": wanted.words.strip() and f"“{wanted.words.strip()}”",
        "of the type": " or ".join(wanted.types),
        "in the profile": " or ".join(wanted.profiles),
        "from": wanted.source and redact(wanted.source),
        "with a confidence of at least": wanted.min_confidence and f"{wanted.min_confidence:.0%}",
        f"{dated} on or after": wanted.since,
        f"{dated} on or before": wanted.until,
    }
    kind = " ".join(filter(None, [" or ".join(wanted.modalities), "named" * wanted.named])) or "all"
    kind = f"{'named ' * wanted.named}incidents in the news" if wanted.is_only_news else f"{kind} incidents"
    stated = ", ".join(f"{label} {value}" for label, value in limits.items() if value)
    return f"{kind.capitalize()} {stated}".strip() + "."


def duration(seconds: float) -> str:
    size, unit = next((unit for unit in _UNITS if seconds >= 2 * unit[0]), _UNITS[-1])
    return counted(max(0, round(seconds / size)), unit)
