"""A model on any OpenAI-compatible server."""

import re
import threading
import time
from collections.abc import Mapping
from dataclasses import replace

import structlog

from ..schemas.errors import ContextOverflow, DocumentFailure, EventwireError, ModelDenied, ModelTimedOut, Postponed
from ..schemas.model import Agent, Call, DialectStore, Limiter, ModelId, Reply, Request, report_call
from .completion import Completion, estimate_tokens, is_looping
from .dialect import THINKING_ROOM, Changes, Sampling
from .endpoint import Endpoint
from .failures import Rejected, advice
from .negotiation import Negotiation
from .traits import ModelTraits

log = structlog.get_logger()

MORE_ROOM = 3
"""A reply that is cut off is asked for again with this many times the room."""
KEPT_REPLIES = 64
MAX_UNREADABLE_CODE = 2
"""Replies in a row, after which a model is asked for JSON. One may be an accident."""

_PROBE = "This is a connection test. Reply with an empty JSON list: []"
_PROBE_ROOM = 256
_RECOUNT_ROOM = 16


class ModelServer:
    """An endpoint, and what this process has learnt about its models."""

    def __init__(self, endpoint: Endpoint, limiter: Limiter, dialects: DialectStore | None = None) -> None:
        self.endpoint = endpoint
        self.limiter = limiter
        self._dialects = dialects
        self._lock = threading.Lock()
        self._traits: dict[str, ModelTraits] = {}
        self._kept: dict[int, tuple[Completion, int | None]] = {}

    def traits(self, name: str) -> ModelTraits:
        with self._lock:
            if name not in self._traits:
                self._traits[name] = ModelTraits(ModelId(name, self.endpoint.server), self._dialects)
            return self._traits[name]

    def keep(self, call: int, completion: Completion, limit: int | None) -> None:
        """Hold a paid reply whose follow-up was postponed, until its step comes back."""
        with self._lock:
            self._kept[call] = completion, limit
            if len(self._kept) > KEPT_REPLIES:
                del self._kept[next(iter(self._kept))]

    def take_kept(self, call: int) -> tuple[Completion, int | None] | None:
        return self._kept.pop(call, None)


