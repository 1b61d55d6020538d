"""An incident's title: its type, then whom and what it is about."""

from ..schemas.incident import Features, Incident
from ..text.english.naming import BELONGINGS, NEVER_NAMES, PLACE_NOUNS, PRODUCT_NOUNS
from .entities.names import read_name

_LONGEST = 80
_CLASSES = PRODUCT_NOUNS | PLACE_NOUNS | BELONGINGS | NEVER_NAMES | {"recipient"}


def title_of(incident: Incident, features: Features) -> str:
    """`Databreach: Acme`. A name from another role says which, so that an attacker is never read as the victim."""
    roles = features.title_roles or list(features.names)
    names = {role: name for role in roles if (name := _name_in(incident, role))} | features.reviewed_words
    if names:
        parts = [names.get(role) or _description(incident, role) for role in roles]
    elif subject := _name_in(incident, None):
        parts = [*(_description(incident, role) for role in roles[:-1]), subject]
    elif other := next((entity for entity in incident.entities if entity.kind != "other"), None):
        role = (other.role or "").replace("_", " ")
        parts = [*(_description(incident, name) for name in roles), f"{other.name} ({role})"]
    else:
        parts = [_description(incident, role) for role in roles]
    shown = list(dict.fromkeys(" ".join(part.split())[:_LONGEST] for part in parts if part))
    return f"{incident.event_type}: {', '.join(shown)}" if shown else incident.event_type


def _name_in(incident: Incident, role: str | None) -> str | None:
    return next((participant.name for participant in incident.entities if participant.role == role), None)


def _description(incident: Incident, role: str) -> str | None:
    """The best-supported words that say something, which "the company" and "it" do not."""
    readings = [(name, fact.text) for fact in incident.facts.get(role, []) if (name := read_name(fact.text))]
    readings = [(name, text) for name, text in readings if not all(map(_is_vague, name.words))]
    return min(readings, key=lambda reading: not reading[0].named, default=(None, None))[1]


def _is_vague(word: str) -> bool:
    return word in _CLASSES or word.removesuffix("s") in _CLASSES
