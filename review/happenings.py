"""Decisions on what an incident's sources say of it: its subject, and whether it is news."""

from collections.abc import Callable

from ..schemas.decision import SetNews, SetSubject
from ..schemas.entity import Evidence
from ..schemas.errors import InputError
from ..schemas.event import Happening
from ..schemas.incident import Incident
from ..schemas.ruling import Change
from ..store.review.rulings import Article, Filed
from ..text.anchors import places_of
from .articles import ArticleReader, ReviewedArticle
from .membership import Mention, articles_of, mentions_of, pins, standing_incident, title_by
from .proposal import Proposal, quoted, ruling_on


def set_subject(reader: ArticleReader, request: SetSubject) -> Proposal:
    """A source that lacks the name is left with no subject, so that it no longer speaks for the wrong one."""
    incident = standing_incident(reader.connection, request.incident)
    mentions = mentions_of(reader, incident)
    found: dict[Article, Evidence | None] = {}
    for reviewed, item in mentions:
        if reviewed.article not in found:
            found[reviewed.article] = _place_of(request.subject, reviewed, item.event.trigger.start)
    first = next((mention for mention in mentions if found[mention[0].article]), None)
    if first is None:
        raise InputError(quoted(request.subject), "these words are in none of the incident's articles or headlines")
    settled: dict[str, object] = {"leads": request.leads, "confidence": None, "reviewed": True}
    if incident.subject is None and not incident.background_reviewed:
        settled["main"] = True  # the ranker cannot tell whether what has no subject is news
    note = f"{title_by(reader.connection, first)} to {quoted(request.subject)}"
    return _proposal(incident, mentions, (first, note), lambda article: settled | {"subject": found[article]})


def set_news(reader: ArticleReader, request: SetNews) -> Proposal:
    incident = standing_incident(reader.connection, request.incident)
    mentions = mentions_of(reader, incident)
    note = f"{title_by(reader.connection, mentions[0])} as {'news' if request.news else 'background'}"
    return _proposal(incident, mentions, (mentions[0], note), lambda _: {"main": request.news, "main_reviewed": True})


def _proposal(
    incident: Incident,
    mentions: list[Mention],
    noted: tuple[Mention, str],
    settled: Callable[[Article], dict[str, object]],
) -> Proposal:
    """The mentions are pinned too, so that they stay the incident that the reviewer saw."""
    happenings: dict[Article, dict[str, Happening]] = {}
    rulings: list[Filed] = []
    for mention in mentions:
        reviewed, item = mention
        if reviewed.article not in happenings:
            told = {event.id: report.happening for report in reviewed.reports() for event in report.events}
            happenings[reviewed.article] = told
        happening = happenings[reviewed.article].get(item.event.id)
        if happening is None:
            raise InputError(quoted(incident.title), "it is a general remark; correct its events' modality first")
        change = Change(report=happening.model_copy(update=settled(reviewed.article)))
        rulings.append(ruling_on(reviewed, item, "change", noted[1] if mention is noted[0] else None, change=change))
    return Proposal([*rulings, *pins(mentions, incident.id, None)], articles_of(mentions), incident=incident.id)


def _place_of(words: str, reviewed: ReviewedArticle, near: int) -> Evidence | None:
    if places := places_of(words, reviewed.text):
        start, end = min(places, key=lambda place: abs(place[0] - near))
        return Evidence(text=reviewed.text[start:end], start=start, end=end)
    title = reviewed.document.title or ""
    for start, end in places_of(words, title):
        return Evidence(text=title[start:end], start=start, end=end, field="title")
    return None
