"""How noted alerts stand now, since articles and reviewers may have moved their names."""

from collections.abc import Collection, Iterable

from ..schemas.watchlist import Watchlist
from ..store.alerts import alerts, watchlists
from ..store.alerts.alerts import Alert, Story
from ..store.database import Connection
from ..store.incidents import incidents
from .concern import Concern
from .watching import watched_as


class Standing:
    """What a watchlist has noted of some incidents' stories, and whom they are now about."""

    def __init__(self, connection: Connection, watchlist: Watchlist, incident_ids: Iterable[str]) -> None:
        self.stories = alerts.stories_of(connection, watchlist.name, list(dict.fromkeys(incident_ids)))
        members = {key for story in self.stories.values() for key in story.incident_ids}
        found = {one.incident.id: one.incident for one in incidents.load(connection, ids=members).values()}
        entity_ids = {entity.id for incident in found.values() for entity in incident.entities}
        entity_ids.update(alert.entity for story in self.stories.values() for alert in story.alerts)
        self.names = watched_as(connection, entity_ids).get(watchlist.name, {})
        concern, matching = Concern(connection), watchlists.still_matching(connection, watchlist, [*found], self.names)
        self.about = {key: concern.entities(watchlist, found[key], self.names) for key in matching}
        self._reported = {key for key, incident in found.items() if incident.sources}

    def has_left(self, alert: Alert, story: Story) -> bool:
        """Whether the story is about the alert's name no more."""
        return bool(alert.entity) and not any(self.shares_a_name(alert, key) for key in story.incident_ids)

    def is_withdrawn(self, story: Story) -> bool:
        return self._reported.isdisjoint(story.incident_ids)

    def shares_a_name(self, alert: Alert, incident_id: str) -> bool:
        own = set(self.names.get(alert.entity, ()))
        return any(own.intersection(self.names[entity]) for entity in self.about.get(incident_id, ()))


def follow_names(connection: Connection, watchlist: Watchlist, former: Collection[str], homes: Collection[str]) -> None:
    """Where a decision has moved a name from one of these incidents to another, its alert goes along, sent or not."""
    standing = Standing(connection, watchlist, sorted({*former, *homes}))
    stories = [standing.stories[key] for key in sorted(former) if key in standing.stories]
    for alert in dict.fromkeys(one for story in stories for one in story.alerts if standing.has_left(one, story)):
        home = next((key for key in sorted(homes) if standing.shares_a_name(alert, key)), None)
        if home and Alert(home, alert.entity) not in standing.stories[home].alerts:
            standing.stories[home].alerts.append(Alert(home, alert.entity))
            alerts.move(connection, watchlist.name, alert, home)


def take_due(connection: Connection, watchlist: Watchlist) -> list[dict[int, Alert]]:
    """By story. An alert whose name has left before it was sent is forgotten, so that the name can still alert."""
    due = alerts.take_due(connection, watchlist.name)
    taken = {number: alert for story in due for number, alert in story.items()}
    standing = Standing(connection, watchlist, (alert.incident_id for alert in taken.values()))
    stories = {key: story for key, story in standing.stories.items() if not standing.is_withdrawn(story)}
    left = [
        key for key, one in taken.items() if (story := stories.get(one.incident_id)) and standing.has_left(one, story)
    ]
    alerts.remove(connection, left)
    return due
