"""How much each piece of evidence counts, as log odds."""

import math
from collections.abc import Mapping

PROPOSED = {
    "": -6.97,
    "cue": 0.96,
    "cues": 2.34,
    "cues_behind": -4.45,
    "definition": 0.6,
    "in_definition": 1.15,
    "happening": 0.6,
    "topic": 3.76,
    "topic_behind": -3.07,
    "context": 1.13,
    "past": 1.16,
    "verb": 0.85,
    "object": 0.62,
    "doer": -0.81,
    "name": -1.85,
}
SCORED = {
    "": -4.96,
    "cue": 0.51,
    "cues": 1.57,
    "cues_behind": -3.79,
    "in_definition": 1.07,
    "topic": 3.58,
    "topic_behind": -2.48,
    "past": 0.8,
    "verb": 0.74,
    "object": 0.51,
    "doer": -1.56,
    "name": -1.48,
    "yes": 0.5,
}
ARGUMENT = {"": -1.5, "odds": 0.3, "behind": -0.3, "rival": -0.3, "checked": 1.0}


def probability(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    odds = weights[""] + sum(weight * features[name] for name, weight in weights.items() if name)
    return 1 / (1 + math.exp(-odds))
