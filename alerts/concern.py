"""Whom an incident is about, as against those who found, caused or judged it."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..incidents.entities.names import name_words
from ..incidents.entities.roles import leading_role
from ..schemas.incident import Incident
from ..schemas.loading import builtin_names, load_schema
from ..schemas.ontology import EventType, name_key
from ..schemas.watchlist import Watchlist
from ..store.database import Connection
from ..store.incidents.details import IncidentDetailReader

_OWNER = re.compile(
    r"owne[rd]|vendor|maker|manufacturer|producer|developer|publisher|releaser|issuer|supplier|operator|carrier|company"
    r"|employer|brand|parent",
    re.IGNORECASE,
)


class Concern:
    """Keeps the event types that it has looked up."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._reader = connection, IncidentDetailReader(0)

    def entities(self, watchlist: Watchlist, incident: Incident, watched: Collection[str]) -> set[str]:
        """Those of the watched entities whose part in an incident alerts."""
        own = [entity for entity in incident.entities if entity.id in watched]
        if watchlist.roles:
            roles = set(map(name_key, watchlist.roles))
            return {entity.id for entity in own if name_key(entity.role or "") in roles}
        if watchlist.any_role:
            return {entity.id for entity in own}
        subject = name_words(incident.subject) if incident.subject else None
        found = {entity.id for entity in own if entity.role is None or name_words(entity.name) == subject}
        if not (others := [entity for entity in own if entity.id not in found]):
            return found
        event_type = self._reader.event_type(self._connection, incident) or _built_in(incident)
        return found | {entity.id for entity in others if not event_type or entity.role in own_roles(event_type)}


@lru_cache(maxsize=1024)
def own_roles(event_type: EventType) -> frozenset[str]:
    """The roles of those whom it happens to, such as both sides of a lawsuit, and of the owner of such a thing.

    All of them, if the type does not say whom it is about.
    """
    leading = leading_role(event_type)
    return frozenset(
        role.name
        for role in event_type.roles
        if leading in (role, None) or role.identifies or (role.kind in ("party", None) and _OWNER.search(role.name))
    )


def _built_in(incident: Incident) -> EventType | None:
    is_built_in = incident.schema_name in builtin_names()
    return load_schema(incident.schema_name).event_type(incident.event_type) if is_built_in else None
