"""The choices of an enum, written as a class or as a call."""

import ast

from .comments import assignment
from .limits import MAX_DEPTH
from .messages import error_at, quoted
from .modules import Definition, Module

_BASES = {"Enum", "StrEnum", "IntEnum", "Flag", "IntFlag", "ReprEnum", "TextChoices", "IntegerChoices"}


def is_enum(definition: Definition, seen: set[int] | None = None) -> bool:
    module, node = definition
    seen = set() if seen is None else seen
    if id(node) in seen or len(seen) > 10 * MAX_DEPTH:
        return False
    seen.add(id(node))
    bases = node.bases if isinstance(node, ast.ClassDef) else [node.func] if isinstance(node, ast.Call) else []
    if any(module.name(base) in _BASES for base in bases):
        return True
    return any(is_enum(found, seen) for base in bases if (found := module.find(base)))


def members_of(definition: Definition) -> dict[str, str]:
    """Each member's choice: its value if that is a string, or else its name in lower case."""
    module, node = definition
    if isinstance(node, ast.ClassDef):
        values = {name: _string(module, value) for name, value in map(assignment, node.body) if name and value}
    else:
        assert isinstance(node, ast.Call)
        values = _listed_members(module, node)
    return {name: name.lower() if value is None else value for name, value in values.items() if name[:1] != "_"}


def _string(module: Module, node: ast.expr) -> str | None:
    if isinstance(node, ast.Name) and (found := module.find(node)) and isinstance(found.node, ast.Constant):
        node = found.node
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _listed_members(module: Module, call: ast.Call) -> dict[str, str | None]:
    """`Enum("Level", "low high")`, and the same with a list of names, a list of pairs or a dictionary."""
    given: list[ast.AST] = [*call.args[1:2], *(keyword.value for keyword in call.keywords if keyword.arg == "names")]
    if given and isinstance(given[0], ast.Name | ast.Attribute) and (found := module.find(given[0])):
        module, given = found.module, [found.node]
    match given:
        case [ast.Constant(value=str(names))]:
            return dict.fromkeys(names.replace(",", " ").split())
        case [ast.Dict(keys=keys, values=values)]:
            pairs = [[key, value] for key, value in zip(keys, values, strict=True)]
        case [ast.List(elts=items) | ast.Tuple(elts=items)]:
            pairs = [list(item.elts) if isinstance(item, ast.Tuple | ast.List) else [item, None] for item in items]
        case _:
            pairs = []
    members = {}
    for pair in pairs:
        if len(pair) == 2 and pair[0] and (name := _string(module, pair[0])):
            members[name] = _string(module, pair[1]) if pair[1] else None
    if not members or len(members) < len(pairs):
        cause = f"the members of {quoted(ast.unparse(call))} would have to be computed, and a schema file is never run"
        raise error_at(module.where(call), f'{cause}; list them, as in Enum("Level", ["low", "high"])')
    return members
