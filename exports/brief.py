"""A brief in Markdown: each story's incidents with their values, and the sentences that support it."""

import re
from collections.abc import Iterable
from typing import TextIO

from ..schemas.incident_detail import IncidentDetail, Quote, by_story
from ..schemas.ontology import Role
from .wording import (
    ascii_link,
    cells_in,
    counted,
    evidence_of,
    one_line,
    outlet,
    roles_of,
    spaced,
    story_count,
    story_title,
    values_in,
)

MAX_VALUES, MAX_QUOTES = 5, 3

# Markdown, HTML and entities; a pair of dollar signs, which some readers take for mathematics; a bare address.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#]|&(?=#?\w+;)|\$(?=.*\$)|:(?=//)|(?<=\bwww)\.")


def write_brief(details: Iterable[IncidentDetail], out: TextIO, page: str, scope: str) -> None:
    """`scope` says in words which incidents these are."""
    out.write(f"# Incident brief\n\n{_text(scope)}\n")
    stories = incidents = 0
    for story in by_story(details):
        parts = [f"## {_text(story_title(story))}"] if story[1:] else []
        has_profiles = len({detail.incident.profile for detail in story}) > 1
        for detail in story:
            profile = f" ({detail.incident.profile})" if has_profiles else ""
            parts += [
                f"{'###' if story[1:] else '##'} {_text(detail.incident.title + profile)}",
                *_section(detail, page),
            ]
        out.write("\n" + "\n\n".join(parts) + "\n")
        stories, incidents = stories + 1, incidents + len(story)
    total = story_count(stories, incidents)
    out.write(f"\n---\n\n{total}, newest first by the date first reported. Dates are in UTC.\n")


def _section(detail: IncidentDetail, page: str) -> list[str]:
    incident = detail.incident
    details = [f"**{incident.modality.capitalize()}, not stated as a fact**"] if incident.modality != "actual" else []
    details += ["**Background, and no article's news**"] if incident.background and not details else []
    details += [f"On the watchlist as **{_text(name)}**" for name in detail.watched_names]
    details += [f"Happened {_text(incident.occurred)}"] if incident.occurred else []
    details += [
        f"First reported {incident.first_reported.date()}",
        counted(incident.sources, "source"),
        f"Confidence {incident.confidence:.0%}",
        f"[Open in Eventwire]({page}/incidents/{incident.id})",
    ]
    values = "\n".join(filter(None, (_role_line(detail, role) for role in roles_of(detail))))
    quoted = [quote for quote in detail.quotes if quote.sentence][:MAX_QUOTES]
    evidence = [f"> “{_text(quote.sentence or '')}”\n>\n> — {_credit(quote)}" for quote in quoted]
    evidence += [f"> {_text(line)}" for line in evidence_of(detail, [quote.sentence for quote in quoted])]
    others = [_credit(quote) for quote in detail.quotes if quote not in quoted]
    others += [f"and {unlisted:,} more"] if (unlisted := incident.sources - len(detail.quotes)) > 0 else []
    also = f"Also reported in: {'; '.join(others)}." if others else ""
    return list(filter(None, [" · ".join(details), values, *evidence, also]))


def _role_line(detail: IncidentDetail, role: Role) -> str | None:
    if role.name in detail.incident.disputed:
        claims = [f"{cell.text}, in {counted(cell.sources, 'source')}" for cell in cells_in(detail, role)]
        values = f"*sources disagree:* {_first_few(claims)}"
    else:
        values = _first_few(values_in(detail, role))
    return f"- **{_text(spaced(role.name).capitalize())}:** {values}" if values else None


def _first_few(values: list[str]) -> str:
    more = [f"and {len(values) - MAX_VALUES:,} more"] if values[MAX_VALUES:] else []
    return "; ".join([*map(_text, values[:MAX_VALUES]), *more])


def _credit(quote: Quote) -> str:
    label, link = _text(one_line(quote.title or "", 200) or outlet(quote)), ascii_link(quote.url)
    parts = [
        f"[{label}]({link})" if link else label,
        _text(outlet(quote)) if quote.title else "",
        str(quote.reported.date()),
    ]
    return ", ".join(filter(None, parts))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
