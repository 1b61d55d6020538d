"""Verified, structured events from a stream of news."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from eventwire.schemas.errors import ConfigurationError, EventwireError, SchemaError
    from eventwire.schemas.event import Argument, Event, Span
    from eventwire.schemas.record import Record, Usage
    from eventwire.service.library import extract
    from eventwire.service.reading import read_incidents, read_records

__all__ = [
    "Argument",
    "ConfigurationError",
    "Event",
    "EventwireError",
    "Record",
    "SchemaError",
    "Span",
    "Usage",
    "extract",
    "read_incidents",
    "read_records",
]

_HOMES = {
    "schemas.errors": ("ConfigurationError", "EventwireError", "SchemaError"),
    "schemas.event": ("Argument", "Event", "Span"),
    "schemas.record": ("Record", "Usage"),
    "service.library": ("extract",),
    "service.reading": ("read_incidents", "read_records"),
}


def __getattr__(name: str) -> Any:
    """Import on first use: the command line starts here too, and `--help` must not wait for Celery."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"eventwire.{module}"), name)
    raise AttributeError(f"module 'eventwire' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
