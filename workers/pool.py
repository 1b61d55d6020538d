"""Celery's threads pool, with priorities and with threads set apart for some tasks.

The stock pool is first in, first out, which `memory://` cannot make up for, and its threads hold up the exit.
"""

import itertools
import queue
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import structlog
from celery.concurrency.base import BasePool, apply_target

log = structlog.get_logger()

_STOP = 1000


class _Threads:
    """Up to `limit` daemon threads, started when needed, that take the most urgent work first."""

    def __init__(self, name: str, limit: int) -> None:
        self.threads: list[threading.Thread] = []
        self._name = name
        self._limit = limit
        self._order = itertools.count()
        self._idle = threading.Semaphore(0)
        self._work: queue.PriorityQueue[tuple[int, int, Callable[[], None] | None]] = queue.PriorityQueue()

    def submit(self, urgency: int, work: Callable[[], None]) -> None:
        self._work.put((urgency, next(self._order), work))
        if len(self.threads) < self._limit and not self._idle.acquire(blocking=False):
            self._grow()

    def stop(self) -> None:
        for _ in self.threads:
            self._work.put((_STOP, next(self._order), None))

    def _grow(self) -> None:
        thread = threading.Thread(target=self._run, name=f"eventwire-{self._name}", daemon=True)
        try:
            thread.start()
        except RuntimeError:  # a limit on memory or processes
            if not self.threads:
                raise
            self._limit = len(self.threads)
            log.warning("the system allows no more threads; going on with these", pool=self._name, threads=self._limit)
        else:
            self.threads.append(thread)

    def _run(self) -> None:
        while work := self._work.get()[2]:
            try:
                work()
            except Exception:
                log.exception("a task could not be run")
            if len(self.threads) < self._limit:
                self._idle.release()


class TaskPool(BasePool):  # type: ignore[misc]
    body_can_be_buffer = True
    signal_safe = False
    task_join_will_block = False  # a process-wide switch, which a host program's own Celery would feel

    def on_start(self) -> None:
        self._groups = {"": _Threads("task", self.limit)}

    def on_apply(
        self,
        target: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: dict[str, Any] | None = None,
        callback: Callable[..., Any] | None = None,
        accept_callback: Callable[..., Any] | None = None,
        **_: Any,
    ) -> None:
        name, _task_id, request = args[:3]
        own = getattr(self.app.tasks.get(name), "own_threads", None)
        if own and name not in self._groups:
            self._groups[name] = _Threads(name, own)
        # Each runtime has its own app, and Celery would otherwise look for the task in the process's current one.
        options = {**(kwargs or {}), "app": self.app} if target.__name__ == "trace_task_ret" else kwargs
        work = partial(apply_target, target, args, options, callback, accept_callback)
        self._groups[name if own else ""].submit(request.get("urgency") or 0, work)

    def _get_info(self) -> dict[str, Any]:
        return {**super()._get_info(), "threads": sum(len(group.threads) for group in list(self._groups.values()))}

    def on_terminate(self) -> None:
        for group in self._groups.values():
            group.stop()

    def on_stop(self) -> None:
        self.on_terminate()
        for group in self._groups.values():
            for thread in group.threads:
                thread.join()
