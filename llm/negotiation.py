"""One request's way to a form that the server takes. No I/O."""

import re
from typing import Any

from ..schemas.errors import ContextOverflow, DocumentFailure
from ..schemas.model import Request
from .completion import estimate_tokens
from .dialect import Changes, Dialect, Sampling
from .failures import Rejected, TooLarge

MAX_REWRITES = 12
LEAST_ROOM = 256
"""With less than this left for the reply, it is the prompt that must shrink."""
SPARE_TOKENS = 32

_LIMIT = re.compile(r"max_(completion_|new_|output_)?tokens|in the completion|output tokens", re.IGNORECASE)
_TOO_HIGH = re.compile(r"too large|at most|less than|exceed|must be <=|valid range|maximum|> \d")


class Negotiation:
    """`changes` are worth keeping once a request with them is answered. A lowered limit is for this request only."""

    def __init__(self, request: Request, sampling: Sampling, room: int, stream: bool) -> None:
        self.request = request
        self.room = room
        self.prompt_tokens = estimate_tokens(request.system) + estimate_tokens(request.user)
        self.changes: Changes = {}
        self.limit: int | None = None
        """The limit on the reply in the latest body."""
        self._sampling = sampling
        self._stream = stream
        self._rewrites = 0
        self._unlimited = False
        self._lowered_to: int | None = None
        self._guess: Changes = {}
        self._dialect = Dialect()
        self._body: dict[str, Any] = {}

    def body(self, known: Dialect) -> dict[str, Any]:
        self._dialect = known.changed(self.lessons)
        self.limit = self.limit_under(self._dialect)
        self._body = self._dialect.body(self.request, self._sampling, self.limit, self._stream)
        return self._body

    @property
    def lessons(self) -> Changes:
        return self.changes | self._guess

    def limit_under(self, dialect: Dialect) -> int | None:
        if self._unlimited or not dialect.limit_name:
            return None
        limit = self.room + dialect.thinking_room
        if self._lowered_to:
            return min(limit, self._lowered_to)
        if dialect.request_tokens:
            # The estimate runs low for some texts, and the server's own count includes the JSON schema.
            left = dialect.request_tokens - round(1.2 * self.prompt_tokens) - LEAST_ROOM
            return min(limit, max(left, LEAST_ROOM))
        return limit

    def rewrite(self, error: DocumentFailure) -> bool:
        """Take a refusal of the latest body into account. False if there is nothing left to try."""
        self._rewrites += 1
        if self._rewrites > MAX_REWRITES:
            return False
        if isinstance(error, TooLarge):
            return self._lower_limit(error)
        if isinstance(error, ContextOverflow):
            return self._drop_limit(str(error))  # vLLM counts the room for the reply against the context
        if not isinstance(error, Rejected) or error.status not in (400, 415, 422):
            return False
        if _TOO_HIGH.search(error.detail) and self._drop_limit(error.detail):
            return True
        if change := self._dialect.named_change(error.detail, self.request, self._body):
            self.changes |= change
            return True
        # Servers word their refusals in too many ways to match, so what is left is tried in turn.
        if "stream" in self._body:
            self._guess, self._stream = {"streams": False}, False
            return True
        self._guess = {}
        change = self._dialect.plainer_format(self.request)
        self.changes |= change
        return bool(change)

    def _drop_limit(self, complaint: str) -> bool:
        if self.limit is None or not _LIMIT.search(complaint):
            return False
        self._unlimited = True
        return True

    def _lower_limit(self, error: TooLarge) -> bool:
        if self.limit is None:
            return False
        if error.requested > error.allowed > 0:
            self._lowered_to = self.limit - (error.requested - error.allowed) - SPARE_TOKENS
            self.changes["request_tokens"] = error.allowed
            return self._lowered_to >= min(LEAST_ROOM, self.room)
        if self.limit <= self.request.max_tokens:
            return False
        self._lowered_to = max(self.request.max_tokens, self.limit // 2)
        if self._dialect.thinking_room:
            self.changes["thinking_room"] = max(1, self._lowered_to - self.request.max_tokens)
        return True
