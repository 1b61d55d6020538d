"""Invented articles with their events marked inline, as in `{victim Acme} was [Databreach breached]`."""

import re
from datetime import UTC, datetime

from eventwire.agents.normalization import normalize
from eventwire.incidents.happenings import ranking
from eventwire.incidents.happenings.ranking import with_happenings
from eventwire.incidents.reports import Origin, read_reports
from eventwire.resolving.resolution import Article, resolve
from eventwire.schemas.event import Argument, Event, Span
from eventwire.schemas.loading import load_schema
from eventwire.schemas.value import digest
from eventwire.schemas.work import DocumentInfo
from eventwire.store.incidents import incidents
from eventwire.text.english.modality import judge_modality

CASIE, NEWS = load_schema("casie"), load_schema("news")
MONDAY = datetime(2026, 3, 16, 9, tzinfo=UTC)
INCIDENT_TABLES = (
    "incidents",
    "incident_bodies",
    "incident_keys",
    "incident_search",
    "incident_entities",
    "entity_names",
    "past_stories",
    "reports",
    "copies",
)
_MARK = re.compile(r"\{(\w+) ([^}]*)\}|\[(\w+) ([^\]]*)\]")


def story(marked, schema=CASIE, published=MONDAY):
    """The text and its events. `|` parts the stretches that hold one trigger each, with its arguments."""
    text, found = "", []
    for stretch in marked.split("|"):
        position, arguments, trigger = 0, {}, None
        for mark in _MARK.finditer(stretch):
            text += stretch[position : mark.start()]
            words = mark[2] or mark[4]
            span = {"text": words, "start": len(text), "end": len(text) + len(words)}
            text, position = text + words, mark.end()
            if mark[1]:
                arguments.setdefault(mark[1], []).append(Argument(**span))
            else:
                trigger = mark[3], Span(**span)
        text += stretch[position:]
        found += [(*trigger, arguments)] if trigger else []
    events = []
    for name, trigger, arguments in found:
        event = Event(
            id=digest(text, trigger.start),
            event_type=name,
            trigger=trigger,
            arguments=arguments,
            confidence=0.9,
            modality=judge_modality(text, trigger.start, trigger.end),
        )
        events.append(normalize(event, schema.event_type(name), text, published))
    return text, events


def take_for_news(monkeypatch, but=()):
    """Have the ranker take every happening for its article's news, but those of some types."""

    def judged(*arguments):
        return [
            event.model_copy(update={"report": event.report.model_copy(update={"main": event.event_type not in but})})
            for event in with_happenings(*arguments)
        ]

    monkeypatch.setattr(ranking, "with_happenings", judged)


def reports_of(marked, schema=CASIE, published=MONDAY, title=None, edit=lambda text, events: events):
    text, events = story(marked, schema, published)
    return read_reports(
        Origin("a", schema.name, text, title, published, published or MONDAY), edit(text, events), schema
    )


def prepare(document_id, marked="", schema=CASIE, published=MONDAY, source="wire", duplicate_of=None, title=None):
    text, events = story(marked, schema, published)
    extraction_id = digest(document_id, text)
    finished = DocumentInfo(
        extraction_id, document_id, source, title, None, published, 1, duplicate_of, schema.name, "snapshot"
    )
    return Article(finished, schema, text, events)


def commit(store, *articles):
    def work(connection):
        incidents.lock(connection, articles[0].document.profile)
        resolve(connection, articles)

    store.run(work)
    return [event.incident_id for article in articles for event in article.resolved]


def tell(store, *arguments, **options):
    """Publish a marked article as the resolve task does. Returns its events' incident ids."""
    return commit(store, prepare(*arguments, **options))
