"""A role's type and options, read from the syntax tree of its annotation and default."""

import ast
from collections.abc import Mapping

from ..entity import ENTITY_OPTIONS
from ..ontology import RoleType
from .enums import is_enum, members_of
from .limits import MAX_DEPTH, MAX_TEXT
from .messages import error_at, quoted
from .modules import Definition, Module, last_name, parse_python
from .specs import RoleSpec
from .wrappers import nested_class_advice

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
_QUALIFIERS = ("Annotated", "Required", "Final", "ReadOnly", "InitVar", "SkipValidation", "Mapped")
_OPTIONS = {"description", "pattern", "regex", "kind", "identifies", "required", "min_length", "min_items"}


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
        role.entity = role.entity or member.entity
        role.required = role.required or member.required
        role.nullable = role.nullable or member.nullable
        role.identifies = member.identifies if role.identifies is None else role.identifies


def set_options(role: RoleSpec, options: Mapping[str, object]) -> None:
    """Apply what `Field(...)`, `json_schema_extra` or a dataclass field's `metadata` says."""
    for key, value in options.items():
        if key == "entity" and value in ENTITY_OPTIONS:  # any other value is some other tool's metadata
            role.entity = str(value)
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


class TypeReader:
    """Reads one annotation, in a bounded number of steps however its aliases refer to each other."""

    def __init__(self) -> None:
        self._steps = 0

    def read(self, role: RoleSpec, module: Module, node: ast.expr, depth: int = 0) -> None:
        self._steps += 1
        if depth > MAX_DEPTH or self._steps > 10 * MAX_DEPTH:
            raise error_at(role.where, f"the type of role {quoted(role.name)} is nested deeper than {MAX_DEPTH} levels")
        name = module.name(node)
        inner = _parameters(node)
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            self.read(role, module, _expression(role, node.value), depth + 1)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            self._union(role, module, _alternatives(node), depth)
        elif isinstance(node, ast.List) and len(node.elts) == 1:
            set_list(role)
            self.read(role, module, node.elts[0], depth + 1)
        elif isinstance(node, ast.Call) and is_enum(Definition(module, node)):
            role.type, role.choices = "choice", list(members_of(Definition(module, node)).values())
        elif definition := module.find(node):
            self._defined(role, definition, name, depth)
        elif name.lower() in ("optional", "notrequired", "union") and inner:
            role.nullable = role.nullable or name.lower() != "union"
            self._union(role, module, inner, depth)
        elif name == "Literal" and inner:
            values = [value for choice in inner for value in _literal_values(module, choice, role.where)]
            role.type, role.choices = "choice", [str(value) for value in values if value is not None]
            role.nullable = role.nullable or None in values
        elif name in _QUALIFIERS and inner:
            self.read(role, module, inner[0], depth + 1)
            for extra in inner[1:]:
                if isinstance(extra, ast.Constant) and isinstance(extra.value, str):
                    role.description = extra.value
                elif read_default(role, module, extra) and module.name(extra) == "Field":
                    role.nullable = True
        elif name in ("NewType", "TypeAliasType") and isinstance(node, ast.Call) and len(node.args) == 2:
            self.read(role, module, node.args[1], depth + 1)
        elif name.lower() in LISTS:
            set_list(role)
            self._union(role, module, inner or [ast.Name("str")], depth)
        elif not set_scalar(role, name):
            source = module.missing_import(node)
            advice = f"{quoted(source)} was not found, so copy its definition into this file" if source else SUPPORTED
            written = quoted(name or ast.unparse(node))
            raise error_at(role.where, f"role {quoted(role.name)} has the unknown type {written}; {advice}")
        if isinstance(node, ast.Call):
            read_default(role, module, node)

    def _defined(self, role: RoleSpec, definition: Definition, name: str, depth: int) -> None:
        """A name that the user has defined."""
        module, node = definition
        if is_enum(definition):
            role.type, role.choices = "choice", list(members_of(definition).values())
        elif isinstance(node, ast.expr):
            self.read(role, module, node, depth + 1)
        elif value := value_wrapped_by(definition):
            self.read(role, module, value, depth + 1)
        else:
            raise error_at(role.where, nested_class_advice(quoted(role.name), name))

    def _union(self, role: RoleSpec, module: Module, nodes: list[ast.expr], depth: int) -> None:
        members = []
        for node in nodes:
            if _is(node, None):
                role.nullable = True
            elif not _is(node, ...):
                members.append(RoleSpec(role.name, role.where))
                self.read(members[-1], module, node, depth + 1)
        set_union(role, members)


