"""The tools. Their docstrings and argument descriptions are what an assistant reads."""

from typing import Annotated

from pydantic import Field

from ...alerts.watchlists import list_watchlists
from ...exports.wording import counted, one_line
from ...schemas.errors import InputError
from ...schemas.queries import DatedBy, IncidentFilter, RecordFilter
from ...service import incidents, records
from ...service.database import Store
from ...service.filters import incident_filter
from ...service.profiles import check_known, profile_names
from ..queries import ARTICLE_SEARCH, Cursor, Day, cursor_at, issued, known_incident
from .answers import Answer, Article, Contents, Incident, article_of, incident_of, without_flags

SOURCES_IN_A_LIST = 2
PART = 12_000
"""Characters of an article in one answer."""

Id = Annotated[str, Field(min_length=1, max_length=500, pattern=r"^[^\x00]*$")]
Name = Annotated[Id | None, Field(description="One that `describe_store` lists.")]
Limit = Annotated[int, Field(ge=1, le=50, description="Items in a page, at most.")]
Following = Annotated[Cursor | None, Field(description="The `next_cursor` of the page before.")]
Bound = Annotated[Day | None, Field(description="As 2026-03-16, in UTC. The day itself is included.")]


class Tools:
    def __init__(self, store: Store, page: str) -> None:
        """`page` is the web page's address, for links."""
        self._store = store
        self._page = page

    def describe_store(self) -> Contents:
        """The event types, dates, profiles and watchlists that the other tools can filter by."""
        days = list(incidents.count_by_day(self._store, IncidentFilter(all=True)))
        return Contents(
            news_by_type=incidents.count_by_type(self._store, IncidentFilter()),
            first_reported=days[0].isoformat() if days else None,
            last_reported=days[-1].isoformat() if days else None,
            profiles=profile_names(self._store),
            watchlists=[state.name for state in list_watchlists(self._store)],
        )

    def search_incidents(
        self,
        query: Annotated[str, Field(max_length=500, description="A few keywords, all required. Also OR, -word.")] = "",
        event_type: Name = None,
        entity: Annotated[Id | None, Field(description="Only about this party, by any of its names.")] = None,
        watchlist: Name = None,
        profile: Name = None,
        since: Bound = None,
        until: Bound = None,
        by: Annotated[DatedBy, Field(description="What `since` and `until` go by.")] = "reported",
        min_confidence: Annotated[float, Field(ge=0, le=1)] = 0,
        all: Annotated[bool, Field(description="Background, denials and prospects too, not only news.")] = False,
        limit: Limit = 10,
        cursor: Following = None,
    ) -> Answer[Incident]:
        """Find incidents: what happened, to whom, with evidence and links. Newest first.

        The query is looked for in an incident's type, names, values, first sentence and headlines. Only if that finds
        none do its articles' whole texts count. Words match literally, so try synonyms with OR.
        """
        wanted, notes = incident_filter(
            self._store,
            words=query,
            types=[event_type] if event_type else [],
            profiles=[profile] if profile else [],
            modalities=[],
            since=since,
            until=until,
            by=by,
            min_confidence=min_confidence,
            entity=entity,
            watchlist=watchlist,
            all=all,
        )
        notes = [without_flags(note) for note in notes]
        if query.strip() and not incidents.list_incidents(self._store, wanted, 1, None)[0]:
            wanted = incidents.widened(self._store, wanted)
            notes.append("No incident has all the words. Any listed has some, and comes from an article that has all.")
        found, following = incidents.list_incidents(self._store, wanted, limit, issued(self._store, cursor))
        items = []
        for detail in incidents.with_evidence(self._store, found, SOURCES_IN_A_LIST):
            sources = [article_of(each.document_id, each, each.reported, None, self._page) for each in detail.quotes]
            items.append(incident_of(detail, sources, self._page))
        if query.strip() and following is None:
            notes.append("`search_articles` shows the passages, and articles that gave no incident.")
        if following is not None:
            notes.append(f"{counted(incidents.count(self._store, wanted), 'incident')} in all.")
        return Answer(items=items, notes=notes, next_cursor=cursor_at(following))

    def get_incident(self, id: Id, limit: Limit = 10, cursor: Following = None) -> Answer[Incident]:
        """One incident, with a page of its sources and every sentence in which each of them mentions it."""
        incident, offset = known_incident(self._store, id), int(cursor or 0)
        cited = incidents.citations(self._store, incident.id, limit + 1, offset)
        sources = []
        for each in cited[:limit]:
            told = dict.fromkeys(sentence for _, sentence in incidents.mentions(self._store, incident.id, each))
            passage = one_line(" […] ".join(told), 3000) or None
            sources.append(article_of(each.document_id, each, each.reported, passage, self._page))
        found = incidents.with_evidence(self._store, [incident], 0)
        return Answer(
            items=[incident_of(detail, sources, self._page) for detail in found],
            notes=[] if incident.sources else ["It is withdrawn: no article states it any more."],
            next_cursor=str(offset + limit) if cited[limit:] else None,
        )

    def search_articles(
        self,
        query: Annotated[str, Field(min_length=1, max_length=500, description=ARTICLE_SEARCH)],
        profile: Name = None,
        limit: Limit = 10,
        cursor: Following = None,
    ) -> Answer[Article]:
        """Search the full text of every stored article. Each comes with its best passage, the last stored first."""
        if not query.strip():
            raise InputError("query", "it is blank; give the words to look for")
        wanted = RecordFilter(words=query, profiles=[profile] if profile else [])
        check_known(self._store, wanted.profiles)
        found = records.headlines(self._store, wanted, limit + 1, int(cursor) if cursor else None)
        passages = records.excerpts(self._store, found[:limit], query)
        items = [
            article_of(each.document_id, each, each.published, one_line(passage.text), self._page, each.incident_ids)
            for each in found
            if (passage := passages.get(each.extraction_id))
        ]
        return Answer(
            items=items,
            notes=[] if found else ["No article has all these words. Try fewer, or synonyms with OR."],
            next_cursor=str(found[limit - 1].number) if found[limit:] else None,
        )

    def get_article(self, id: Id, cursor: Following = None) -> Answer[Article]:
        """One article's whole text, in parts if it is long."""
        current = records.current_extractions(self._store, records.find_document(self._store, id))
        record = records.read_record(self._store, next(iter(current.values()), ""))
        if record is None:
            raise InputError(id, "this article has been pruned")
        start = int(cursor or 0)
        part, rest = record.text[start : start + PART], record.text[start + PART :]
        told = list(dict.fromkeys(event.incident_id for event in record.events if event.incident_id))
        item = article_of(record.id, record, record.published, part, self._page, told)
        return Answer(items=[item], next_cursor=str(start + PART) if rest else None)
