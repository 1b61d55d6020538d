"""The baseline for grouping: one pass of TF-IDF cosine over the articles' openings, with no events at all."""

import math
import re
from collections import Counter
from collections.abc import Sequence

OPENING = 1200
THRESHOLD = 0.13

Vector = dict[str, float]


def group_by_wording(texts: Sequence[str]) -> list[int]:
    """Each text joins the group whose sum is nearest, if near enough. Word counts come from all the texts at once."""
    counts = [Counter(re.findall(r"\w+", text[:OPENING].lower())) for text in texts]
    holding = Counter(word for words in counts for word in words)
    sums: list[Vector] = []
    groups = []
    for words in counts:
        vector = _unit(
            {word: (1 + math.log(count)) * math.log(len(texts) / holding[word]) for word, count in words.items()}
        )
        nearness = [_dot(vector, total) / (_length(total) or 1) for total in sums]
        if max(nearness, default=0) >= THRESHOLD:
            group = nearness.index(max(nearness))
        else:
            group = len(sums)
            sums.append({})
        for word, weight in vector.items():
            sums[group][word] = sums[group].get(word, 0) + weight
        groups.append(group)
    return groups


def _unit(vector: Vector) -> Vector:
    length = _length(vector) or 1
    return {word: weight / length for word, weight in vector.items()}


def _length(vector: Vector) -> float:
    return math.hypot(*vector.values())


def _dot(vector: Vector, other: Vector) -> float:
    return sum(weight * other.get(word, 0) for word, weight in vector.items())