def value_wrapped_by(definition: Definition) -> ast.expr | None:
    """The type that `class Cve(str)` or `class Tags(RootModel[list[str]])` stands for."""
    module, node = definition
    for base in node.bases if isinstance(node, ast.ClassDef) else ():
        if module.name(base) == "RootModel":
            roots = [field.annotation for field in ast.walk(node) if isinstance(field, ast.AnnAssign)]
            return next(iter(roots or _parameters(base)), None)
        if isinstance(base, ast.Name) and base.id in ("str", "int", "float"):
            return base
    return None


def read_default(role: RoleSpec, module: Module, node: ast.expr) -> bool:
    """Take the options of a `Field(...)` or `field(...)`, and say whether the role has a default."""
    if isinstance(node, ast.Name | ast.Attribute) and (found := module.find(node)) and isinstance(found.node, ast.Call):
        module, node = found.module, found.node  # one Field(...) that several roles share
    if not isinstance(node, ast.Call):
        return not _is(node, ...)
    has_default = module.name(node) not in ("Field", "field") or any(not _is(given, ...) for given in node.args)
    for keyword in node.keywords:
        if keyword.arg in ("default", "default_factory"):
            has_default = not _is(keyword.value, ...)
        elif keyword.arg in ("metadata", "json_schema_extra"):
            extra = literal(module, keyword.value, role.where)
            set_options(role, extra if isinstance(extra, dict) else {})
        elif keyword.arg in _OPTIONS:
            set_options(role, {keyword.arg: literal(module, keyword.value, role.where)})
    return has_default


def literal(module: Module, node: ast.expr, where: str) -> object:
    """A constant, written in place or named at the top of a file."""
    if isinstance(node, ast.Name | ast.Attribute) and (found := module.find(node)) and isinstance(found.node, ast.expr):
        node = found.node
    if isinstance(node, ast.Call) and last_name(node) == "compile" and len(node.args) == 1 and not node.keywords:
        node = node.args[0]
    if isinstance(node, ast.Call) and last_name(node) == "dict" and not node.args:
        node = ast.Dict([ast.Constant(pair.arg) for pair in node.keywords], [pair.value for pair in node.keywords])
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        cause = f"{quoted(ast.unparse(node))} would have to be run, and a schema file never is; write its value"
        raise error_at(where, cause) from None


def _literal_values(module: Module, node: ast.expr, where: str) -> list[object]:
    """What one item of a `Literal[...]` adds: a value, an enum's member, or a list that is named elsewhere."""
    if isinstance(node, ast.Starred):
        node = node.value
    if isinstance(node, ast.Call) and last_name(node) == "tuple" and len(node.args) == 1:
        node = node.args[0]
    if isinstance(node, ast.Attribute):
        member = node.value if node.attr == "value" and isinstance(node.value, ast.Attribute) else node
        if (owner := module.find(member.value)) and is_enum(owner) and member.attr in members_of(owner):
            return [members_of(owner)[member.attr]]
    if isinstance(node, ast.Name) and (found := module.find(node)) and isinstance(found.node, ast.Subscript):
        module, node = found.module, found.node
    if isinstance(node, ast.Subscript) and module.name(node) == "Literal":
        return [literal(module, choice, where) for choice in _parameters(node)]
    value = literal(module, node, where)
    return list(value) if isinstance(value, list | tuple) else [value]


def read_type(role: RoleSpec, text: str) -> None:
    """Fill the role from a type written as text, such as `list[int]`."""
    TypeReader().read(role, Module("", role.where), ast.Constant(text))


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
