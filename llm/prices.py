"""The cost of a call, from the user's prices."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..schemas.errors import ConfigurationError
from ..schemas.model import Call
from ..settings.model import LimitSettings

_NUMBER = r"\s*(\d+(?:\.\d+)?|\.\d+)\s*"
_PRICE = re.compile(rf"(.+?)\s*={_NUMBER}/{_NUMBER}(?:/{_NUMBER})?")
CACHE_WRITE_SURCHARGE = 0.25
"""On the prompt's price, for the tokens that a server says it wrote to its cache."""


class Price(NamedTuple):
    """Of a million tokens."""

    prompt: float
    completion: float
    cached: float | None = None


class Prices:
    def __init__(self, settings: LimitSettings) -> None:
        self._default = Price(settings.prompt_price, settings.completion_price, settings.cached_price)
        self._own = _read_model_prices(settings.model_price)
        if settings.daily_budget and not any(self._default) and not self._own:
            raise ConfigurationError("--daily-budget needs prices: give --prompt-price and --completion-price")

    def cost(self, call: Call) -> float:
        price = self._own.get(call.model, self._default)
        uncached = (call.prompt_tokens - call.cached_tokens) * price.prompt
        cached = call.cached_tokens * (price.prompt if price.cached is None else price.cached)
        surcharge = call.cache_write_tokens * price.prompt * CACHE_WRITE_SURCHARGE
        return (uncached + cached + surcharge + call.completion_tokens * price.completion) / 1e6


def _read_model_prices(entries: Sequence[str]) -> dict[str, Price]:
    prices = {}
    for entry in entries:
        if not (match := _PRICE.fullmatch(entry)):
            raise ConfigurationError(
                f"--model-price {entry!r}: write NAME=PROMPT/COMPLETION or NAME=PROMPT/COMPLETION/CACHED, "
                "as in small=0.15/0.6"
            )
        name, prompt, completion, cached = match.groups()
        prices[name] = Price(float(prompt), float(completion), float(cached) if cached else None)
    return prices
