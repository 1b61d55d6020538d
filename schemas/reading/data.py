"""Reads a schema from the tree of a YAML or JSON file."""

import re
from collections.abc import Iterator

from ..ontology import name_key
from .annotations import read_type
from .messages import error_at, quoted, suggestion
from .nodes import Node
from .specs import EXTENTS, RoleSpec, SchemaSpec, TypeSpec

_SCHEMA_KEYS = ("name", "description", *EXTENTS, "types")
_TYPE_KEYS = ("name", "description", "mention", "parent", "abstract", "roles", "examples", "counter_examples")
_ROLE_KEYS = ("name", "description", "type", "choices", "many", "required", "pattern", "kind", "identifies", "entity")
_SYNONYMS = {
    **dict.fromkeys(("events", "eventtypes"), "types"),
    **dict.fromkeys(("arguments", "fields"), "roles"),
    **dict.fromkeys(("definition", "doc"), "description"),
    **dict.fromkeys(("list", "multiple"), "many"),
    **dict.fromkeys(("enum", "options"), "choices"),
    "regex": "pattern",
}
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_TYPE_ALONE = re.compile(
    r"(str|text|string|int|integer|float|bool|boolean)( ?\| ?None)?|(?i:list|optional|literal)\[.*\]"
)


def read_data(root: Node, name: str) -> SchemaSpec:
    spec = SchemaSpec(name, root.where)
    if isinstance(root.value, str):
        raise error_at(root.where, "expected `types:` with the event types under it, and found plain text")
    if isinstance(root.value, dict) and any(_known(key, _SCHEMA_KEYS) for key in root.value):
        if "roles" in root.value:
            raise error_at(root.value["roles"].where, "roles belong to an event type; put the types under `types:`")
        keys = _keys(root, _SCHEMA_KEYS)
        spec.name = _text(keys.get("name")) or name
        spec.description = _text(keys.get("description"))
        spec.extents = {key: (_text(keys[key]), keys[key].where) for key in EXTENTS if key in keys}
        root = keys.get("types", Node(None, root.where))
    spec.types = [_type(*entry) for entry in _entries(root, "event type")]
    return spec


def _type(name: str, node: Node) -> TypeSpec:
    if isinstance(node.value, list):
        node = Node({"roles": node}, node.where)
    keys = _keys(node, _TYPE_KEYS)
    parent = _text(keys.get("parent"))
    return TypeSpec(
        name,
        node.where,
        _text(keys.get("description")),
        _text(keys.get("mention")),
        bases=[parent] if parent else [],
        abstract=bool(_flag(keys.get("abstract"))),
        roles=[_role(*entry) for entry in _entries(keys.get("roles"), "role")],
        examples=_texts(keys.get("examples")),
        counter_examples=_texts(keys.get("counter_examples")),
    )


def _role(name: str, node: Node) -> RoleSpec:
    if isinstance(node.value, list):
        node = Node({"choices": node}, node.where)
    elif isinstance(node.value, str) and _TYPE_ALONE.fullmatch(node.value):
        node = Node({"type": node}, node.where)
    keys = _keys(node, _ROLE_KEYS)
    role = RoleSpec(name, node.where, _text(keys.get("description")))
    written = _text(keys.get("type"))
    if written and written.lower() not in ("choice", "enum"):
        role.where = keys["type"].where
        read_type(role, written)
        role.where = node.where
    role.choices = _choices(keys.get("choices")) or role.choices
    if written.lower() in ("choice", "enum") or (role.choices and role.type == "text"):
        role.type = "choice"
    many = _flag(keys.get("many"))
    role.many = role.many or not (role.nullable or role.type in ("bool", "choice")) if many is None else many
    role.required = bool(_flag(keys.get("required")))
    role.pattern = _text(keys.get("pattern")) or None
    # `kind: null` is how a schema's own dump says that a role has none.
    role.kind = (_text(keys["kind"]) or "none") if "kind" in keys else role.kind
    role.identifies = _flag(keys.get("identifies"))
    role.entity = _text(keys.get("entity")) or None
    return role


def _entries(node: Node | None, what: str) -> Iterator[tuple[str, Node]]:
    """Named things, written as a mapping or as a list of names, of `name: ...` mappings or of one-key mappings."""
    if node is None or node.value is None:
        return
    if isinstance(node.value, str):
        raise error_at(node.where, f"expected one {what} to a line, indented, and found {quoted(node.value)}")
    if isinstance(node.value, dict):
        yield from node.value.items()
        return
    for item in node.value:
        if isinstance(item.value, str):
            yield item.value, Node(None, item.where)
        elif isinstance(item.value, dict) and "name" in item.value:
            yield _text(item.value["name"]), item
        elif isinstance(item.value, dict) and len(item.value) == 1:
            yield from item.value.items()
        else:
            raise error_at(item.where, f"this {what} has no name; add `name:`")


def _known(key: str, allowed: tuple[str, ...]) -> str | None:
    wanted = name_key(_SYNONYMS.get(name_key(key), key))
    return next((proper for proper in allowed if name_key(proper) == wanted), None)


def _keys(node: Node, allowed: tuple[str, ...]) -> dict[str, Node]:
    """A mapping's values by their proper keys. Text alone is a description."""
    if not isinstance(node.value, dict):
        return {"description": node}
    found: dict[str, Node] = {}
    for key, child in node.value.items():
        if (proper := _known(key, allowed)) is None:
            raise error_at(child.where, f"unknown key {quoted(key)}; {suggestion(key, allowed)}")
        if found.setdefault(proper, child) is not child:
            raise error_at(child.where, f"{quoted(key)} repeats the key at {found[proper].where}; remove one")
    return found


def _text(node: Node | None) -> str:
    if node is None or node.value is None:
        return ""
    if not isinstance(node.value, str):
        raise error_at(node.where, "expected text; put it in quotes if it holds `: ` or starts with a bracket")
    return node.value


def _texts(node: Node | None) -> list[str]:
    if node is not None and isinstance(node.value, list):
        return [_text(item) for item in node.value]
    return [text] if (text := _text(node)) else []


def _choices(node: Node | None) -> list[str]:
    """A list, or one line of choices such as `low, high`."""
    if node is None or not isinstance(node.value, str):
        return _texts(node)
    choices = [choice.strip(" '\"") for choice in re.split(r"\s*[,;|\n]\s*(?:or )?", node.value) if choice.strip()]
    if len(choices) == 1 and re.search(r"[\s/]", choices[0]):
        raise error_at(
            node.where, f"{quoted(node.value)} may be one choice or several; write a list, as in [low, high]"
        )
    return choices


def _flag(node: Node | None) -> bool | None:
    if node is None or not (text := _text(node)):
        return None
    if text.lower() not in _FLAGS:
        raise error_at(node.where, f"expected true or false, and found {quoted(text)}")
    return _FLAGS[text.lower()]
