"""What rules out that two reports are of one happening, however alike they read. A reviewer's split does too."""

from itertools import permutations

from ..entities.roles import deciding_roles, sides_of
from .traits import Traits, any_alike, is_known


def veto(ours: Traits, theirs: Traits) -> str | None:
    one, other = ours.incident, theirs.incident
    if (one.profile, one.event_type, one.modality) != (other.profile, other.event_type, other.modality):
        return "another kind of incident"
    if ours.codes and theirs.codes and ours.codes.isdisjoint(theirs.codes):
        return "different codes"
    if _swap_sides(ours, theirs):
        return "swapped sides"
    if ours.codes.isdisjoint(theirs.codes) and _are_strangers(ours, theirs):
        return "names that the other never mentions"
    return None


def _swap_sides(ours: Traits, theirs: Traits) -> bool:
    """Acme sues Globex, and Globex sues Acme."""
    here, there = ours.names, theirs.names
    return any(
        any_alike(here.get(one, []), there.get(other, []))
        and any_alike(here.get(other, []), there.get(one, []))
        and not any_alike(here[one], there[one])
        for one, other in permutations([role.name for role in sides_of(ours.event_type)], 2)
    )


def _are_strangers(ours: Traits, theirs: Traits) -> bool:
    """A notice written from a template differs from the last in nothing but the name."""
    one, other = ours.chief_name, theirs.chief_name
    if one and other and not one.is_like(other):
        # The weightiest name of several notices is a word that they share, so that the next has it too shows nothing.
        sides = (ours, one, theirs), (theirs, other, ours)
        if not any(rest.mentions(name) for own, name, rest in sides if name.ids or own.summary.reports == 1):
            return True
    for role in deciding_roles(ours.event_type):
        # "A hospital" may be any party, but toasters are no kettles.
        here, there = ([n for n in side.names.get(role.name, []) if n.ids or not role.kind] for side in (ours, theirs))
        if here and there and not is_known(ours, here, theirs, there):
            return True
        # An article on one firm's breach often recalls another's. A firm and its parent name each other.
        is_mutual = any(map(ours.mentions, there)) and any(map(theirs.mentions, here))
        if role.kind == "party" and here and there and not any_alike(here, there) and not is_mutual:
            return True
    return False
