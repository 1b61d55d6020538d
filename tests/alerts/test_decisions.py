import pytest

from eventwire.review.queue import least_certain
from support.desk import Desk, breach

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


@pytest.fixture
def reviewer(desk, db_url, model, monkeypatch):
    monkeypatch.setenv("EVENTWIRE_DB", db_url)
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    return Desk(desk.store, model)


def test_a_decision_alerts_only_when_it_brings_a_watched_name(desk, reviewer):
    desk.watch("Acme", "Initech", "Umbra Labs")
    reviewer.read(
        breach("a", "Globex", ", a supplier to Initech"),
        breach("b", "Acme"),
        breach("c", "Acme", " on Friday"),
        breach("d", "Umbra Labs"),
        breach("e", "Hooli"),
    )
    assert [item.watched for item in least_certain(desk.store)] == [True, True, True, False, False]
    reviewer.review("dismiss", reviewer.home("d"))
    assert sorted(desk.titles()) == ["Databreach, Acme", "possible match, Initech"]

    reviewer.review("split", reviewer.home("b"), "c")
    reviewer.review("join", reviewer.home("b"), reviewer.home("c"))
    reviewer.review("undo")
    assert reviewer.home("b") != reviewer.home("c") and len(desk.titles()) == 2

    reviewer.on("correct", "a", 0, "--set", "victim=Initech")
    reviewer.review("alias", "Umbra Labs", "Hooli")
    reviewer.survives()
    assert sorted(desk.titles()[2:]) == ["Databreach, Initech", "Databreach, Umbra Labs"]
