"""One model's calls in this process: those in flight, and the line for a free slot."""

import bisect
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...schemas.errors import Postponed

SHORTEST_ABSENCE, LONGEST_ABSENCE = 0.5, 5.0
"""Seconds after which a step that was sent away from the line comes back."""
REMEMBERED_PLACES = 4096


@dataclass(eq=False, slots=True)
class _Waiter:
    first_arrival: float
    wake: threading.Event = field(default_factory=threading.Event)


class Slots:
    """A line that moves is waited in. From one that does not, all but the first few are postponed.

    That frees their threads for other models' work. They get their old place back when they return.
    """

    def __init__(self, name: str, limit: int) -> None:
        self.limit = limit
        self.taken = 0
        self._name = name
        self._lock = threading.Lock()
        self._line: list[_Waiter] = []
        self._at_door = False
        self._moved_at = 0.0
        self._places: dict[Hashable, float] = {}

    @contextmanager
    def door(self, call: Hashable | None, patience: float) -> Iterator[None]:
        """Wait for a slot. One caller at a time runs the block, and then holds the slot until `release`.

        `call` recognises a step that returns. None goes to the front and is never sent away.
        """
        self._wait_in_line(call, patience)
        entered = False
        try:
            yield
            entered = True
        finally:
            with self._lock:
                self.taken += entered
                self._at_door = False
                self._moved_at = time.monotonic()
                self._wake_first()

    def release(self, new_limit: int) -> None:
        with self._lock:
            self.taken -= 1
            self.limit = new_limit
            self._wake_first()

    def set_limit(self, limit: int) -> None:
        with self._lock:
            self.limit = limit
            self._wake_first()

    def _wait_in_line(self, call: Hashable | None, patience: float) -> None:
        arrival = time.monotonic()
        with self._lock:
            first_arrival = 0.0 if call is None else self._places.pop(call, arrival)
            if not self._line:
                if self._has_room():
                    self._at_door = True
                    return
                self._moved_at = arrival
            waiter = _Waiter(first_arrival)
            bisect.insort(self._line, waiter, key=lambda other: other.first_arrival)
        while True:
            with self._lock:
                waiter.wake.clear()
                position = self._line.index(waiter)
                if position == 0 and self._has_room():
                    del self._line[0]
                    self._at_door = True
                    return
                waited = time.monotonic() - min(arrival, self._moved_at)
                if call is not None and waited >= patience and position >= max(1, self.limit // 8):
                    del self._line[position]
                    raise self._send_away(call, first_arrival)
            waiter.wake.wait(patience - waited if waited < patience else patience)

    def _send_away(self, call: Hashable, first_arrival: float) -> Postponed:
        self._places[call] = first_arrival
        if len(self._places) > REMEMBERED_PLACES:
            del self._places[next(iter(self._places))]
        absence = min(max((time.monotonic() - first_arrival) / 4, SHORTEST_ABSENCE), LONGEST_ABSENCE)
        return Postponed(f"waiting for a turn at {self._name}", absence)

    def _has_room(self) -> bool:
        return not self._at_door and self.taken < self.limit

    def _wake_first(self) -> None:
        if self._line and self._has_room():
            self._line[0].wake.set()
