"""Decisions on one article: correcting, adding and marking its events, and calling it fully reviewed."""

from collections.abc import Sequence

from ..incidents.corrections.replay import changed, overlap
from ..schemas.decision import Add, Correct, Judge, Mark, Roles
from ..schemas.errors import InputError
from ..schemas.event import Argument, Event
from ..schemas.ontology import EventType
from ..schemas.ruling import Change, Ruling
from ..schemas.value import digest
from ..store.review.rulings import Filed
from .arguments import argument_of, role_named, span_of, type_named, without
from .articles import Judged, ReviewedArticle
from .proposal import Proposal, named, quoted, ruling_on


def correct(reviewed: ReviewedArticle, request: Correct) -> Proposal:
    item = reviewed.find(request.event)
    if item.removal == "dismissed":
        raise InputError(named(item.event), "its incident was dismissed; undo that first")
    before = item.event
    old_type = type_named(reviewed.schema, before.event_type)
    event_type = type_named(reviewed.schema, request.event_type or before.event_type)
    trigger = span_of(request.trigger, reviewed.text, before.trigger.start) if request.trigger else before.trigger
    kept = kept_roles(old_type, event_type)
    fitting = {name: _plain(values) for name, values in before.arguments.items() if name in kept}
    event = before.model_copy(update={"event_type": event_type.name, "trigger": trigger, "arguments": fitting})
    arguments = fitting | _arguments(request.arguments, event, event_type, reviewed)
    for name, values in _arguments(request.add, event, event_type, reviewed).items():
        arguments[name] = _once([*arguments.get(name, []), *values])
    for name, removed in request.remove.items():
        role = role_named(event_type, name)
        for words in removed:
            arguments[role.name] = without(arguments.get(role.name, []), words, role)
    _check_counts(arguments, event_type)
    change = Change(
        event_type=event_type.name if event_type is not old_type else None,
        modality=request.modality if request.modality != before.modality else None,
        trigger=trigger if trigger != before.trigger else None,
        arguments={
            name: arguments.get(name, [])
            for name in before.arguments | arguments
            if arguments.get(name, []) != _plain(before.arguments.get(name, []))
        },
    )
    if not change.parts:
        raise InputError(named(before), "this would change nothing")
    ruling = ruling_on(reviewed, item, "change", f"{named(before)}: {_described(before, change)}", change=change)
    return Proposal([ruling], [reviewed.article], loosened={reviewed.home(item) or ""})


def add(reviewed: ReviewedArticle, request: Add, after: int) -> Proposal:
    """`after` is the last decision's number, which makes the event's id its own."""
    event_type = type_named(reviewed.schema, request.event_type)
    trigger = span_of(request.trigger, reviewed.text, None)
    event = Event(
        id=digest("added", reviewed.article, after, trigger.start),
        event_type=event_type.name,
        trigger=trigger,
        confidence=1.0,
        modality=request.modality,
    )
    arguments = _arguments(request.arguments, event, event_type, reviewed)
    _check_counts(arguments, event_type)
    event = changed(event, Change(arguments=arguments))
    twins = [
        item
        for item in reviewed.review.judged
        if overlap(item.event.trigger, trigger) and event_type.name in (item.event.event_type, item.anchor.event_type)
    ]
    for twin in twins:
        filling = {role: _plain(values) for role, values in twin.event.arguments.items()}
        if not twin.removal and twin.event.event_type == event.event_type and filling == event.arguments:
            raise InputError(named(event), "the article has this event already")
    ruling = Ruling(action="add", revision=reviewed.document.revision, event=event, alongside=bool(twins))
    return Proposal([Filed(reviewed.article, ruling, named(event))], [reviewed.article])


def judge(reviewed: ReviewedArticle, request: Judge) -> Proposal:
    item = reviewed.find(request.event)
    note = f"{named(item.event)} {request.mark or 'neither right nor wrong'}"
    return Proposal([_mark(reviewed, item, request.mark, note)], [reviewed.article])


def complete(reviewed: ReviewedArticle) -> Proposal:
    title = quoted(reviewed.document.title) if reviewed.document.title else reviewed.document.document_id[:12]
    if reviewed.review.complete:
        raise InputError(title, f"decision {reviewed.completed_by} has marked it fully reviewed already")
    whole = Filed(reviewed.article, Ruling(action="complete", revision=reviewed.document.revision), title)
    return Proposal([*(_mark(reviewed, item, "right") for item in reviewed.review.standing), whole], [reviewed.article])


def kept_roles(old: EventType, new: EventType) -> set[str]:
    """The roles whose values still mean the same under another event type."""
    meanings = {(role.name, role.type, role.choices) for role in new.roles}
    return {role.name for role in old.roles if (role.name, role.type, role.choices) in meanings}


def _mark(reviewed: ReviewedArticle, item: Judged, mark: Mark | None, note: str | None = None) -> Filed:
    """`right` settles every role that the type has today, the empty ones too."""
    event = item.event
    roles = type_named(reviewed.schema, event.event_type).roles
    arguments = {role.name: _plain(event.arguments.get(role.name, [])) for role in roles}
    whole = Change(event_type=event.event_type, modality=event.modality, trigger=event.trigger, arguments=arguments)
    return ruling_on(reviewed, item, "mark", note, mark=mark, change=whole if mark == "right" else None)


def _arguments(
    given: Roles, event: Event, event_type: EventType, reviewed: ReviewedArticle
) -> dict[str, list[Argument]]:
    roles = {name: role_named(event_type, name) for name in given}
    return {
        roles[name].name: _once([argument_of(words, roles[name], event, reviewed) for words in values])
        for name, values in given.items()
    }


def _check_counts(arguments: dict[str, list[Argument]], event_type: EventType) -> None:
    for role in event_type.roles:
        if not role.many and len(arguments.get(role.name, [])) > 1:
            raise InputError(role.name, "it takes one value; replace the one that it has")


def _plain(arguments: Sequence[Argument]) -> list[Argument]:
    return [argument.model_copy(update={"entity": None}) for argument in arguments]


def _once(arguments: Sequence[Argument]) -> list[Argument]:
    return list({(argument.start, argument.end, argument.value): argument for argument in arguments}.values())


def _described(before: Event, change: Change) -> str:
    parts = []
    if change.event_type:
        parts.append(f"type → {change.event_type}")
    if change.modality:
        parts.append(f"{before.modality} → {change.modality}")
    if change.trigger:
        parts.append(f"trigger → {quoted(change.trigger.text)}")
    for role, values in change.arguments.items():
        parts.append(f"{role} {_listed(before.arguments.get(role, []))} → {_listed(values)}")
    return "; ".join(parts)


def _listed(arguments: Sequence[Argument]) -> str:
    shown = (
        quoted(argument.text) + ("" if argument.value is None else f" = {argument.value}") for argument in arguments
    )
    return ", ".join(shown) or "none"
