"""The paper's comparisons, each as a change to the user's own settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.method import Ablation, Strategy

_STRATEGIES: tuple[str, ...] = get_args(Strategy)
_METHODS = ("eventwire", "paper")
_GROUPS = {
    "baselines": [name for name in _STRATEGIES if name not in _METHODS],
    "ablations": [f"no-{part}" for part in get_args(Ablation)],
    "loops": [f"{loop}{size}" for loop in "kt" for size in (1, 3, 5)],
}
_GROUPS["all"] = [*_METHODS, *(name for names in _GROUPS.values() for name in names)]
_LOOPS = {
    f"{letter}{size}": {setting: size}
    for letter, setting in (("k", "hypotheses"), ("t", "attempts"))
    for size in range(1, 11)
}


def variants(settings: Settings, asked: Sequence[str]) -> dict[str, Settings]:
    """Each run's settings by name, the user's own first. Runs that would be the same are run once."""
    words = [word.strip().lower().replace("=", "") for given in asked for word in given.split(",") if word.strip()]
    runs: dict[str, Settings] = {settings.strategy: settings}
    for name in (name for word in words for name in _GROUPS.get(word, [word])):
        if name in _GROUPS["baselines"] and name not in words and (name == "embedding") == bool(settings.model):
            continue  # `embedding` is a part of the local model, and the other baselines need a server
        changed = replace(settings, **_change(name, settings))
        if changed not in runs.values():
            runs[name] = changed
    return runs


def _change(name: str, settings: Settings) -> dict[str, Any]:
    if name in _STRATEGIES:
        return {"strategy": name} | ({} if name == "eventwire" else {"student": None})
    if name == "zero-shot":
        return {"zero_shot": True, "student": None}
    if name not in _LOOPS and name not in _GROUPS["ablations"]:
        known = ", ".join([*_GROUPS, *_STRATEGIES, "zero-shot", *_GROUPS["ablations"]])
        raise ConfigurationError(f"--compare {name!r:.60} is unknown; use {known}, k1 to k10 or t1 to t10")
    if settings.strategy not in _METHODS:
        raise ConfigurationError(f"--compare {name} needs --strategy eventwire or paper: a baseline has no such part")
    return _LOOPS.get(name) or {"without": tuple(dict.fromkeys((*settings.without, name.removeprefix("no-"))))}
