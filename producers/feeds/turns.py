"""Polls take turns at the store: they have hundreds of threads, and extraction must not queue behind them all."""

import threading
from collections.abc import Callable
from typing import TypeVar

from ...store.database import Connection, Store

T = TypeVar("T")

_TURNS = threading.Semaphore(2)


def in_turn(store: Store, work: Callable[[Connection], T]) -> T:
    with _TURNS:
        return store.run(work)
