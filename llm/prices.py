"""The cost of a call, from the user's prices."""

import re

from ..schemas.errors import ConfigurationError
from ..schemas.model import Call
from ..settings.model import LimitSettings

_PRICE = re.compile(r"(.+)=(\d+(?:\.\d+)?)/(\d+(?:\.\d+)?)")


class Prices:
    def __init__(self, settings: LimitSettings) -> None:
        self._default = (settings.prompt_price, settings.completion_price)
        self._own: dict[str, tuple[float, float]] = {}
        for entry in settings.model_price:
            if not (match := _PRICE.fullmatch(entry)):
                raise ConfigurationError(f"--model-price {entry!r}: write NAME=PROMPT/COMPLETION, as in small=0.15/0.6")
            self._own[match[1]] = (float(match[2]), float(match[3]))
        if settings.daily_budget and not any(self._default) and not self._own:
            raise ConfigurationError("--daily-budget needs prices: give --prompt-price and --completion-price")

    def cost(self, call: Call) -> float:
        prompt, completion = self._own.get(call.model, self._default)
        return (call.prompt_tokens * prompt + call.completion_tokens * completion) / 1e6
