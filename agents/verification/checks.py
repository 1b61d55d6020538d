"""The checks that need no model: one constructor call against the schema and the text."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from ...schemas.compile import compile_type
from ...schemas.event import Argument, Event, Happening, Span
from ...schemas.ontology import EventType, Role, Schema
from ...text.windows import Range
from ..prompting.replies import shown
from ..values import HAPPENING_FIELD, Check, Diagnostic, Draft, HappeningDraft, Hypothesis, Mention
from .binding import Bound
from .grounding import Ground, WrittenValue, read_values

MAX_VALUES = 200
"""Values in one role."""


@dataclass
class Checked:
    """What is left of a call after the checks, and what was wrong with it."""

    source: str
    event: Event | None = None
    """Valid and grounded, without any argument that failed. None if the fault is not in arguments alone."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    proposed: int = 0
    invented: int = 0

    def fail(self, check: Check, code: str, message: str, role: str | None = None) -> None:
        self.diagnostics.append(Diagnostic(check=check, code=code, message=message, role=role))


def check(bound: Bound, hypothesis: Hypothesis, mention: Mention | None, schema: Schema, ground: Ground) -> Checked:
    """Check one call. With a `mention`, the call may be of any type that it has a hypothesis for."""
    call = bound.construction
    checked = Checked(call.source, diagnostics=list(call.faults))
    if not call.readable:
        return checked
    event_type = schema.event_type(call.event_type) if isinstance(call.event_type, str) else None
    allowed = [hypothesis, *(mention.hypotheses if mention else ())]
    own = next((hypothesis for hypothesis in allowed if event_type and hypothesis.event_type == event_type.name), None)
    if own is None:
        found = "none" if call.event_type is None else shown(call.event_type)
        checked.fail("type", "event-type", f"field 'event_type': expected {hypothesis.event_type!r}, found {found}")
    _check_trigger(checked, bound, hypothesis, ground)
    if own is None or event_type is None:
        return checked
    place = bound.place or (ground.window.start, ground.window.start)
    roles = dict(call.arguments)
    report = own.report
    if own.happening_draft:
        report = _check_happening(checked, roles.pop(HAPPENING_FIELD, None), own.happening_draft, place, ground)
    arguments = _check_arguments(checked, roles, event_type, place, ground)
    if bound.place and arguments is not None and all(diagnostic.role for diagnostic in checked.diagnostics):
        start, end = bound.place
        checked.event = Event(
            event_type=event_type.name,
            trigger=Span(text=ground.document[start:end], start=start, end=end),
            arguments=_as_drafted(arguments, own.draft, ground) if own.draft else arguments,
            confidence=own.confidence,
            rationale=own.rationale,
            happening=own.happening and f"{ground.window.start}:{own.happening}",
            report=report,
            dropped=[diagnostic.message for diagnostic in checked.diagnostics],
            **({"modality": own.modality} if own.modality else {}),
        )
    return checked


def _as_drafted(arguments: dict[str, list[Argument]], draft: Draft, ground: Ground) -> dict[str, list[Argument]]:
    """With what the planner said of them besides their words."""

    def informed(role: str, argument: Argument) -> Argument:
        if (confidence := draft.confidences.get(f"{role}:{argument.start}")) is not None:
            argument = argument.model_copy(update={"confidence": confidence})
        return ground.with_name(argument, draft.names) if draft.names else argument

    return {role: [informed(role, value) for value in values] for role, values in arguments.items()}


def _check_happening(checked: Checked, raw: Any, draft: HappeningDraft, trigger: Range, ground: Ground) -> Happening:
    """The happening without any value that fails. That is a fault only in the call that holds the happening."""
    written = next((value.value for value in read_values(None, raw) if isinstance(value.value, dict)), {})
    found: dict[str, Any] = {}
    for name, find, where in (("subject", ground.subject, "text or the headline"), ("occurred", ground.dating, "text")):
        value = written.get(name, getattr(draft, name))
        if value in (None, ""):
            continue
        found[name] = find(value, trigger) if isinstance(value, str) else None
        if name not in written:
            continue
        checked.proposed += 1
        if not isinstance(value, str):
            message = f"the happening's {name!r}: expected str or None, found {_typed(value)}"
            checked.fail("type", "wrong-type", message, HAPPENING_FIELD)
        elif found[name] is None:
            checked.invented += 1
            message = f"the happening's {name!r}: {shown(value)} is not in the {where}"
            checked.fail("semantic", "not-in-text", message, HAPPENING_FIELD)
    return Happening(main=draft.main, **found)


