"""How a setting is declared. Standard library only: `--help` imports this and must stay fast."""

from dataclasses import field
from typing import Any, TypeVar

T = TypeVar("T")


def option(default: T, help: str, *, short: str | None = None, metavar: str | None = None, **limits: Any) -> T:
    """A setting. Its name gives the flag, the variable and the key; `limits` are Pydantic's (`ge`, `le`, `gt`)."""
    return field(default=default, metadata={"help": help, "short": short, "metavar": metavar, "limits": limits})
