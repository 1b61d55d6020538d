"""What has been learnt about one model: its dialect, which the fleet shares, and its pace."""

import threading
import time
from contextlib import suppress

from pydantic import ValidationError

from ..schemas.model import Agent, DialectStore, ModelId
from .dialect import Changes, Dialect
from .truncation import PromptCheck

RELOAD_EVERY = 60.0
PROMPT_WEIGHT = 0.05
"""Reading a token takes about this share of the time of writing one."""


class ModelTraits:
    def __init__(self, model: ModelId, store: DialectStore | None) -> None:
        self.model = model
        self.prompt_check = PromptCheck()
        self.warned: set[str] = set()
        self._store = store
        self._lock = threading.Lock()
        self._dialect = Dialect()
        self._loaded_at: float | None = None
        self._seconds_per_token: dict[Agent, float] = {}

    def dialect(self, fresh: bool = False) -> Dialect:
        if fresh or self._loaded_at is None or time.monotonic() - self._loaded_at > RELOAD_EVERY:
            with self._lock:
                self._load()
        return self._dialect

    def learn(self, changes: Changes) -> None:
        if self._dialect.changed(changes) == self._dialect:
            return
        with self._lock:
            self._load()
            self._dialect = self._dialect.changed(changes)
            if self._store:
                self._store.save(self.model, self._dialect.model_dump_json(exclude_defaults=True))

    def may_take(self, agent: Agent, prompt_tokens: int, reply_tokens: int) -> float:
        """Seconds, at the slowest recent pace; infinite until the agent has had an answer."""
        return self._seconds_per_token.get(agent, float("inf")) * (PROMPT_WEIGHT * prompt_tokens + reply_tokens)

    def took(self, agent: Agent, prompt_tokens: int, reply_tokens: int, seconds: float) -> None:
        pace = seconds / (PROMPT_WEIGHT * prompt_tokens + reply_tokens + 1)
        self._seconds_per_token[agent] = max(pace, 0.9 * self._seconds_per_token.get(agent, 0))

    def forget_pace(self) -> None:
        self._seconds_per_token.clear()

    def _load(self) -> None:
        if self._store and (stored := self._store.load(self.model)) is not None:
            with suppress(ValidationError):
                self._dialect = Dialect.model_validate_json(stored)
        self._loaded_at = time.monotonic()
