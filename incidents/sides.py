"""Who is on which side, in a type such as a takeover or a lawsuit, when an article's mentions disagree."""

from ..schemas.event import Event
from .entities.linking import References
from .entities.roles import sides_of
from .within_article import Group


def misplaced(group: Group, references: References) -> set[tuple[str, str]]:
    """The roles and keys of the names that a fuller or surer mention contradicts. A model often swaps the sides."""
    sides = sides_of(group.event_type)
    holders: dict[str, set[str]] = {}
    given: set[tuple[str, str]] = set()
    for event in sorted(group.events, key=_credit, reverse=True) if sides else ():
        for role in sides:
            arguments = event.arguments.get(role.name, ())
            keys = {found.member.key for argument in arguments for found in references.of(event, role, argument)}
            given |= {(role.name, key) for key in keys}
            if free := keys.difference(*holders.values()):
                holders.setdefault(role.name, free)
    return {(role, key) for role, key in given if key not in holders.get(role, ())}


def _credit(event: Event) -> tuple[bool, float]:
    return bool(event.review), event.confidence + 0.05 * len(event.arguments)
