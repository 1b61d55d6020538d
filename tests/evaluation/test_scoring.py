import itertools
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.evaluation.labels import Label, Passage
from eventwire.evaluation.metrics import METRICS, count
from eventwire.evaluation.mistakes import mistakes
from eventwire.evaluation.pairing import Pair, Run, pair
from eventwire.evaluation.reading import read_labels, read_predictions
from eventwire.evaluation.report import html_report
from eventwire.evaluation.scoring import score
from eventwire.schemas.document import Document
from eventwire.text.spans import overlap

DATA = Path(__file__).parents[3] / "shared/data"
TEXT = "Acme sold <b>Bolt</b> and then bought Cask in May"
SOLD, BOUGHT, ACME, BOLT = (5, 9), (31, 37), (0, 4), (13, 17)


def run(*cases, name="run", group=None):
    document = Document(source="test", text=TEXT)
    return Run(
        name,
        [Pair(Passage(str(n), group or str(n), document, wanted), found) for n, (wanted, found) in enumerate(cases)],
    )


@pytest.mark.skipif(not DATA.exists(), reason="the labelled data is absent")
def test_counts_equal_those_of_textees_scorer():
    expected = json.loads((DATA / "scorer-check/expected.json").read_text())
    labels, predictions = read_labels(DATA / expected["gold"]), read_predictions(DATA / expected["predictions"])
    (result,) = score([pair(labels, predictions, "check")])
    for name, wanted in expected["scores"].items():
        found = result.scores[name]
        assert (found.predicted, found.labelled, found.matched) == tuple(
            wanted[key] for key in ("pred_num", "gold_num", "match_num")
        )
        assert (found.precision, found.recall, found.f1) == pytest.approx(
            (wanted["precision"], wanted["recall"], wanted["f1"])
        )


def test_each_metric_asks_for_its_own_parts():
    labelled = [Label("Sale", SOLD, (("Seller", ACME), ("Goods", BOLT))), Label("Purchase", BOUGHT)]
    predicted = [Label("Sale", (5, 12), (("seller", ACME), ("buyer", BOLT))), *[Label("Sale", BOUGHT)] * 2]
    assert dict(zip(METRICS, count(labelled, predicted), strict=True)) == {
        "TI": (2, 2, 1), "TC": (2, 2, 0), "EI": (1, 2, 1), "AI": (2, 2, 2), "AC": (2, 2, 1),
        "AI+": (2, 2, 0), "AC+": (2, 2, 0), "AV": (0, 0, 0), "MC": (0, 0, 0), "TO": (2, 2, 1),
    }  # fmt: skip


RANGES = st.lists(
    st.tuples(st.integers(0, 8), st.integers(1, 5)).map(lambda r: (r[0], sum(r))), max_size=4, unique=True
)


@settings(derandomize=True, deadline=None, database=None)
@given(RANGES, RANGES)
def test_overlap_finds_the_largest_one_to_one_matching(labelled, predicted):
    few, many = sorted((labelled, predicted), key=len)
    best = max(sum(map(overlap, few, order)) for order in itertools.permutations(many, len(few)))
    assert count(*([Label("A", each) for each in side] for side in (labelled, predicted)))[-1].matched == best


def test_intervals_follow_the_binomial_and_differences_are_paired():
    sale = Label("Sale", SOLD)
    hit, miss = ([sale], [sale]), ([sale], [Label("Sale", BOUGHT)])
    half, better = score([run(*[hit] * 50, *[miss] * 50), run(*[hit] * 58, *[miss] * 42)])
    assert half.scores["TC"].f1 == 50
    assert half.scores["TC"].interval == pytest.approx((40.2, 59.8), abs=1.5)
    assert better.scores["TC"].interval[0] < half.scores["TC"].interval[1]
    assert 0 < better.difference["TC"].interval[0] < better.difference["TC"].f1 == 8
    assert score([run(hit, miss, group="one article")])[0].scores["TC"].interval is None


def test_by_type_and_by_confidence():
    predicted = [Label("Sale", SOLD, confidence=0.9), Label("Merger", BOUGHT, confidence=0.35)]
    (result,) = score([run(([Label("Sale", SOLD), Label("Purchase", BOUGHT)], predicted))])
    assert {name: each["TC"].f1 for name, each in result.types.items()} == {"Merger": 0, "Purchase": 0, "Sale": 100}
    assert [(each.min_confidence, each.scores["TC"].precision) for each in result.thresholds] == [(0, 50), (0.4, 100)]


def test_resamples_without_any_event_are_no_part_of_an_interval():
    sale = Label("Sale", SOLD)
    scores = score([run(([sale], [sale]), ([], []))])[0].scores
    assert (scores["TC"].interval, scores["AC"].f1, scores["AC"].interval) == ((100, 100), 0, None)


def test_the_report_shows_each_error_once_and_keeps_text_as_text():
    labelled = [Label("Sale", SOLD, (("seller", ACME), ("goods", BOLT))), Label("Purchase", BOUGHT)]
    predicted = [Label("Sale", SOLD, (("Seller", ACME), ("buyer", BOLT))), Label("<script>", BOUGHT)]
    runs = [run((labelled, predicted), name="<i>")]
    assert {kind: [each.span for each in found] for kind, found in mistakes(runs[0]).items()} == {
        "wrong type": ["bought"],
        "wrong role": ["Bolt"],
    }
    page = html_report("<u>", [], runs, score(runs))
    assert "&lt;b&gt;<mark>Bolt</mark>&lt;/b&gt;" in page
    assert not any(tag in page for tag in ("<script>", "<i>", "<u>"))
