"""Words, tags and their probabilities."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

from eventwire.agents.strategies.student.lattice import OUTSIDE, Lattice, span_tags, tag_count
from eventwire.agents.strategies.student.sentences import MAX_WORDS, spelled, split
from eventwire.agents.strategies.student.tagging import calibrated, log_odds
from eventwire.schemas.student import Calibration
from eventwire.training.calibration import platt


def readings(length, labels, first=0):
    """Every way to tag words, as its tags and its spans."""
    if first == length:
        yield [], []
        return
    yield from (([OUTSIDE, *tags], spans) for tags, spans in readings(length, labels, first + 1))
    for last, label in itertools.product(range(first, length), range(labels)):
        for tags, spans in readings(length, labels, last + 1):
            yield span_tags(last - first + 1, label, labels) + tags, [(first, last, label), *spans]


@pytest.mark.parametrize("length", [1, 2, 5])
def test_the_lattice_agrees_with_counting_every_reading_whatever_the_padding_holds(length):
    scores = np.random.default_rng(length).normal(size=(1, 6, tag_count(2))).astype(np.float32) * 2
    lattice = Lattice(scores, (np.arange(6) < length)[None].astype(np.float32))
    total, by_span, by_tag = 0.0, Counter(), np.zeros((length, tag_count(2)))
    for tags, spans in readings(length, 2):
        weight = math.exp(sum(scores[0, word, tag] for word, tag in enumerate(tags)))
        total += weight
        by_span.update(dict.fromkeys(spans, weight))
        by_tag[range(length), tags] += weight
    expected = {span: weight / total for span, weight in by_span.items()}
    assert {span[:3]: span.probability for span in lattice.spans(0, 1e-30)} == pytest.approx(expected, rel=1e-4)
    assert lattice.marginals()[0, :length] == pytest.approx(by_tag / total, abs=1e-5)
    assert lattice.expected_spans(0) == pytest.approx(sum(expected.values()), rel=1e-4)


def test_extreme_scores_on_the_longest_sentence_stay_probabilities():
    scores = np.random.default_rng(0).normal(size=(3, MAX_WORDS, tag_count(40))).astype(np.float32) * 1000
    assert Lattice(scores, np.ones((3, MAX_WORDS), np.float32)).marginals().sum(axis=2) == pytest.approx(1, abs=1e-4)


def test_words_cover_every_character_but_space_once_and_in_order():
    parts = [
        "Acme's",
        "U.S.",
        "3.5",
        " ",
        " ",
        ". ",
        "\n\n",
        "公司",
        "हमला",
        "é",
        "😀",
        "\u200b",
        "x" * 90,
        "—",
        "\x85",
    ]
    for seed in range(100):
        text = "".join(random.Random(seed).choices(parts, k=seed * 4))
        sentences = split(text)
        assert "".join(text[slice(*word)] for sentence in sentences for word in sentence.words) == "".join(text.split())
        assert all(0 < len(sentence.words) <= MAX_WORDS for sentence in sentences)


def test_a_possessive_and_a_chinese_character_are_words_and_a_vowel_sign_is_not():
    text = "Acme's 公司 हमला."
    assert spelled(text, split(text)[0]) == [" Acme", "'s", " 公", "司", " हमला", "."]


def test_calibration_undoes_overconfidence_and_changes_nothing_without_evidence():
    rng = random.Random(0)
    chances = [rng.uniform(0.05, 0.95) for _ in range(4000)]
    fit = platt([(1 / (1 + math.exp(-2 * log_odds(chance) - 1)), rng.random() < chance) for chance in chances])
    assert calibrated(1 / (1 + math.exp(-2 * log_odds(0.7) - 1)), fit) == pytest.approx(0.7, abs=0.03)
    assert platt([]) == Calibration()
