"""Fields' docstrings as their descriptions in the OpenAPI document.

Pydantic's `use_attribute_docstrings` would read every model's source at the start of every command.
"""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ..schemas.value import Value


def describe_fields(api: dict[str, Any]) -> None:
    shown = api["components"]["schemas"]
    for model in _subclasses(Value):
        fields = shown.get(model.__name__, {}).get("properties", {})
        if not fields or not fields.keys() <= model.model_fields.keys():  # not shown, or a namesake
            continue
        for owner in model.__mro__[: model.__mro__.index(Value)]:
            for name, description in _docstrings(owner):
                fields.get(name, {}).setdefault("description", description)


def _subclasses(base: type[Value]) -> Iterator[type[Value]]:
    for model in base.__subclasses__():
        yield model
        yield from _subclasses(model)


def _docstrings(owner: type) -> Iterator[tuple[str, str]]:
    (definition,) = ast.parse(textwrap.dedent(inspect.getsource(owner))).body
    for pair in pairwise(definition.body if isinstance(definition, ast.ClassDef) else ()):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                yield name, " ".join(text.split())
