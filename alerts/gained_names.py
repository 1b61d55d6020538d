"""Watched names that come into a story after its alert, as when a later article names a further victim."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ..schemas.incident import Incident
from ..schemas.watchlist import Watchlist
from ..store.alerts import alerts
from ..store.database import Connection
from ..store.incidents import incidents
from .concern import Concern

Earlier = Mapping[str, Sequence[Incident]]
"""By a changed incident's id, what it was before: nothing if it is new, and several if they have been joined."""


def gained_names(
    connection: Connection,
    watchlist: Watchlist,
    news: Sequence[Incident],
    earlier: Earlier,
    told_before: Collection[str],
    names_of: Callable[[Collection[str]], Mapping[str, str]],
) -> list[tuple[str, str]]:
    """Each with its incident's id. `told_before` are entities, and `names_of` gives the list's names for entities."""
    stories = alerts.known_stories(connection, watchlist.name, [incident.id for incident in news])
    if not stories:
        return []
    unchanged = {key for story in stories.values() for key in story.incident_ids} - earlier.keys()
    loaded = (summary.incident for summary in incidents.load(connection, ids=unchanged).values())
    earlier = {**earlier, **{incident.id: [incident] for incident in loaded}}
    everything = [*news, *(old for parts in earlier.values() for old in parts)]
    watched = names_of({*told_before, *(entity.id for incident in everything for entity in incident.entities)})
    concern, gained = Concern(connection), list[tuple[str, str]]()

    def names_in(incident: Incident) -> set[str]:
        return {watched[key] for key in concern.entities(watchlist, incident, watched)}

    for incident in news:
        if story := stories.get(incident.id):
            known = {name for key in story.incident_ids for old in earlier[key] for name in names_in(old)}
            known.update(story.gained, (watched[key] for key in told_before if key in watched))
            known.update(name for key, name in gained if key in story.incident_ids)
            gained += [(incident.id, name) for name in sorted(names_in(incident) - known)]
    return gained
