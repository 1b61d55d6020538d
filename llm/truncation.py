"""Noticing that a server has dropped part of a prompt without saying so, as Ollama does."""

import re
from collections.abc import Callable
from dataclasses import replace

import structlog

from ..schemas.model import Request
from .completion import estimate_tokens

log = structlog.get_logger()

MOST_CHARACTERS_PER_TOKEN = 7
"""English has about four. No tokenizer packs prose tighter than this."""
DOUBTFUL_SHARE = 0.7
"""A count below this share of the estimate in bytes is either a cut prompt or a tokenizer that suits its script."""
SMALLEST_CONTEXT = 2048
PADDING = "\n\nIgnore these numbers: " + " ".join(str(number) for number in range(100, 200))
PADDING_AT_LEAST = 50
"""Tokens that any tokenizer spends on the padding."""

Count = Callable[[Request | None], int | None]
"""Sends a request, or with None a tiny one, and returns the server's count of its prompt tokens."""


class PromptCheck:
    """What this process knows of one model's counts. Threads may race on it, which at worst repeats a test."""

    def __init__(self) -> None:
        self._first_count: int | None = None
        self._counts_vary: bool | None = None
        """Some gateways report a constant."""
        self._read_whole = 0
        """The estimate of the longest doubted prompt that proved to be read whole."""
        self._cut_counts: set[int] = set()

    def was_cut(self, request: Request, count: int, recount: Count) -> bool:
        """Whether `count` prompt tokens mean that the request was cut. When in doubt, it tests with `recount`."""
        if self._first_count not in (None, count):
            self._counts_vary = True
        self._first_count = self._first_count or count
        prompt = request.system + request.user
        certain = _is_far_too_low(count, prompt) or count in self._cut_counts
        estimate = estimate_tokens(prompt)
        doubtful = estimate > self._read_whole and (count < DOUBTFUL_SHARE * estimate or _is_context_size(count))
        if not (certain or (doubtful and count >= SMALLEST_CONTEXT // 4)) or not self._follows_prompt(count, recount):
            return False
        if certain:
            return True
        padded = recount(replace(request, user=request.user + PADDING))
        if padded is None:
            return False
        if padded >= count + PADDING_AT_LEAST:
            self._read_whole = max(self._read_whole, estimate)
            return False
        if padded == count:
            self._cut_counts.add(count)
        return True

    def _follows_prompt(self, count: int, recount: Count) -> bool:
        if self._counts_vary is None and (tiny := recount(None)) is not None:
            self._counts_vary = tiny != count
            if not self._counts_vary:
                log.warning("the server reports one token count for every prompt, so a cut prompt cannot be noticed")
        return bool(self._counts_vary)


def _is_far_too_low(count: int, prompt: str) -> bool:
    most = count * MOST_CHARACTERS_PER_TOKEN
    return len(prompt) > most and len(re.sub(r"(\W)\1+", r"\1", prompt)) > most


def _is_context_size(count: int) -> bool:
    """A server that cuts fills its context, or half of it, to within a few tokens."""
    return count >= SMALLEST_CONTEXT - 8 and (count + 8) % SMALLEST_CONTEXT <= 12