class RemoteModel:
    def __init__(self, server: ModelServer, names: Mapping[Agent, str], sampling: Sampling) -> None:
        self._server = server
        self._endpoint = server.endpoint
        self._limiter = server.limiter
        self._names = names
        self._sampling = sampling

    def complete(self, request: Request) -> Reply:
        traits = self._server.traits(self._names[request.agent])
        call = hash((traits.model, self._sampling, request.system, request.user))
        completion, limit = self._server.take_kept(call) or self._ask_first(traits, request, call)
        try:
            if not completion.refusal:
                self._check_prompt_was_read(traits, request, completion)
            if completion.truncated and not is_looping(completion.text):
                completion = self._with_more_room(traits, request, completion, limit)
        except Postponed:
            self._server.keep(call, completion, limit)
            raise
        if completion.refusal:
            raise DocumentFailure(completion.refusal)
        return Reply(completion.text, completion.truncated)

    def writes_code(self) -> bool:
        return self._server.traits(self._names["planning"]).dialect().unreadable_code < MAX_UNREADABLE_CODE

    def record_code(self, readable: bool) -> None:
        if self.writes_code():
            traits = self._server.traits(self._names["planning"])
            traits.learn({"unreadable_code": 0 if readable else traits.dialect().unreadable_code + 1})

    def probe(self, agent: Agent) -> None:
        """Raise unless the agent's model answers a tiny prompt. It tells a bad document from a bad server."""
        self._probe(self._server.traits(self._names[agent]))

    def _probe(self, traits: ModelTraits) -> Completion:
        return self._settle(traits, self._negotiation(traits, Request("verification", "", _PROBE, _PROBE_ROOM)))

    def _ask_first(self, traits: ModelTraits, request: Request, call: int) -> tuple[Completion, int | None]:
        negotiation = self._negotiation(traits, request)
        try:
            return self._settle(traits, negotiation, call), negotiation.limit
        except Rejected as error:
            self._blame_configuration(traits, error)
            raise

    def _negotiation(self, traits: ModelTraits, request: Request, room: int | None = None) -> Negotiation:
        """A stream costs much more CPU, so it is asked for only when the reply may be slow enough to need watching."""
        room = room or request.max_tokens
        prompt_tokens = estimate_tokens(request.system) + estimate_tokens(request.user)
        seconds = traits.may_take(request.agent, prompt_tokens, room + traits.dialect().thinking_room)
        sampling = self._sampling.for_model(traits.model.name)
        return Negotiation(request, sampling, room, stream=seconds > self._endpoint.timeout / 2)

    def _settle(self, traits: ModelTraits, negotiation: Negotiation, call: int | None = None) -> Completion:
        """Ask, rewriting the request for as long as the server rejects its form."""
        while True:
            try:
                return self._call(traits, negotiation, call)
            except DocumentFailure as error:
                if not negotiation.rewrite(error):
                    raise
            traits.dialect(fresh=True)  # another worker may be further along
            call = None

    def _call(self, traits: ModelTraits, negotiation: Negotiation, call: int | None) -> Completion:
        agent, model = negotiation.request.agent, traits.model
        booked, used = negotiation.prompt_tokens + negotiation.room, 0
        with self._limiter.permit(model, booked, call) as permit:
            body = negotiation.body(traits.dialect())  # only now: much may be learnt during the wait for a permit
            started = time.monotonic()
            try:
                completion = self._endpoint.exchange(agent, model.name, body, permit)
                prompt = completion.usage.prompt or negotiation.prompt_tokens
                reply = completion.usage.completion or estimate_tokens(completion.text)
                read, written = completion.usage.cached, completion.usage.cache_written
                answered = Call(agent, model.name, prompt, reply, cached_tokens=read, cache_write_tokens=written)
                report_call(answered)
                used = prompt + reply
            except EventwireError as error:
                report_call(Call(agent, model.name, error=_error_class(error)))
                if isinstance(error, ModelTimedOut):
                    traits.forget_pace()
                raise
            finally:
                self._limiter.settle(model, used - booked)
            permit.answered(answered)
            traits.took(agent, prompt, reply, time.monotonic() - started)
            if lessons := _thinking_room(traits, completion) | negotiation.lessons:
                traits.learn(lessons)
        self._warn_of_refusals(traits, body)
        return completion

    def _with_more_room(self, traits: ModelTraits, request: Request, cut: Completion, limit: int | None) -> Completion:
        negotiation = self._negotiation(traits, request, MORE_ROOM * request.max_tokens)
        if limit is None or (negotiation.limit_under(traits.dialect()) or 0) < 1.2 * limit:
            return cut
        try:
            longer = self._settle(traits, negotiation)
        except DocumentFailure:
            return cut
        return longer if not longer.truncated or len(longer.text) > len(cut.text) else cut

    def _blame_configuration(self, traits: ModelTraits, error: Rejected) -> None:
        """A server that rejects even the probe would fail every document in turn; stop instead."""
        try:
            self._probe(traits)
        except Rejected:
            extra = " Check --extra-body too." if self._endpoint.extra_body else ""
            denial = ModelDenied(f"{error}. {advice(error.status)}{extra}")
            denial.model = traits.model
            self._limiter.deny(traits.model, str(denial))
            raise denial from None

    def _check_prompt_was_read(self, traits: ModelTraits, request: Request, completion: Completion) -> None:
        def recount(padded: Request | None) -> int | None:
            try:
                if padded is None:
                    return self._probe(traits).usage.prompt
                short = replace(padded, max_tokens=_RECOUNT_ROOM)
                return self._settle(traits, self._negotiation(traits, short)).usage.prompt
            except DocumentFailure:
                return None

        count = completion.usage.prompt
        if count and traits.prompt_check.was_cut(request, count, recount):
            raise ContextOverflow(
                f"{self._endpoint.name} read only {count} tokens of a "
                f"{len(request.system) + len(request.user):,}-character prompt; "
                "raise its context size or lower --window-size"
            )

    def _warn_of_refusals(self, traits: ModelTraits, body: Mapping[str, object]) -> None:
        for name in ("temperature", "reasoning_effort"):
            value = getattr(self._sampling, name)
            if value is not None and name not in body and name not in traits.warned:
                traits.warned.add(name)
                flag = f"--{name.replace('_', '-')} {value}"
                log.warning(f"the model refuses {flag}, and runs at its own default", model=traits.model.name)


def _thinking_room(traits: ModelTraits, completion: Completion) -> Changes:
    thinks = completion.usage.reasoning or (completion.truncated and not completion.text)
    return {"thinking_room": THINKING_ROOM} if thinks and not traits.dialect().thinking_room else {}


def _error_class(error: EventwireError) -> str:
    if status := re.search(r" answered (\d{3}):", str(error)):
        return "malformed" if status.group(1) == "200" else status.group(1)
    return "timeout" if isinstance(error, ModelTimedOut) else "connection"
