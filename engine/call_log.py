"""A step's calls: counted, and kept when there are several, so that only the one in flight can be repeated."""

import json
import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass

from ..schemas.model import Call, Model, Reply, Request, metered
from ..schemas.value import digest
from ..schemas.work import Step
from ..store.database import Connection
from ..store.work import ledger, steps
from .context import Context
from .leases import take_lease


class CallLog:
    def __init__(self, context: Context, step: Step) -> None:
        self.calls: list[Call] = []
        self.unsaved: list[ledger.Charge] = []
        self.has_kept = False
        self._context = context
        self._step = step
        self._lock = threading.Lock()
        self._last: tuple[Request, Reply] | None = None
        self._kept: dict[str, str] = {}
        if step.epoch > 1:
            with context.store.reading() as connection:
                self._kept = steps.kept_replies(connection, step.id)
            self.has_kept = bool(self._kept)

    def open(self) -> AbstractContextManager[None]:
        """Count the calls made inside the block."""
        return metered(self._count)

    def wrap(self, model: Model) -> Model:
        return _Journaled(self, model)

    def complete(self, model: Model, request: Request) -> Reply:
        if self._kept and (kept := self._kept.pop(_key(request), None)):
            return Reply(*json.loads(kept))
        take_lease(self._context, self._step)
        if self._last:
            self._save(*self._last)
        reply = model.complete(request)
        self._last = request, reply
        return reply

    def _save(self, request: Request, reply: Reply) -> None:
        def save(connection: Connection) -> None:
            steps.keep_reply(connection, self._step.id, _key(request), json.dumps([reply.text, reply.truncated]))
            ledger.charge(connection, self._step.extraction_id, self.unsaved)

        self._context.store.run(save)
        self.unsaved, self._last, self.has_kept = [], None, True

    def _count(self, call: Call) -> None:
        with self._lock:
            self.calls.append(call)
            self.unsaved.append((call, self._context.prices.cost(call)))


@dataclass(frozen=True)
class _Journaled:
    call_log: CallLog
    model: Model

    def complete(self, request: Request) -> Reply:
        return self.call_log.complete(self.model, request)


def _key(request: Request) -> str:
    return digest(request.agent, request.system, request.user)
