"""Settings from flags, then `EVENTWIRE_*` variables, then `eventwire.toml`, then defaults."""

import difflib
import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_origin

from pydantic import BeforeValidator, Field, ValidationError, create_model
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from ..schemas.errors import ConfigurationError
from .all import OPTIONS, Settings
from .toml import read_toml

FILE = "eventwire.toml"


class _Sources(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EVENTWIRE_", env_ignore_empty=True, allow_inf_nan=False)


def load_settings(**given: Any) -> Settings:
    """`given` are the flags or keyword arguments; None means not given. Raises ConfigurationError."""
    given = {name: value for name, value in given.items() if value is not None}
    _refuse_unknown(given, "")
    path = Path(os.environ.get("EVENTWIRE_CONFIG") or FILE)
    from_file = _read_file(path)
    # An argument outranks a variable, so only those keys of the file are passed that no variable sets.
    from_file = {name: value for name, value in from_file.items() if not os.environ.get(f"EVENTWIRE_{name.upper()}")}
    try:
        loaded = _model()(**{_alias(name): value for name, value in (from_file | given).items()})
    except ValidationError as failure:
        error = failure.errors()[0]
        name = str(error["loc"][0]).lower().removeprefix("eventwire_")
        origin = f"{path}: {name}" if name in from_file else f"EVENTWIRE_{name.upper()}"
        origin = f"--{name.replace('_', '-')}" if name in given else origin
        found = "" if "://" in str(error["input"]) else f", found {error['input']!r}"  # a URL may hold a password
        raise ConfigurationError(f"{origin}: {error['msg'].lower().removeprefix('value error, ')}{found}") from None
    values = {name: getattr(loaded, f"setting_{name}") for name in OPTIONS}
    from_anywhere = frozenset(name.removeprefix("setting_") for name in loaded.model_fields_set)
    return Settings(**values, given=from_anywhere, flags=frozenset(given))


def _alias(name: str) -> str:
    return f"eventwire_{name}"


@cache
def _model() -> type[_Sources]:
    fields: dict[str, Any] = {}
    for name, field in OPTIONS.items():
        annotation = field.type
        if get_origin(annotation) is tuple:
            annotation = Annotated[annotation, NoDecode, BeforeValidator(_listed)]
        elif name == "extra_body":
            annotation = Annotated[annotation, BeforeValidator(_as_json)]
        elif annotation in (int, float, int | None, float | None):
            annotation = Annotated[annotation, BeforeValidator(_not_a_flag)]
        # The prefix keeps names such as `schema` clear of Pydantic's own attributes.
        fields[f"setting_{name}"] = (
            annotation,
            Field(field.default, validation_alias=_alias(name), **field.metadata["limits"]),
        )
    return create_model("Loaded", __base__=_Sources, **fields)


def _listed(value: Any) -> Any:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _as_json(value: Any) -> Any:
    """A table in the file, or a dict in Python. Nothing is refused here, where the message would quote the value."""
    return value if value is None or isinstance(value, str) else json.dumps(value, default=str)


def _not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):  # Pydantic would take true for 1
        raise ValueError("give a number")
    return value


def _read_file(path: Path) -> dict[str, Any]:
    if not path.is_file() and not os.environ.get("EVENTWIRE_CONFIG"):
        if Path(f"{path}.txt").is_file():
            raise ConfigurationError(f"{path}.txt: an editor added .txt to its name; rename it to {path}")
        return {}
    values = read_toml(path)
    _refuse_unknown(values, f"{path}: ")
    return values


def _refuse_unknown(values: Mapping[str, Any], where: str) -> None:
    for name in values.keys() - OPTIONS.keys():
        close = difflib.get_close_matches(name, OPTIONS, n=1)
        raise ConfigurationError(
            f"{where}unknown setting {name!r}" + (f"; did you mean {close[0]!r}?" if close else "")
        )
