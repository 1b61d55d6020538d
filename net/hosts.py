"""A limit on how hard one host is pressed."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

AT_ONCE = 4
HOLD_SECONDS = 1.0
SHORTEST_HOLD = 0.2


@dataclass
class _Host:
    started: list[float] = field(default_factory=list)
    waiting: deque[threading.Event] = field(default_factory=deque)
    quickest: float = math.inf
    """The seconds that its quickest request took, since it was last idle."""


class HostLimiter:
    """A few requests to a host at a time, first come first served.

    A request stops counting after `hold` seconds, so that one slow address cannot block its neighbours on the host.
    It stops sooner once the host has answered others much faster, which shows that the host itself is not pressed.
    """

    def __init__(self, at_once: int = AT_ONCE, hold: float = HOLD_SECONDS) -> None:
        self._at_once = at_once
        self._hold = hold
        self._lock = threading.Lock()
        self._hosts: dict[str, _Host] = {}

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        called = threading.Event()
        with self._lock:
            host = self._hosts.setdefault(name, _Host())
            host.waiting.append(called)
        start = self._wait(host, called)
        try:
            yield
        finally:
            with self._lock:
                host.started.remove(start)
                host.quickest = min(host.quickest, time.monotonic() - start)
                if host.waiting:
                    host.waiting[0].set()
                elif not host.started:
                    del self._hosts[name]

    def _wait(self, host: _Host, called: threading.Event) -> float:
        while True:
            with self._lock:
                called.clear()
                now = time.monotonic()
                hold = min(self._hold, max(SHORTEST_HOLD, 4 * host.quickest))
                fresh = [start for start in host.started if now - start < hold]
                first = host.waiting[0] is called
                if first and len(fresh) < self._at_once:
                    host.waiting.popleft()
                    host.started.append(now)
                    if host.waiting:
                        host.waiting[0].set()
                    return now
            called.wait(fresh[0] + hold - now if first else None)
