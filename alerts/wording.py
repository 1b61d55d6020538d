"""The text of an alert and of a digest. An article's words stay words, whatever the service makes of markup."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from ..exports.wording import (
    ascii_link,
    evidence_of,
    in_words,
    one_line,
    outlet,
    roles_of,
    spaced,
    story_count,
    values_in,
)
from ..schemas.incident_detail import IncidentDetail, Quote
from ..schemas.watchlist import Markup, Sighting

MAX_TITLE = 200
MAX_MESSAGE = 30_000
DIGEST_ENTRIES = 100
_FILL = 0.8
"""Of a service's limit. Apprise's own escaping, and a title that it may put into the body, take the rest."""

# Mentions, tags, links with a label, and addresses. A zero-width space after the first character ends each.
_LIVE = re.compile(r"@(?=\w)|<(?=\S)|\](?=[(\[:])|:(?=//)")
_MARKDOWN = re.compile(r"[\\*_~`|\[\]]")


@dataclass(frozen=True, slots=True)
class AlertFormatter:
    """Words messages for one watchlist and one service."""

    watchlist: str
    page: str
    """The web page's address."""
    markup: Markup
    limit: int
    size: Callable[[str], int] = len
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By watched name, what else the list says of it."""
    foretold: Collection[str] = ()
    """The ids of the incidents whose news has been a possible match."""

    def alert(self, story: Sequence[IncidentDetail]) -> tuple[str, str]:
        """A title and a body. What matters least comes last, and is left out if it does not fit."""
        lead = story[0]
        source = _source(lead)
        sentences = list(dict.fromkeys(map(_sentence, story)))
        lines = [self._text(_who(story)), f"“{self._text(sentences[0], 500)}”"]
        links = [self._link("The incident", f"{self.page}/incidents/{lead.incident.id}")]
        if source:
            lines.append(self._text(f"Source: {_credit(source, lead)}"))
            links[:0] = [self._link("The article", url)] if (url := ascii_link(source.url)) else []
        names = _names(story)
        rest = [*self._listed(names), *self._confirmation(story), *self._values(lead, sentences)]
        for detail in story[1:]:
            told = f"{_what([detail])}: “{_sentence(detail)}”"
            link = self._link("The incident", f"{self.page}/incidents/{detail.incident.id}")
            rest += [self._text(told, 550), link, *self._values(detail, sentences)]
        return self._title(f"{_what(story)}, {', '.join(names)}"), self._message(lines, links, rest)

    def possible_match(self, found: Sequence[Sighting]) -> tuple[str, str]:
        """For the names that one article opens with."""
        first, names = found[0], [sighting.name for sighting in found]
        lines = [self._text(_doubt(found)), f"“{self._text(first.sentence, 500)}”"]
        lines.append(self._text(f"Source: {_credit(first)}"))
        links = [self._link("The article", url)] if (url := ascii_link(first.url)) else []
        rest = [*self._listed(names), "No incident on the name was extracted, so read the article to be sure."]
        title = self._title(f"possible match, {', '.join(names)}")
        return title, self._message(lines, [*links, self._own_page], rest)

    def digest(self, stories: Sequence[Sequence[IncidentDetail]], possible: Sequence[Sighting] = ()) -> tuple[str, str]:
        """If they do not fit, each gets only a line, and a link leads to all."""
        entries, total = [], len(stories) + len(possible)
        for story in stories[:DIGEST_ENTRIES]:
            lead, source = story[0], _source(story[0])
            sentences = dict.fromkeys(map(_sentence, story))
            lines = [self._text(_who(story)), *(f"“{self._text(sentence, 250)}”" for sentence in sentences)]
            lines += [self._text(f"Source: {_credit(source, lead)}")] if source else []
            url = (source and ascii_link(source.url)) or f"{self.page}/incidents/{lead.incident.id}"
            entries.append([*lines, *self._listed(_names(story)), self._link("Read it", url)])
        for sighting in possible[: DIGEST_ENTRIES - len(entries)]:
            lines = [self._text(_doubt([sighting])), f"“{self._text(sighting.sentence, 250)}”"]
            lines += [self._text(f"Source: {_credit(sighting)}"), *self._listed([sighting.name])]
            entries.append(lines + ([self._link("Read it", link)] if (link := ascii_link(sighting.url)) else []))
        everything = self._own_page
        body, told = self._fitted([], list(map(self._newline.join, entries)), "\n\n", reserve=len(everything) + 30)
        if told < total:
            body, told = self._fitted([], [lines[0] for lines in entries], self._newline, reserve=len(everything) + 30)
        ending = f"{total - told:,} more at" if told < total else "The watchlist:"
        counts = [story_count(len(stories), sum(map(len, stories)), "new")] if stories else []
        counts += [f"{len(possible):,} possible match{'es' * (len(possible) > 1)}"] if possible else []
        return self._title(", ".join(counts)), f"{body}\n\n{ending} {everything}".strip()

    def test(self) -> tuple[str, str]:
        return self._title("a test"), f"This watchlist's alerts will arrive here.{self._newline}{self._own_page}"

    @property
    def _own_page(self) -> str:
        return self._link("its page", f"{self.page}/watchlists/{quote(self.watchlist)}")

    @property
    def _newline(self) -> str:
        return "\n\n" if self.markup == "card" else "\n"

    @property
    def _room(self) -> int:
        return int(_FILL * min(self.limit, MAX_MESSAGE))

    def _message(self, lines: list[str], links: list[str], optional: list[str]) -> str:
        while self.size(self._newline.join([*lines, *links])) > self._room and len(longest := max(lines, key=len)) > 60:
            lines[lines.index(longest)] = longest[: int(0.8 * len(longest))].rstrip("\\") + "…"
        return self._fitted([*lines, *links], list(dict.fromkeys(optional)), self._newline)[0]

    def _listed(self, names: Iterable[str]) -> list[str]:
        """`Harbrook Freight – Tier: 1; Owner: Procurement`."""
        return [
            self._text(f"{name} – {'; '.join(f'{heading}: {value}' for heading, value in columns.items())}", 500)
            for name in names
            if (columns := self.columns.get(name))
        ]

    def _confirmation(self, story: Sequence[IncidentDetail]) -> list[str]:
        is_foretold = any(detail.incident.id in self.foretold for detail in story)
        return ["This follows a possible match on the same name."] if is_foretold else []

    def _values(self, detail: IncidentDetail, quoted: Sequence[str]) -> list[str]:
        facts = [
            self._text(f"{spaced(role.name)}: {'; '.join(values[:3])}", 150)
            + " (sources disagree)" * (role.name in detail.incident.disputed)
            for role in roles_of(detail)
            if (values := values_in(detail, role))
        ]
        return [*facts, *(self._text(line, 500) for line in evidence_of(detail, quoted))]

    def _fitted(self, needed: list[str], optional: list[str], separator: str, reserve: int = 0) -> tuple[str, int]:
        """The text, and how many of the optional parts are in it."""
        size, kept = self.size(separator.join(needed)) + reserve, 0
        while kept < len(optional) and (size := size + self.size(separator + optional[kept])) <= self._room:
            kept += 1
        return separator.join([*needed, *optional[:kept]]), kept

    def _link(self, label: str, url: str) -> str:
        return f"[{label}]({url})" if self.markup == "card" else url

    def _title(self, text: str) -> str:
        """Apprise escapes no title, and several services read Markdown there."""
        title = one_line(f"{self.watchlist}: {text}", MAX_TITLE)
        return title if self.markup == "none" else _LIVE.sub("\\g<0>\u200b", re.sub(r"[\\*_~`|<>\[\]]", " ", title))

    def _text(self, text: str, limit: int = 300) -> str:
        line = one_line(text, limit)
        if self.markup != "none":
            line = _LIVE.sub("\\g<0>\u200b", line)
        return _MARKDOWN.sub(r"\\\g<0>", line) if self.markup in ("markdown", "card") else line


def _what(story: Sequence[IncidentDetail]) -> str:
    return in_words(
        spaced(incident.event_type) + ("" if incident.modality == "actual" else f" ({incident.modality})")
        for incident in (detail.incident for detail in story)
    )


def _names(story: Sequence[IncidentDetail]) -> list[str]:
    return list(dict.fromkeys(name for detail in story for name in detail.watched_names))


def _doubt(found: Sequence[Sighting]) -> str:
    """`Possible match: Harbrook Freight (as HBF), named in an article on Ransom`."""
    names = (
        one.name + ("" if one.written.casefold() in one.name.casefold() else f" (as {one.written})") for one in found
    )
    return f"Possible match: {'; '.join(names)}, named in an article on {in_words(map(spaced, found[0].types))}"


def _who(story: Sequence[IncidentDetail]) -> str:
    """`Databreach and Ransom: Harbrook Freight (victim, as HBF)`."""
    roles: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for watched, entity in ((detail.watched, entity) for detail in story for entity in detail.incident.entities):
        for name in watched.get(entity.id, ()):
            roles.setdefault(name, []).append(spaced(entity.role or "subject"))
            spellings.setdefault(name, "" if entity.name.casefold() in name.casefold() else f", as {entity.name}")
    parts = (f"{name} ({' and '.join(dict.fromkeys(own))}{spellings[name]})" for name, own in roles.items())
    return f"{_what(story)}: {'; '.join(parts)}"


def _sentence(detail: IncidentDetail) -> str:
    source = _source(detail)
    return source.sentence if source and source.sentence else detail.incident.sentence


def _source(detail: IncidentDetail) -> Quote | None:
    """The earliest that names someone watched."""
    quotes = detail.quotes
    return min(
        quotes, key=lambda source: (source.entity_ids.isdisjoint(detail.watched), not source.sentence), default=None
    )


def _credit(source: Quote | Sighting, detail: IncidentDetail | None = None) -> str:
    parts = [one_line(source.title or "", 120), outlet(source), source.reported.date().isoformat()]
    others = detail.incident.sources - 1 if detail else 0
    return ", ".join(filter(None, parts)) + (f", and {others:,} more" if others else "")
