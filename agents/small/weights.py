"""How much each piece of evidence counts, as log odds. The empty name is the intercept.

These are logistic regressions on development data, as docs/accuracy.md describes. No weight names a word, type or role.
"""

import math
from collections.abc import Mapping

PROPOSED = {
    "": -6.96,
    "cue": 0.93,
    "cues": 2.23,
    "cues_behind": -4.08,
    "definition": 0.79,
    "in_definition": 1.17,
    "is_role": -0.54,
    "happening": 0.82,
    "topic": 4.02,
    "topic_behind": -3.05,
    "context": 0.9,
    "past": 1.23,
    "verb": 0.71,
    "object": 0.55,
    "adjective": -2.14,
    "doer": -0.76,
    "name": -1.89,
}
"""A trigger, before the model is asked. `candidates.py` computes the evidence."""

SCORED = {"": -0.43, "proposed": 0.78, "yes": 0.47}
"""A trigger's confidence, from the log odds above and the model's."""

ARGUMENT = {
    "": 0.21,
    "support": 0.04,
    "inexact": -0.16,
    "behind": -0.29,
    "rival": -0.05,
    "meaning": 0.69,
    "meaning_behind": -3.39,
    "name": 0.84,
    "name_behind": -4.01,
    "distance": -0.63,
    "clauses": -0.61,
    "group": 0.63,
    "late_role": -0.51,
    "length": -0.24,
    "breaks": -0.57,
    "party": 0.17,
    "place": -1.48,
    "named_place": 1.05,
    "cut_start": -0.32,
    "cut_end": -0.53,
}
"""A span in a role. `arguments.py` computes the evidence."""


def log_odds(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return weights[""] + sum(weight * features[name] for name, weight in weights.items() if name)


def probability(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-log_odds(weights, features)))
