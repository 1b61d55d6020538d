"""One thread that renews the leases of all of a process's polls."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...schemas.errors import StoreUnavailable
from ...schemas.feed import FeedLease
from ...store.database import Store
from ...store.feeds import feeds

_LOOK_EVERY = 0.1


class Leases:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._held: dict[object, tuple[Store, FeedLease, float]] = {}
        """For each poll under way: its store, its claim, and when that is to be renewed."""
        self._renewing = False

    def __len__(self) -> int:
        return len(self._held)

    @contextmanager
    def keeping(self, store: Store, claim: FeedLease) -> Iterator[None]:
        poll = object()
        try:
            with self._lock:
                self._held[poll] = (store, claim, _next_renewal(claim))
                if not self._renewing:
                    threading.Thread(target=self._renew_while_held, name="eventwire-poll-leases", daemon=True).start()
                    self._renewing = True
            yield
        finally:
            with self._lock:
                del self._held[poll]

    def _renew_while_held(self) -> None:
        try:
            while True:
                time.sleep(_LOOK_EVERY)
                with self._lock:
                    if not self._held:
                        self._renewing = False
                        return
                    due = self._take_due()
                for store, claims in due.items():
                    with suppress(StoreUnavailable), store.statement() as connection:
                        for claim in claims:
                            feeds.renew(connection, claim)
        except BaseException:
            self._renewing = False  # the next poll starts another thread
            raise

    def _take_due(self) -> dict[Store, list[FeedLease]]:
        due: dict[Store, list[FeedLease]] = {}
        for poll, (store, claim, renewal) in self._held.items():
            if renewal <= time.monotonic():
                due.setdefault(store, []).append(claim)
                self._held[poll] = (store, claim, _next_renewal(claim))
        return due


def _next_renewal(claim: FeedLease) -> float:
    return time.monotonic() + claim.lease / 3
