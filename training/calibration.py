"""Turning the lattice's scores into chances of being right, by Platt's method on the held-out articles."""

from collections.abc import Sequence

import numpy as np

from ..agents.strategies.student.tagging import log_odds, tag
from ..schemas.local import Floats
from ..schemas.student import Calibration, StudentNetworks
from .examples import TrainingWindow

_CAUTION = 4.0
"""How strongly a fit is drawn towards changing nothing, which matters when few events are held out."""

Outcome = tuple[float, bool]
"""A span's score, and whether it is labelled."""


def calibrate(
    networks: StudentNetworks, texts: Sequence[TrainingWindow], vectors: Sequence[Floats]
) -> tuple[Calibration, Calibration]:
    """For triggers, and for the arguments of triggers that touch a labelled one of their type."""
    card = networks.card
    triggers: list[Outcome] = []
    arguments: list[Outcome] = []
    for text, words in zip(texts, vectors, strict=True):
        for candidate in tag(networks, text.sentences, words.astype(np.float32)).candidates:
            sentence, (first, last, number, score) = candidate.sentence, candidate.trigger
            own = [label for label in text.labels if label.event_type == card.ontology.types[number].name]
            near = [
                (span, label)
                for label in own
                if (span := sentence.touched(label.trigger)) and span[0] <= last and first <= span[1]
            ]
            triggers.append((score, any(span == (first, last) for span, _ in near)))
            labelled = {(role, sentence.touched(place)) for _, label in near for role, place in label.arguments}
            arguments += [
                (span.probability, (card.roles[span.label], (span.first, span.last)) in labelled)
                for span in (candidate.arguments if near else ())
            ]
    return platt(triggers), platt(arguments)


def platt(outcomes: Sequence[Outcome]) -> Calibration:
    """Logistic regression on the log odds, by damped Newton steps."""
    inputs = np.array([[log_odds(score), 1.0] for score, _ in outcomes]).reshape(-1, 2)
    truth = np.array([is_right for _, is_right in outcomes], float)
    unchanged = np.array([1.0, 0.0])
    weights = np.zeros(2)
    for _ in range(50):
        chance = 1 / (1 + np.exp(-inputs @ weights))
        gradient = inputs.T @ (chance - truth) + _CAUTION * (weights - unchanged)
        curvature = (inputs.T * chance * (1 - chance)) @ inputs + _CAUTION * np.eye(2)
        weights -= 0.5 * np.linalg.solve(curvature, gradient)
    return Calibration(slope=round(max(0.05, weights[0]), 3), shift=round(weights[1], 3))
