"""kombu's `memory://`, woken by each message. The stock one sleeps between polls, five times for each article."""

import threading
import time
from contextlib import suppress
from queue import Empty
from typing import Any

from kombu.transport import memory

LOOK_EVERY = 0.2
"""Seconds. Events and remote control come by fanout, which wakes nobody."""

_arrivals: dict[str, threading.Event] = {}
"""By queue, that of the transport which consumes from it."""


class Channel(memory.Channel):
    def basic_consume(self, queue: str, *arguments: Any, **options: Any) -> None:
        _arrivals[queue] = self.connection.arrival
        super().basic_consume(queue, *arguments, **options)  # type: ignore[no-untyped-call]

    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)  # type: ignore[no-untyped-call]
        if arrival := _arrivals.get(queue):
            arrival.set()


class Transport(memory.Transport):
    Channel = Channel

    def __init__(self, client: Any, **options: Any) -> None:
        super().__init__(client, **options)  # type: ignore[no-untyped-call]
        self.arrival = threading.Event()

    def drain_events(self, connection: Any, timeout: float | None = None, **options: Any) -> None:
        assert self.cycle is not None
        started = time.monotonic()
        while True:
            self.arrival.clear()
            with suppress(Empty):
                self.cycle.get(self._deliver, timeout=timeout)  # type: ignore[no-untyped-call]
                return
            if timeout is not None and time.monotonic() - started >= timeout:
                raise TimeoutError
            self.arrival.wait(min(LOOK_EVERY, timeout or LOOK_EVERY))


def forget(queue: str) -> None:
    """The queues belong to the process, and would outlive their runtime."""
    Channel.queues.pop(queue, None)
    _arrivals.pop(queue, None)
