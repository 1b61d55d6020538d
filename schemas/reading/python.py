"""Reads a schema from Python source, without running any of it."""

import ast
import logging
import re
from collections.abc import Iterator

from .annotations import TypeReader, literal, read_default, value_wrapped_by
from .comments import Comments, assignment
from .enums import is_enum
from .limits import MAX_DEPTH, MAX_TEXT
from .messages import error_at, quoted
from .modules import Definition, Module, last_name, parse_python
from .specs import EXTENTS, RoleSpec, SchemaSpec, TypeSpec
from .wrappers import is_wrapper

_log = logging.getLogger(__name__)

FRAMEWORK_BASES = {"object", "BaseModel", "ABC", "Generic", "TypedDict", "NamedTuple", "Protocol"}
ATTRIBUTES = ("examples", "counter_examples", "abstract")
_CLASS_FACTORIES = ("create_model", "make_dataclass", "TypedDict", "NamedTuple", "namedtuple")


def read_python(module: Module, name: str) -> SchemaSpec:
    spec = SchemaSpec(name, module.file, ast.get_docstring(module.tree) or "")
    for node in module.tree.body:
        target, value = assignment(node)
        where = module.where(node)
        if target.lower() in EXTENTS and value:
            spec.extents[target.lower()] = str(literal(module, value, where)), where
        elif isinstance(value, ast.Call) and module.name(value) in _CLASS_FACTORIES:
            _log.warning("%s: %s is made by a call and was not read; write it as a class", where, quoted(target))
    reader = _Reader(module)
    spec.types = [reader.event_type(definition) for definition in _event_classes(module)]
    return spec


def field_notes(source: str) -> dict[str, str]:
    """The comment or docstring of each field of the one class in `source`."""
    source = f"if True:\n{source}" if source[:1].isspace() else source
    node = next(node for node in ast.walk(parse_python(source)) if isinstance(node, ast.ClassDef))
    return Comments(source).of_fields(node)


def add_field(spec: TypeSpec, role: RoleSpec, has_default: bool, names: list[str]) -> None:
    """Add a class's field as a role, unless it stands for the trigger or the type's own name."""
    is_trigger = role.name == "trigger" and "mention" not in names and not role.many
    if role.type == "text" and (role.name == "mention" or is_trigger):
        spec.mention = role.description
    elif not (role.name == "event_type" and (role.type == "text" or len(role.choices) == 1)):
        role.required = role.required or not (role.many or role.nullable or has_default)
        spec.roles.append(role)


def set_attribute(spec: TypeSpec, name: str, value: object, where: str) -> None:
    """Apply `examples`, `counter_examples` or `abstract`."""
    if name == "abstract":
        if not isinstance(value, bool):
            raise error_at(where, "abstract must be True or False")
        spec.abstract = value
        return
    sentences = [value] if isinstance(value, str) else value
    if not isinstance(sentences, list | tuple) or not all(isinstance(sentence, str) for sentence in sentences):
        raise error_at(where, f"{name} must be a list of sentences")
    setattr(spec, name, list(sentences))


def _event_classes(module: Module) -> list[Definition]:
    """The file's classes, with the imported ones that a wrapper lists. A file without any may only import them."""
    own = [Definition(module, node) for node in module.classes]
    waiting = list(filter(_is_record, own)) or list(filter(_is_record, module.imported_classes()))
    seen, found = set(waiting), []
    for definition in waiting:  # which grows
        held = {name: _held_classes(definition.module, annotation) for name, annotation in _fields(definition).items()}
        shapes = {name: {_class(inner).name: _fields(inner) for inner in classes} for name, classes in held.items()}
        if not is_wrapper(_class(definition).name, shapes):
            found.append(definition)
            continue
        new = dict.fromkeys(inner for classes in held.values() for inner in classes if inner not in seen)
        waiting += new
        seen.update(new)
    return found


def _class(definition: Definition) -> ast.ClassDef:
    assert isinstance(definition.node, ast.ClassDef)
    return definition.node


def _is_record(definition: Definition) -> bool:
    """Whether it is a class with fields, and not a kind of value."""
    is_class = isinstance(definition.node, ast.ClassDef)
    return is_class and not is_enum(definition) and value_wrapped_by(definition) is None


def _fields(definition: Definition) -> dict[str, ast.expr]:
    annotated = (node for node in _class(definition).body if isinstance(node, ast.AnnAssign))
    return {assignment(node)[0]: node.annotation for node in annotated if _is_field(definition.module, node)}


