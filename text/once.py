"""Loading a table once, however many threads ask for it at the same moment."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def once(load: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, which would let each of a cold worker's threads do the loading."""
    lock, loaded = threading.Lock(), cast(Callable[P, T], cache(load))

    @wraps(load)
    def in_turn(*arguments: P.args, **options: P.kwargs) -> T:
        with lock:
            return loaded(*arguments, **options)

    return cast(Callable[P, T], cache(in_turn))