def _check_trigger(checked: Checked, bound: Bound, hypothesis: Hypothesis, ground: Ground) -> None:
    trigger = bound.construction.trigger
    if trigger is None:
        checked.fail("structural", "missing-field", "field 'trigger' (or 'mention'): expected a str, found none")
        return
    checked.proposed += 1
    if not isinstance(trigger, str):
        checked.fail("type", "wrong-type", f"field 'trigger': expected str, found {_typed(trigger)}")
    elif bound.place is None and ground.finder.find(trigger):
        checked.fail(
            "semantic",
            "other-trigger",
            f"field 'trigger': expected {shown(hypothesis.trigger)}, found {shown(trigger)}",
        )
    elif bound.place is None:
        checked.invented += 1
        checked.fail("semantic", "not-in-text", f"trigger {shown(trigger)} is not in the text; copy the text's words")


def _check_arguments(
    checked: Checked, raw: dict[str, Any], event_type: EventType, trigger: Range, ground: Ground
) -> dict[str, list[Argument]] | None:
    """The arguments that pass, or None if a required one does not."""
    grounded: dict[str, list[Argument]] = {}
    for name, values in raw.items():
        role = event_type.role(name)
        written = read_values(role, values)
        if role is None:
            if written:
                known = ", ".join(declared.name for declared in event_type.roles) or "none"
                message = f"field {shown(name)}: expected a role of {event_type.name} ({known}), found an unknown one"
                checked.fail("structural", "unknown-role", message, name[:80])
            continue
        if len(written) > MAX_VALUES:
            checked.fail("type", "count", f"field {role.name!r}: expected at most {MAX_VALUES} values", role.name)
            continue
        for value in written:
            argument = _check_value(checked, role, value, trigger, ground)
            if argument and argument not in grounded.setdefault(role.name, []):
                grounded[role.name].append(argument)
    return _check_types(checked, grounded, event_type)


def _check_value(
    checked: Checked, role: Role, written: WrittenValue, trigger: Range, ground: Ground
) -> Argument | None:
    checked.proposed += 1
    if not _has_type(role, written.value):
        message = f"field {role.name!r}: expected {_annotation(role)}, found {_typed(written.value)}"
        checked.fail("type", "wrong-type", message, role.name)
        return None
    argument = ground.argument(role, written, trigger)
    if isinstance(argument, str):
        checked.invented += 1
        message = f"field {role.name!r}: {shown(written.text or written.value)} {argument}"
        checked.fail("semantic", "not-in-text", message, role.name)
        return None
    return argument


def _check_types(
    checked: Checked, grounded: dict[str, list[Argument]], event_type: EventType
) -> dict[str, list[Argument]] | None:
    """Validate with the type's Pydantic class, on the text's own characters; drop what fails and ask again."""
    for role in event_type.roles:
        if not role.many and len(found := grounded.get(role.name, [])) > 1:
            checked.fail("type", "count", f"field {role.name!r}: expected one value, found {len(found)}", role.name)
            del grounded[role.name]
    roles = {role.name: role for role in event_type.roles}
    while True:
        fields: dict[str, Any] = {"mention": "trigger"}
        for name, found in grounded.items():
            values = [argument.text if roles[name].type == "text" else argument.value for argument in found]
            if values:
                fields[name] = values if roles[name].many else values[0]
        try:
            compile_type(event_type).model_validate(fields)
        except ValidationError as failure:
            error = failure.errors()[0]
            name = str(error["loc"][0])
            if name not in fields:
                checked.fail("type", "required", f"field {name!r}: expected a value, as it is required, found none")
                return None
            expected = f"a match of {roles[name].pattern}" if "pattern" in error["type"] else error["msg"]
            checked.fail("type", "invalid", f"field {name!r}: expected {expected}, found {shown(error['input'])}", name)
            del grounded[name][int(error["loc"][1]) if len(error["loc"]) > 1 else 0]
        else:
            return {
                name: sorted(grounded[name], key=lambda argument: argument.start)
                for name in roles
                if grounded.get(name)
            }


def _has_type(role: Role, value: Any) -> bool:
    if role.type == "choice":
        return isinstance(value, str) and value in role.choices
    return type(value) in {"text": (str,), "int": (int,), "float": (int, float), "bool": (bool,)}[role.type]


def _annotation(role: Role) -> str:
    one = {"text": "str", "choice": f"Literal{list(role.choices)}"}.get(role.type, role.type)
    return f"List[{one}]" if role.many else one


def _typed(value: Any) -> str:
    return f"{type(value).__name__} {shown(value)}"