def _is_field(module: Module, node: ast.stmt) -> bool:
    if not isinstance(node, ast.AnnAssign) or assignment(node)[0][:1] in ("", "_"):
        return False
    return module.name(node.annotation) not in ("ClassVar", "KW_ONLY")


def _held_classes(module: Module, annotation: ast.expr) -> list[Definition]:
    """The classes with fields that an annotation names, through aliases and quotes."""
    found: dict[Definition, None] = {}
    waiting = [Definition(module, annotation)]
    for module, expression in waiting:  # which grows
        for node in _type_nodes(expression):
            definition = module.find(node)
            if definition and _is_record(definition):
                found[definition] = None
            elif definition and isinstance(definition.node, ast.expr) and len(waiting) < MAX_DEPTH:
                waiting.append(definition)
    return list(found)


def _type_nodes(node: ast.AST) -> Iterator[ast.expr]:
    """The names in an annotation that may be types: not those in its choices or options."""
    if isinstance(node, ast.Name | ast.Attribute):
        yield node
    elif isinstance(node, ast.Constant):
        yield from map(ast.Name, re.findall(r"\w+", str(node.value)[:MAX_TEXT]))
    elif isinstance(node, ast.Subscript) and last_name(node) == "Annotated" and isinstance(node.slice, ast.Tuple):
        yield from (inner for first in node.slice.elts[:1] for inner in _type_nodes(first))
    elif isinstance(node, ast.Call):
        yield from (inner for first in node.args[:1] for inner in _type_nodes(first))
    elif isinstance(node, ast.expr) and last_name(node) != "Literal":
        for child in ast.iter_child_nodes(node):
            yield from _type_nodes(child)


class _Reader:
    def __init__(self, module: Module) -> None:
        self._module = module
        self._bases: dict[Definition, TypeSpec] = {}

    def event_type(self, definition: Definition, depth: int = 0) -> TypeSpec:
        module, node = definition.module, _class(definition)
        if depth > MAX_DEPTH:
            raise error_at(module.where(node), f"{quoted(node.name)} inherits from itself, or over {MAX_DEPTH} levels")
        first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
        description = ast.get_docstring(node) or module.comments.above(first_line, node)
        spec = TypeSpec(node.name, module.where(node), description, abstract=node.name.startswith("_") or None)
        for base in node.bases:
            self._add_base(spec, module, base, depth)
        notes = module.comments.of_fields(node)
        for statement in node.body:
            name, value = assignment(statement)
            where = module.where(statement)
            is_field = _is_field(module, statement)
            if not name or name.startswith("_") or name == "model_config":
                continue
            if name in ATTRIBUTES and value and (not is_field or getattr(value, "elts", None)):
                set_attribute(spec, name, literal(module, value, where), where)
            elif not isinstance(statement, ast.AnnAssign):
                raise error_at(where, _untyped_field(module, node, name))
            elif is_field:
                role = RoleSpec(name, where)
                TypeReader().read(role, module, statement.annotation)
                has_default = value is not None and read_default(role, module, value)
                role.description = role.description or notes[name]
                add_field(spec, role, has_default, list(notes))
        return spec

    def _add_base(self, spec: TypeSpec, module: Module, base: ast.expr, depth: int) -> None:
        name = module.name(base)
        found = module.find(base)
        if found and isinstance(found.node, ast.Name | ast.Attribute):  # `Base = common.Dated`
            name, found = found.module.name(found.node), found.module.find(found.node)
        if name and name not in FRAMEWORK_BASES:
            spec.bases.append(name)
        if found and isinstance(found.node, ast.ClassDef):
            if found.module is not self._module or module is not self._module:
                if found not in self._bases:
                    self._bases[found] = self.event_type(found, depth + 1)
                spec.imported_bases[name] = self._bases[found]
        elif name not in FRAMEWORK_BASES and (source := module.missing_import(base)):
            cause = f"the base class {quoted(name)} was not read, since {quoted(source)} was not found"
            _log.warning("%s: %s; if it has roles, copy it into this file", spec.where, cause)


def _untyped_field(module: Module, node: ast.ClassDef, name: str) -> str:
    if name.isupper() and any(map(module.missing_import, node.bases)):
        return f"the base of {quoted(node.name)} was not found; if this is an enum, write `class {node.name}(Enum):`"
    return f"the field {quoted(name)} has no type; write `{name}: List[str]`"
