"""A role's type and options, read from the syntax tree of its annotation and default."""

import ast
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..ontology import RoleType
from .limits import MAX_DEPTH, MAX_TEXT
from .messages import error_at, quoted
from .specs import RoleSpec

SCALARS: dict[str, RoleType] = {
    **dict.fromkeys(("str", "text", "string", "strictstr", "constr", "any", "httpurl", "anyurl", "emailstr"), "text"),
    **dict.fromkeys(("int", "integer", "strictint", "positiveint", "nonnegativeint", "conint"), "int"),
    **dict.fromkeys(("float", "number", "decimal", "strictfloat", "positivefloat", "nonnegativefloat"), "float"),
    **dict.fromkeys(("bool", "boolean", "strictbool"), "bool"),
    "confloat": "float",
}
DATES = {"date", "datetime"}
LISTS = {"list", "set", "frozenset", "tuple", "sequence", "iterable", "collection", "conlist"}
SUPPORTED = "use str, int, float, bool, date, Literal[...] or an Enum, alone or in a List or Optional"
_OPTIONS = {"description", "pattern", "regex", "kind", "identifies", "required", "min_length", "min_items"}


def parse_python(source: str, mode: str = "exec") -> ast.AST:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a pattern such as "\d+" is an "invalid escape sequence"
        return ast.parse(source, mode=mode)


def last_name(node: ast.expr) -> str:
    """`List` for `List`, `typing.List`, `List[str]` and `List(...)`."""
    while isinstance(node, ast.Subscript | ast.Call):
        node = node.value if isinstance(node, ast.Subscript) else node.func
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def set_scalar(role: RoleSpec, name: str) -> bool:
    """Give the role the type with this name, if there is one."""
    if name.lower() in DATES:
        role.type, role.kind = "text", role.kind or "time"
    elif name.lower() in SCALARS:
        role.type = SCALARS[name.lower()]
    else:
        return False
    return True


def set_list(role: RoleSpec) -> None:
    if role.many:
        raise error_at(role.where, f"role {quoted(role.name)} is a list of lists; use one flat list")
    role.many = True


def set_union(role: RoleSpec, members: list[RoleSpec]) -> None:
    """`int | float` is a float, `str | list[str]` a list, and `int | str` text, which can hold either."""
    types = {member.type for member in members}
    role.type = types.pop() if len(types) == 1 else "float" if types == {"int", "float"} else "text"
    if role.type == "choice":
        role.choices = [choice for member in members for choice in member.choices]
    if any(member.many for member in members):
        set_list(role)
    for member in members:
        role.description = role.description or member.description
        role.pattern = role.pattern or member.pattern
        role.kind = role.kind or member.kind
        role.required = role.required or member.required
        role.nullable = role.nullable or member.nullable
        role.identifies = member.identifies if role.identifies is None else role.identifies


def set_options(role: RoleSpec, options: Mapping[str, object]) -> None:
    """Apply what `Field(...)`, `json_schema_extra` or a dataclass field's `metadata` says."""
    for key, value in options.items():
        if value is None or key not in _OPTIONS:
            continue
        if key in ("min_length", "min_items"):
            role.required = role.required or (role.many and bool(value))
        elif isinstance(value, bool if key in ("identifies", "required") else str):
            setattr(role, "pattern" if key == "regex" else key, value)
            role.nullable = role.nullable or (key == "required" and not value)
        else:
            expected = "True or False" if key in ("identifies", "required") else "a string"
            raise error_at(role.where, f"{key} of role {quoted(role.name)} must be {expected}")


