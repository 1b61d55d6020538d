"""Reads a schema from dataclasses or Pydantic models that a library user has already defined."""

import dataclasses
import enum
import inspect
import types
import typing
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Literal, Union

from pydantic import BaseModel, RootModel
from pydantic.fields import FieldInfo

from .annotations import LISTS, SUPPORTED, read_type, set_list, set_options, set_scalar, set_union
from .messages import error_at, quoted
from .python import ATTRIBUTES, FRAMEWORK_BASES, add_field, field_notes, set_attribute
from .specs import RoleSpec, SchemaSpec, TypeSpec
from .wrappers import is_wrapper, nested_class_advice


def read_classes(classes: Sequence[object]) -> SchemaSpec:
    waiting = []
    for cls in classes:
        if not isinstance(cls, type):
            raise error_at("schema", f"{quoted(repr(cls))} is not a class; pass dataclasses or Pydantic models")
        waiting.append(cls)
    specs = []
    for cls in waiting:  # which grows
        held = {name: _held_classes(annotation) for name, (annotation, _) in _fields(cls).items()}
        shapes = {name: {inner.__name__: _fields(inner) for inner in found} for name, found in held.items()}
        if is_wrapper(cls.__name__, shapes):
            waiting += dict.fromkeys(inner for found in held.values() for inner in found if inner not in waiting)
        else:
            specs.append(_type(cls))
    return SchemaSpec("custom", "schema", types=specs)


def _held_classes(annotation: Any) -> list[type]:
    if typing.get_origin(annotation) is Literal:
        return []
    if inner := typing.get_args(annotation):
        return [cls for argument in inner for cls in _held_classes(argument)]
    return [annotation] if _is_record(annotation) else []


def _is_record(annotation: Any) -> bool:
    """Whether it is a class with fields, and not a kind of value."""
    if not isinstance(annotation, type) or _wrapped_value(annotation) or issubclass(annotation, enum.Enum):
        return False
    return issubclass(annotation, BaseModel) or dataclasses.is_dataclass(annotation) or typing.is_typeddict(annotation)


def _wrapped_value(annotation: Any) -> Any:
    """The type that a `NewType`, a `type` alias, a `RootModel` or a subclass of `str` stands for."""
    if not isinstance(annotation, type):
        return getattr(annotation, "__supertype__", None) or getattr(annotation, "__value__", None)
    if issubclass(annotation, RootModel):
        return annotation.model_fields["root"].annotation
    return next((base for base in (str, int, float) if base in annotation.__mro__[1:] and annotation is not bool), None)


def _type(cls: type) -> TypeSpec:
    where = f"class {cls.__qualname__}"
    description = vars(cls).get("__doc__") or ""
    if description.startswith(f"{cls.__name__}("):  # what @dataclass writes when there is no docstring
        description = ""
    bases = [base.__name__ for base in cls.__bases__ if base.__name__ not in (*FRAMEWORK_BASES, "dict", "tuple")]
    spec = TypeSpec(cls.__name__, where, description, bases=bases, abstract=False)
    notes = {name: note for owner in reversed(cls.__mro__) for name, note in _notes(owner).items()}
    fields = _fields(cls)
    for name in ATTRIBUTES[:2]:
        default = fields[name][1] if name in fields else vars(cls).get(name)
        default = default.default if isinstance(default, FieldInfo | dataclasses.Field) else default
        if default and (name not in fields or isinstance(default, list | tuple)):
            set_attribute(spec, name, default, where)
            fields.pop(name, None)
    for name, (annotation, default) in fields.items():
        role = RoleSpec(name, f"{where}, field {name}")
        _read(role, annotation)
        has_default = _read_default(role, default)
        role.description = role.description or notes.get(name, "")
        add_field(spec, role, has_default, list(fields))
    return spec


def _notes(cls: type) -> dict[str, str]:
    if cls.__name__ in FRAMEWORK_BASES:
        return {}
    try:
        return field_notes(inspect.getsource(cls))
    except (OSError, TypeError, SyntaxError, StopIteration):  # typed at a prompt, or built by a function
        return {}


def _fields(cls: type) -> dict[str, tuple[Any, Any]]:
    """Each field's annotation, and its default or the object that describes it."""
    if issubclass(cls, BaseModel):
        return {name: (info.annotation, info) for name, info in cls.model_fields.items()}
    try:
        hints = typing.get_type_hints(cls, include_extras=True)
    except NameError:  # postponed annotations that name something local to a function
        hints = {name: hint for owner in reversed(cls.__mro__) for name, hint in inspect.get_annotations(owner).items()}
    described = {field.name: field for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    return {
        name: (hint, described.get(name, getattr(cls, name, dataclasses.MISSING)))
        for name, hint in hints.items()
        if not name.startswith("_") and ClassVar not in (hint, typing.get_origin(hint)) and "ClassVar[" not in str(hint)
    }


def _read(role: RoleSpec, annotation: Any) -> None:
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    name = getattr(origin or annotation, "__name__", str(annotation))
    if isinstance(annotation, str | typing.ForwardRef):
        read_type(role, getattr(annotation, "__forward_arg__", str(annotation)))
    elif origin is Annotated:
        _read(role, inner[0])
        for extra in inner[1:]:
            if isinstance(extra, str):
                role.description = extra
            elif isinstance(extra, FieldInfo):
                role.nullable = _read_default(role, extra) or role.nullable
            else:
                _read_constraint(role, extra)
    elif origin is Literal:
        role.type, role.choices = (
            "choice",
            [str(getattr(choice, "value", choice)) for choice in inner if choice is not None],
        )
        role.nullable = role.nullable or None in inner
    elif origin in (Union, types.UnionType):
        _union(role, inner)
    elif isinstance(annotation, enum.EnumType):
        members: list[enum.Enum] = list(annotation)
        role.type = "choice"
        role.choices = [member.value if isinstance(member.value, str) else member.name.lower() for member in members]
    elif origin is None and (value := _wrapped_value(annotation)):
        _read(role, value)
    elif _is_record(annotation):
        raise error_at(role.where, nested_class_advice(quoted(role.name), name))
    elif name.lower() in LISTS:
        set_list(role)
        _union(role, inner or (str,))
    elif not set_scalar(role, name):
        raise error_at(role.where, f"role {quoted(role.name)} has the unknown type {quoted(name)}; {SUPPORTED}")


def _union(role: RoleSpec, annotations: tuple[Any, ...]) -> None:
    members = []
    for annotation in annotations:
        if annotation is types.NoneType:
            role.nullable = True
        elif annotation is not ...:
            members.append(RoleSpec(role.name, role.where))
            _read(members[-1], annotation)
    set_union(role, members)


def _read_default(role: RoleSpec, default: Any) -> bool:
    if isinstance(default, dataclasses.Field):
        set_options(role, default.metadata)
        return _read_default(role, default.default) or default.default_factory is not dataclasses.MISSING
    if isinstance(default, FieldInfo):
        set_options(role, {"description": default.description})
        set_options(role, default.json_schema_extra if isinstance(default.json_schema_extra, dict) else {})
        for constraint in default.metadata:
            _read_constraint(role, constraint)
        return not default.is_required()
    return default is not dataclasses.MISSING


def _read_constraint(role: RoleSpec, constraint: object) -> None:
    pattern = getattr(constraint, "pattern", None)
    length = getattr(constraint, "min_length", None)
    set_options(role, {"pattern": getattr(pattern, "pattern", pattern), "min_length": length})
