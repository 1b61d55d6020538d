"""Event types written back as Python, for prompts and for people."""

import json

from .ontology import EventType, Role, Schema
from .reading.kinds import identifying, infer_kind
from .reading.specs import EXTENTS

_IMPORTS = "from dataclasses import dataclass, field\nfrom typing import List, Literal, Optional"


def class_source(event_type: EventType) -> str:
    """The compact class that a model reads: definitions, types and constraints, and no examples."""
    lines = _opening(event_type, "")
    lines += [_commented(f"{role.name}: {_annotation(role)}", _note(role)) for role in event_type.roles]
    return "\n".join(lines)


def class_outline(event_type: EventType) -> str:
    """Shorter still: `List[str]` goes without saying, and roles with nothing to explain share a line."""
    lines = _opening(event_type, "")[: None if event_type.mention else -1]
    bare = []
    for role in event_type.roles:
        annotation = "" if _annotation(role) == "List[str]" else f": {_annotation(role)}"
        if annotation or _note(role):
            lines.append(_commented(role.name + annotation, _note(role)))
        else:
            bare.append(role.name)
    lines += [_commented(", ".join(bare), "")] if bare else []
    return "\n".join(line.replace("    ", " ", 1).replace("  # ", " # ", 1) for line in lines)


def _note(role: Role) -> str:
    rules = ["required"] * role.required + [f"matches {role.pattern}"] * (role.pattern is not None)
    return f"{role.description} ({'; '.join(rules)})" if rules else role.description


def schema_source(schema: Schema) -> str:
    """A whole Python file that loads as the same schema: the starting point for a user's own."""
    parts = [f"{_docstring(schema.description)}\n\n{_IMPORTS}" if schema.description else _IMPORTS]
    for name, value in schema.model_dump(include=set(EXTENTS), exclude_defaults=True).items():
        parts[0] += f"\n\n{name} = {_string(value)}"
    names = {event_type.name for event_type in schema.types}
    # A parent that is itself a type would lend its roles a second time, so only groups are written as bases.
    groups = dict.fromkeys(
        event_type.parent for event_type in schema.types if event_type.parent and event_type.parent not in names
    )
    parts += [f"class {group}:\n    pass" for group in groups]
    parts += [
        _full_class(event_type, f"({event_type.parent})" if event_type.parent in groups else "")
        for event_type in schema.types
    ]
    return "\n\n\n".join(parts) + "\n"


def _full_class(event_type: EventType, base: str) -> str:
    lines = ["@dataclass(kw_only=True)", *_opening(event_type, base)]
    identifies = {role.name for role in event_type.roles if role.identifies}
    inferred = identifying({role.name: role.kind for role in event_type.roles})
    for role in event_type.roles:
        options: dict[str, object] = {}
        if role.required and role.many:
            options["required"] = True
        if role.pattern is not None:
            options["pattern"] = role.pattern
        if role.kind != infer_kind(role.name, role.type, role.description):
            options["kind"] = role.kind or "none"
        if identifies != inferred and (role.identifies or (not identifies and role.kind)):
            options["identifies"] = role.identifies
        if role.entity:
            options["entity"] = role.entity
        default = f" = field(metadata={options!r})" if options else ""
        lines.append(_commented(f"{role.name}: {_annotation(role)}{default}", role.description))
    for name, sentences in (("examples", event_type.examples), ("counter_examples", event_type.counter_examples)):
        if sentences:
            lines += [f"    {name} = [", *(f"        {_string(sentence)}," for sentence in sentences), "    ]"]
    return "\n".join(lines)


def _opening(event_type: EventType, base: str) -> list[str]:
    docstring = [f"    {_docstring(event_type.description)}"] if event_type.description else []
    return [f"class {event_type.name}{base}:", *docstring, _commented("mention: str", event_type.mention)]


def _annotation(role: Role) -> str:
    value: str = "str" if role.type == "text" else role.type
    if role.type == "choice":
        value = f"Literal[{', '.join(map(_string, role.choices))}]"
    return f"List[{value}]" if role.many else value if role.required else f"Optional[{value}]"


def _commented(code: str, note: str) -> str:
    return f"    {code}  # {_line(note)}" if note else f"    {code}"


def _docstring(text: str) -> str:
    text = _line(text).replace("\\", "\\\\")
    return '"""' + (text.replace('"', '\\"') if '""' in text or text.endswith('"') else text) + '"""'


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _line(text: str) -> str:
    return " ".join(
        "".join(" " if ord(character) < 32 or 127 <= ord(character) < 160 else character for character in text).split()
    )
