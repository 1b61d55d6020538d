"""How much each piece of evidence counts, as log odds. The empty name is the intercept.

`ops/fit_weights.py` fits them on development data, as docs/accuracy.md describes. No weight names a word, type or role.
"""

import math
from collections.abc import Mapping

PROPOSED = {
    "": -7.74,
    "cue": 2.52,
    "cues": 3.05,
    "cues_behind": -3.27,
    "definition": 1.06,
    "in_definition": 0.6,
    "is_role": -0.95,
    "happening": 0.3,
    "topic": 2.66,
    "topic_behind": -2.53,
    "context": 1.26,
    "past": 0.65,
    "verb": 0.45,
    "object": -0.04,
    "adjective": -2.75,
    "doer": -0.54,
    "name": -3.35,
}
"""A trigger, before the model is asked. `candidates.py` computes the evidence."""

SCORED = {"": -1.0, "proposed": 0.61, "yes": 0.35, "means": 0.33, "echoes": 0.19}
"""A trigger's confidence, from the log odds above and the model's. `planning.py` computes the evidence."""

ARGUMENT = {
    "": 1.21,
    "support": 0.02,
    "inexact": -0.2,
    "behind": -0.26,
    "rival": -0.03,
    "meaning": 0.01,
    "meaning_behind": -2.77,
    "name": 0.66,
    "name_behind": -1.96,
    "distance": -0.68,
    "clauses": -0.62,
    "group": 0.94,
    "late_role": -0.64,
    "length": -0.31,
    "breaks": -0.45,
    "party": -0.04,
    "place": -1.59,
    "named_place": 1.08,
    "cut_start": -0.37,
    "cut_end": -0.56,
    "seconded": 0.19,
    "seconded_rival": -0.29,
}
"""A span in a role. `arguments.py` and `seconding.py` compute the evidence."""


def log_odds(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return weights[""] + sum(weight * features[name] for name, weight in weights.items() if name)


def probability(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-log_odds(weights, features)))
