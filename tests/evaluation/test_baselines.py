import pytest

from eventwire.agents.strategies.baselines.methods import run_baseline
from eventwire.agents.values import BaselineEvent, Window
from eventwire.schemas.errors import DocumentFailure
from eventwire.schemas.loading import schema_from_data
from eventwire.schemas.model import Reply
from eventwire.settings.method import MethodSettings
from eventwire.settings.snapshot import Snapshot

TEXT = "Acme sold Bolt."
SCHEMA = schema_from_data(
    {"Sale": {"roles": {"seller": "who sells", "goods": "what is sold"}}, "Strike": "Work stops."}
)
SALE = BaselineEvent(event_type="Sale", trigger="sold", arguments={"seller": ["Acme"]})


class Scripted:
    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        return Reply(self.replies.pop(0))


def run(strategy, model):
    snapshot = Snapshot(ontology=SCHEMA, method=MethodSettings(strategy=strategy), models={}, prompts={})
    return run_baseline(snapshot, model, Window(TEXT, 0, len(TEXT)))


EVENT = '"trigger": "sold", "event_type": "Sale"'
PAIRS = '"arguments": [{"role": "seller", "text": "Acme"}]'
DETECTED = "[{" + EVENT + "}]"


@pytest.mark.parametrize(
    ("strategy", "replies"),
    [
        ("direct", ['{"events": [{' + EVENT + ", " + PAIRS + "}]}"]),
        (
            "direct",
            ['Sure!\n```\n[{"Trigger": "sold", "type": "Sale", "arguments": {"seller": "Acme", "goods": null},}]'],
        ),
        ("direct", ['{"events": [{' + EVENT + ", " + PAIRS + '}, {"trig']),
        ("guideline", ['result = [Sale(mention="sold", seller=["Acme"], goods=[])]']),
        ("guideline", ['```python\nresult = [\n    Sale(mention="sold", seller="Acme"),\n    Sale(mention="so']),
        ("decompose", [DETECTED, "{" + PAIRS + "}"]),
        ("decompose", [DETECTED, '{"seller": ["Acme"], "goods": []}']),
        ("decompose", [DETECTED, '{"arguments": {"seller": "Acme", "goods": "N/A"}}']),
        ("chatie", ['{"answers": ["Sale", "Flood"]}', '["sold"]', '{"answers": ["Acme"]}', '{"answers": []}']),
        ("chatie", ["There is a sale.", '- "sold"', "Acme", "None."]),
    ],
)
def test_each_baseline_reads_tidy_and_messy_replies(strategy, replies):
    model = Scripted(*replies)
    assert run(strategy, model) == [SALE]
    assert not model.replies
    assert all(TEXT in request.user for request in model.requests)


@pytest.mark.parametrize("strategy", ["direct", "guideline", "decompose", "chatie"])
def test_no_events_is_an_answer_and_nonsense_is_not(strategy):
    assert run(strategy, Scripted("[]")) == run(strategy, Scripted("There are no events here.")) == []
    for nonsense in ("", "As a language model I love poems"):
        with pytest.raises(DocumentFailure, match="no list of events"):
            run(strategy, Scripted(nonsense))
