"""From the words and values that a reviewer gives to spans and arguments."""

from collections.abc import Sequence
from datetime import date

from ..agents.normalization import normalize
from ..schemas.decision import Words
from ..schemas.errors import InputError
from ..schemas.event import Argument, Event, Span
from ..schemas.ontology import EventType, Role, Schema, name_key
from ..text.anchors import places_of
from ..text.numbers import read_number
from ..text.times import days_of, read_time
from .articles import ReviewedArticle
from .proposal import quoted

_TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_LARGEST = 1e18


def type_named(schema: Schema, name: str) -> EventType:
    if event_type := schema.event_type(name):
        return event_type
    raise InputError(name, f"the schema has no such type; it has {', '.join(kind.name for kind in schema.types)}")


def role_named(event_type: EventType, name: str) -> Role:
    if role := event_type.role(name):
        return role
    roles = ", ".join(role.name for role in event_type.roles) or "none"
    raise InputError(name, f"{event_type.name} has no such role; it has {roles}")


def span_of(words: Words, text: str, near: int | None) -> Span:
    places = places_of(words.text, text)
    near = near if words.start is None else words.start
    if not places:
        raise InputError(quoted(words.text), "these words are not in the article")
    if near is None and len(places) > 1:
        starts = ", ".join(str(start) for start, _ in places[:10])
        raise InputError(quoted(words.text), f"these words occur {len(places)} times; say where they start: {starts}")
    start, end = min(places, key=lambda place: abs(place[0] - (near or 0)))
    return Span(text=text[start:end], start=start, end=end)


def argument_of(words: Words, role: Role, event: Event, reviewed: ReviewedArticle) -> Argument:
    """A value without words keeps those that the role has, or else rests on the trigger."""
    present = event.arguments.get(role.name, [])
    if words.text.strip():
        unchanged = (own for own in present if own.text == words.text and words.start in (None, own.start))
        span = next(unchanged, None) or span_of(words, reviewed.text, event.trigger.start)
    elif words.value is None:
        raise InputError(role.name, "give words of the article, or a value")
    else:
        span = present[0] if present else event.trigger
    if words.value is None and isinstance(span, Argument):
        return span.model_copy(update={"entity": None})
    argument = Argument(text=span.text, start=span.start, end=span.end)
    if words.value is not None or role.type != "text":
        published = reviewed.document.published
        stated = span.text if words.value is None else words.value
        argument = argument.model_copy(update=_value(stated, role, published.date() if published else None))
    if words.value is not None:
        currency = argument.currency or (span.currency if isinstance(span, Argument) else None)
        return argument.model_copy(update={"currency": currency or _read(argument, role, event, reviewed).currency})
    return _read(argument, role, event, reviewed)


def without(present: Sequence[Argument], words: Words, role: Role) -> list[Argument]:
    def is_meant(argument: Argument) -> bool:
        same_words = argument.text.casefold().split() == words.text.casefold().split()
        return same_words and words.start in (None, argument.start)

    if not any(map(is_meant, present)):
        raise InputError(quoted(words.text), f"the event has no such {role.name}")
    return [argument for argument in present if not is_meant(argument)]


def _read(argument: Argument, role: Role, event: Event, reviewed: ReviewedArticle) -> Argument:
    """With the value that extraction would have given these words."""
    alone = event.model_copy(update={"arguments": {role.name: [argument]}})
    event_type = EventType(name=event.event_type, roles=(role,))
    return normalize(alone, event_type, reviewed.text, reviewed.document.published).arguments[role.name][0]


def _value(given: bool | float | str, role: Role, today: date | None) -> dict[str, object]:
    shown = quoted(str(given))
    if role.type == "choice":
        for choice in role.choices:
            if choice == given or name_key(choice) == name_key(str(given)) != "":
                return {"value": choice}
        raise InputError(role.name, f"{shown} is not one of its choices: {', '.join(role.choices)}")
    if role.type == "bool":
        if (truth := _TRUTHS.get(str(given).lower())) is None:
            raise InputError(role.name, f"{shown} is neither yes nor no")
        return {"value": truth}
    if role.type in ("int", "float") or role.kind in ("amount", "count"):
        return _number(given, role)
    if role.kind == "time":
        if not (time := read_time(str(given), today) or (days_of(str(given)) and str(given))):
            raise InputError(role.name, f"{shown} is not a time such as 2026-03-13, 2026-W11, 2026-03 or 2026")
        return {"value": time}
    raise InputError(role.name, "it holds words of the article, and no other value")


def _number(given: bool | float | str, role: Role) -> dict[str, object]:
    read = read_number(given) if isinstance(given, str) else None
    value = read.value if read else given
    if isinstance(value, str | bool) or abs(value) >= _LARGEST:
        raise InputError(role.name, f"{quoted(str(given))} is not one number; give its value")
    if role.type == "int" and value != int(value):
        raise InputError(role.name, f"{value} is not a whole number")
    number = float(value) if role.type == "float" else int(value) if value == int(value) else value
    return {"value": number, "currency": read.currency if read and role.kind == "amount" else None}
