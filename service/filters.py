"""Filters as a command or a Python program gives them: checked, and spelt as the store spells them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any, get_args

from ..exports.wording import counted, undated_note
from ..schemas.errors import ConfigurationError
from ..schemas.event import Modality
from ..schemas.ontology import name_key
from ..schemas.queries import DatedBy, IncidentFilter
from ..schemas.record import Record
from ..store.database import Store
from ..store.documents import articles
from .entities import find_entities, get_entity
from .incidents import count_the_rest, count_undated, list_incidents
from .profiles import check_known

Moment = str | date | datetime


def incident_filter(
    store: Store,
    *,
    types: Sequence[str],
    since: Moment | None,
    until: Moment | None,
    modalities: Sequence[str],
    **others: Any,
) -> tuple[IncidentFilter, list[str]]:
    """The filter, and warnings of the parts that nothing in the store can match. `others` are its other fields."""
    check_choices("--modality", modalities, Modality)
    first = read_time("--since", since).date() if since else None
    last = read_time("--until", until).date() if until else None
    if first and last and first > last:
        raise ConfigurationError(f"--since {first} is after --until {last}")
    with store.reading() as connection:
        stored = sorted(articles.incident_types(connection, 0)) if types else []
    spellings = {name: [known for known in stored if name_key(known) == name_key(name)] for name in types}
    spelt = [spelling for name, found in spellings.items() for spelling in found or [name]]
    wanted = IncidentFilter(types=spelt, since=first, until=last, modalities=modalities, **others)
    check_choices("--by", [wanted.by], DatedBy)
    check_known(store, wanted.profiles)
    there_are = f"; there are {', '.join(stored)}" if stored else ""
    warnings = [f"No incident has the type {name!r}{there_are}." for name, found in spellings.items() if not found]
    if wanted.entity and not (get_entity(store, wanted.entity) or find_entities(store, wanted.entity)):
        warnings.append(f"No entity goes by {wanted.entity!r}; --search looks for words.")
    if undated := count_undated(store, wanted):
        warnings.append(undated_note(undated))
    is_empty = wanted.is_only_news and not list_incidents(store, wanted, 1, None)[0]
    if is_empty and (rest := count_the_rest(store, wanted, 0)):
        warnings.append(f"No news matches; --all (all=True in Python) lists {counted(rest, 'other incident')}.")
    return wanted, warnings


def check_choices(flag: str, values: Iterable[str], allowed: object) -> None:
    if unknown := set(values) - set(get_args(allowed)):
        raise ConfigurationError(f"{flag} {min(unknown)!r}: choose from {', '.join(get_args(allowed))}")


def read_time(flag: str, given: Moment, day_ends: bool = False) -> datetime:
    """In UTC. With `day_ends`, a day without a time stands for its end."""
    text = given.strip() if isinstance(given, str) else given.isoformat()
    try:
        moment = datetime.fromisoformat(text)
        if day_ends and len(text) <= len(date.min.isoformat()):
            moment += timedelta(days=1)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ConfigurationError(f"{flag} {given!r}: write a date as 2026-03-16 or 2026-03-16T09:00Z") from None


def with_events(
    records: Iterable[Record], types: Sequence[str], modalities: Sequence[str], confidence: float
) -> Iterator[Record]:
    """Each record with only such events. Those that have none are left out, unless nothing is asked."""
    keys = set(map(name_key, types))
    for record in records:
        events = [
            event
            for event in record.events
            if (not keys or name_key(event.event_type) in keys)
            and (not modalities or event.modality in modalities)
            and event.confidence >= confidence
        ]
        if events or not (types or modalities or confidence):
            yield record.model_copy(update={"events": events})
