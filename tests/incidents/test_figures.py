import runpy
from pathlib import Path

import pytest

from support.labels import SHARED

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/incidents.py"))


def test_the_scores_on_a_small_case():
    assert SCRIPT["b_cubed"]("aaab", "xxyy") == {"precision": 75.0, "recall": 66.7, "f1": 70.6}
    assert SCRIPT["macro_f1"]([True, True, False], [True, False, False])["macro_f1"] == 66.7


@pytest.mark.skipif(not SHARED.exists(), reason="needs the labelled articles")
def test_grouping_and_modality_hold_their_level_on_articles_that_were_not_tuned_on():
    figures = SCRIPT["measure"](SHARED / "data/casie", "test")
    baseline = max(figures[name]["f1"] for name in ("all_separate", "one_group_per_type"))
    assert min(figures["incidents"]["f1"], figures["linked_incidents"]["f1"]) > baseline
    assert figures["modality"]["macro_f1"] >= 70
