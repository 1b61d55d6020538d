"""An event type as the Pydantic class that the type check validates against."""

from functools import lru_cache, partial
from typing import Annotated, Any, Literal

import regex
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, create_model
from pydantic_core import PydanticCustomError

from ..text.indicators import as_typed
from .ontology import EventType, Role

PATTERN_SECONDS = 0.25

_SCALARS: dict[str, Any] = {"text": str, "int": int, "float": FiniteFloat, "bool": bool}
_CONFIG = ConfigDict(strict=True, extra="forbid", serialize_by_alias=True, protected_namespaces=())


@lru_cache(maxsize=2048)
def compile_type(event_type: EventType) -> type[BaseModel]:
    """`mention` and one field per role. Read values with `model_dump()`: a role such as `copy` is only an alias."""
    fields: dict[str, Any] = {"mention": (str, Field(min_length=1))}
    for role in event_type.roles:
        taken = hasattr(BaseModel, role.name) or role.name.startswith("model_")
        fields[f"Role_{role.name}" if taken else role.name] = _field(role)
    return create_model(event_type.name, __config__=_CONFIG, __doc__=event_type.description, **fields)


def _field(role: Role) -> tuple[Any, Any]:
    value: Any = Literal[role.choices] if role.type == "choice" else _SCALARS[role.type]
    if role.pattern is not None:
        value = Annotated[value, AfterValidator(partial(_matching, role.pattern))]
    described = partial(Field, alias=role.name, description=role.description or None)
    if role.many:
        return list[value], described(min_length=1) if role.required else described(default_factory=list)
    return (value, described()) if role.required else (value | None, described(default=None))


def _matching(pattern: str, value: str) -> str:
    try:
        spellings = {value, as_typed(value)}
        if any(regex.fullmatch(pattern, spelling, timeout=PATTERN_SECONDS) for spelling in spellings):
            return value
        message = "String should match pattern '{pattern}'"
    except TimeoutError:
        message = "String took too long to match pattern '{pattern}'"
    raise PydanticCustomError("string_pattern_mismatch", message, {"pattern": pattern})
