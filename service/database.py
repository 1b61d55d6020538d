"""The store as commands and pages see it: they open it and hand it on, and never hold a connection."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from ..store.backup import write_backup as write_backup
from ..store.database import Connection
from ..store.database import Store as Store

P = ParamSpec("P")
T = TypeVar("T")


def reads(query: Callable[Concatenate[Connection, P], T]) -> Callable[Concatenate[Store, P], T]:
    """The same function, which takes the store in place of a connection to it."""

    def read(store: Store, /, *arguments: P.args, **named: P.kwargs) -> T:
        with store.reading() as connection:
            return query(connection, *arguments, **named)

    return read
