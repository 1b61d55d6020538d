"""A model on any OpenAI-compatible server."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import structlog

from ..schemas.errors import ContextOverflow, DocumentFailure, EventwireError, ModelDenied, Postponed
from ..schemas.model import Agent, Call, Limiter, ModelId, Reply, Request, report_call
from .completion import Completion, estimate_tokens
from .dialect import Dialect
from .endpoint import Endpoint
from .failures import Rejected, advice

log = structlog.get_logger()

THINKING_ROOM = 8000
MOST_CHARACTERS_PER_TOKEN = 7
"""English has about four. A server that reports far fewer tokens than this allows has dropped part of the prompt."""

_PROBE = Request("verification", "", "This is a connection test. Reply with an empty JSON list: []", max_tokens=16)


@dataclass
class Habits:
    """What this process has learnt about one model."""

    dialect: Dialect = field(default_factory=Dialect)
    lowest_count: int | None = None
    counts_vary: bool | None = None
    """Whether its token counts follow the prompt; some gateways report a constant."""


class RemoteModel:
    def __init__(
        self, endpoint: Endpoint, names: Mapping[Agent, str], limiter: Limiter, habits: dict[str, Habits]
    ) -> None:
        self._endpoint = endpoint
        self._names = names
        self._limiter = limiter
        self._habits = habits

    def complete(self, request: Request) -> Reply:
        name = self._names[request.agent]
        habits = self._habits.setdefault(name, Habits())
        try:
            completion = self._negotiate(name, request, request.max_tokens)
        except Rejected as error:
            self._blame_configuration(name, error)
            raise
        self._check_prompt_was_read(name, request, completion)
        if completion.truncated and habits.dialect.limit_name:
            completion = self._with_more_room(name, request, completion)
        if completion.refusal:
            raise DocumentFailure(completion.refusal)
        return Reply(completion.text, completion.truncated)

    def probe(self, agent: Agent) -> None:
        """Raise unless the agent's model answers a tiny prompt. It tells a bad document from a bad server."""
        self._negotiate(self._names[agent], _PROBE, _PROBE.max_tokens)

    def _negotiate(self, name: str, request: Request, max_tokens: int) -> Completion:
        """Ask, rewriting the request while the server rejects its parameters; remember what worked."""
        habits = self._habits.setdefault(name, Habits())
        first = dialect = habits.dialect
        while True:
            try:
                completion = self._call(name, request, dialect, max_tokens)
            except Rejected as error:
                following = dialect.after(error.detail, request) if error.status in (400, 415, 422) else None
                if following is None:
                    raise
                dialect = following
            except ContextOverflow as error:
                # vLLM counts the room for the answer against the context.
                if not dialect.limit_name or not re.search(r"in the completion|max_tokens|output tokens", str(error)):
                    raise
                dialect = replace(dialect, limit_name=None)
            else:
                if dialect != first:
                    habits.dialect = dialect
                return completion

    def _call(self, name: str, request: Request, dialect: Dialect, max_tokens: int) -> Completion:
        estimate = estimate_tokens(request.system) + estimate_tokens(request.user)
        used = 0
        model = ModelId(name, self._endpoint.server)
        follows_up = request is _PROBE or max_tokens != request.max_tokens
        call = None if follows_up else hash((request.system, request.user))
        with self._limiter.permit(model, estimate + max_tokens, call):
            try:
                completion = self._endpoint.exchange(request.agent, name, dialect.body(request, max_tokens))
                prompt = completion.prompt_tokens or estimate
                answer = completion.completion_tokens or estimate_tokens(completion.text)
                report_call(Call(request.agent, name, prompt, answer))
                used = prompt + answer
            except EventwireError as error:
                report_call(Call(request.agent, name, error=_error_class(error)))
                raise
            finally:
                self._limiter.settle(model, used - estimate - max_tokens)
        return completion

    def _with_more_room(self, name: str, request: Request, cut: Completion) -> Completion:
        habits = self._habits[name]
        if not cut.text and not habits.dialect.thinking_room:
            habits.dialect = replace(habits.dialect, thinking_room=THINKING_ROOM)
        try:
            longer = self._negotiate(name, request, 3 * request.max_tokens)
        except DocumentFailure:
            return cut
        return longer if not longer.truncated or len(longer.text) > len(cut.text) else cut

    def _blame_configuration(self, name: str, error: Rejected) -> None:
        """A server that rejects even the probe would fail every document in turn; stop instead."""
        try:
            self._negotiate(name, _PROBE, _PROBE.max_tokens)
        except Rejected:
            denial = ModelDenied(f"{error}. {advice(error.status)}")
            denial.model = ModelId(name, self._endpoint.server)
            self._limiter.deny(denial.model, str(denial))
            raise denial from None

    def _check_prompt_was_read(self, name: str, request: Request, completion: Completion) -> None:
        habits, count = self._habits[name], completion.prompt_tokens
        if count is None:
            return
        if habits.lowest_count not in (None, count):
            habits.counts_vary = True
        habits.lowest_count = min(count, habits.lowest_count or count)
        words = re.sub(r"(\W)\1+", r"\1", request.system + request.user) if self._looks_cut(request, count) else ""
        if count * MOST_CHARACTERS_PER_TOKEN >= len(words):
            return
        if habits.counts_vary is None:
            try:
                habits.counts_vary = self._negotiate(name, _PROBE, _PROBE.max_tokens).prompt_tokens != count
            except (Postponed, DocumentFailure):
                return
            if not habits.counts_vary:
                log.warning("the server reports one token count for every prompt, so a cut prompt cannot be noticed")
        if habits.counts_vary:
            raise ContextOverflow(
                f"{self._endpoint.name} read only {count} tokens of a {len(words):,}-character prompt; "
                "raise its context size or lower --window-size"
            )

    @staticmethod
    def _looks_cut(request: Request, count: int) -> bool:
        return count * MOST_CHARACTERS_PER_TOKEN < len(request.system) + len(request.user)


def _error_class(error: EventwireError) -> str:
    if status := re.search(r" answered (\d{3}):", str(error)):
        return "malformed" if status.group(1) == "200" else status.group(1)
    return "timeout" if " timed out" in str(error) else "connection"