@dataclass
class Scope:
    """What a file has defined, for annotations that refer to it."""

    enums: dict[str, list[str]] = field(default_factory=dict)
    aliases: dict[str, ast.expr] = field(default_factory=dict)
    classes: set[str] = field(default_factory=set)
    _steps: int = 0

    def read(self, role: RoleSpec, node: ast.expr, depth: int = 0) -> None:
        """Fill the role from its annotation."""
        self._steps = self._steps + 1 if depth else 0
        if depth > MAX_DEPTH or self._steps > 10 * MAX_DEPTH:
            raise error_at(role.where, f"the type of role {quoted(role.name)} is nested deeper than {MAX_DEPTH} levels")
        name = last_name(node)
        inner = _parameters(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.read(role, _expression(role, node.value), depth + 1)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            self._union(role, _alternatives(node), depth)
        elif isinstance(node, ast.List) and len(node.elts) == 1:
            set_list(role)
            self.read(role, node.elts[0], depth + 1)
        elif name in self.enums:
            role.type, role.choices = "choice", self.enums[name]
        elif name in self.aliases:
            self.read(role, self.aliases[name], depth + 1)
        elif name.lower() in ("optional", "notrequired", "union") and inner:
            role.nullable = role.nullable or name.lower() != "union"
            self._union(role, inner, depth)
        elif name == "Literal" and inner:
            values = [self.literal(choice, role.where) for choice in inner]
            role.type, role.choices = "choice", [str(value) for value in values if value is not None]
            role.nullable = role.nullable or None in values
        elif name in ("Annotated", "Required", "Final") and inner:
            self.read(role, inner[0], depth + 1)
            for extra in inner[1:]:
                if isinstance(extra, ast.Constant) and isinstance(extra.value, str):
                    role.description = extra.value
                elif self.read_default(role, extra) and last_name(extra) == "Field":
                    role.nullable = True
        elif name in self.classes:
            raise error_at(
                role.where, f"role {quoted(role.name)} holds the class {name}; make each of its fields a role"
            )
        elif name.lower() in LISTS:
            set_list(role)
            self._union(role, inner or [ast.Name("str")], depth)
        elif not set_scalar(role, name):
            written = quoted(name or ast.unparse(node))
            raise error_at(role.where, f"role {quoted(role.name)} has the unknown type {written}; {SUPPORTED}")
        if isinstance(node, ast.Call):
            self.read_default(role, node)

    def read_default(self, role: RoleSpec, node: ast.expr) -> bool:
        """Take the options of a `Field(...)` or `field(...)`, and say whether the role has a default."""
        if not isinstance(node, ast.Call):
            return not _is(node, ...)
        has_default = last_name(node) not in ("Field", "field") or any(not _is(argument, ...) for argument in node.args)
        for keyword in node.keywords:
            if keyword.arg in ("default", "default_factory"):
                has_default = not _is(keyword.value, ...)
            elif keyword.arg in ("metadata", "json_schema_extra"):
                extra = self.literal(keyword.value, role.where)
                set_options(role, extra if isinstance(extra, dict) else {})
            elif keyword.arg in _OPTIONS:
                set_options(role, {keyword.arg: self.literal(keyword.value, role.where)})
        return has_default

    def literal(self, node: ast.expr, where: str) -> object:
        """A constant, written in place or named at the top of the file."""
        if isinstance(node, ast.Name):
            node = self.aliases.get(node.id, node)
        if isinstance(node, ast.Call) and last_name(node) == "compile" and len(node.args) == 1 and not node.keywords:
            node = node.args[0]
        if isinstance(node, ast.Call) and last_name(node) == "dict" and not node.args:
            node = ast.Dict([ast.Constant(pair.arg) for pair in node.keywords], [pair.value for pair in node.keywords])
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            cause = f"{quoted(ast.unparse(node))} would have to be run, and a schema file never is; write its value"
            raise error_at(where, cause) from None

    def _union(self, role: RoleSpec, nodes: list[ast.expr], depth: int) -> None:
        members = []
        for node in nodes:
            if _is(node, None):
                role.nullable = True
            elif not _is(node, ...):
                members.append(RoleSpec(role.name, role.where))
                self.read(members[-1], node, depth + 1)
        set_union(role, members)


def read_type(role: RoleSpec, text: str) -> None:
    """Fill the role from a type written as text, such as `list[int]`."""
    Scope().read(role, ast.Constant(text))


def _expression(role: RoleSpec, text: str) -> ast.expr:
    try:
        tree = parse_python(text.strip()[:MAX_TEXT], "eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise error_at(
            role.where, f"role {quoted(role.name)} has the unknown type {quoted(text)}; {SUPPORTED}"
        ) from None
    assert isinstance(tree, ast.Expression)
    return tree.body


def _parameters(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Subscript):
        return list(node.slice.elts) if isinstance(node.slice, ast.Tuple) else [node.slice]
    return node.args[:1] if isinstance(node, ast.Call) else []


def _alternatives(node: ast.expr) -> list[ast.expr]:
    found = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        found.append(node.right)
        node = node.left
    return [node, *reversed(found)]


def _is(node: ast.expr, constant: object) -> bool:
    return isinstance(node, ast.Constant) and node.value is constant
