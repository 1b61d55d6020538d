"""When a built-in schema means its student, and what it finds."""

import pytest

import eventwire
from eventwire.evaluation.naming import restrict
from eventwire.profiles.snapshots import make_snapshot
from eventwire.schemas.loading import load_schema
from eventwire.schemas.student import BUILTIN, read_student, schema_changes
from eventwire.settings.all import Settings
from eventwire.settings.snapshot import Chosen


def snapshot(schema="casie", **settings):
    return make_snapshot(Settings(**settings), schema)


@pytest.mark.parametrize(("name", "credit"), [("casie", "Satyapanich"), ("news", "CC BY-SA")])
def test_it_fits_the_schema_gives_credit_and_stays_small(name, credit):
    card = read_student(name).card
    assert not schema_changes(card.ontology, load_schema(name))
    assert credit in card.learned_from and "model-labelled" in card.learned_from and card.encoder.revision
    assert sum(path.stat().st_size for path in (BUILTIN / name).iterdir()) < 10_000_000


def test_it_is_used_only_where_no_model_or_method_is_named():
    casie = load_schema("casie")
    assert snapshot().student.is_builtin and snapshot("news").student.is_builtin
    assert snapshot(restrict(casie, {"Ransom": ["victim"]})).student.is_builtin
    reworded = casie.model_copy(update={"types": (casie.types[0].model_copy(update={"description": "Theft."}),)})
    others = [snapshot("ace05"), snapshot(reworded), snapshot(zero_shot=True), snapshot(strategy="paper")]
    others += [snapshot(model="m"), snapshot(model="m", screen=True)]
    assert [other.student for other in others] == [None] * len(others)


def test_an_earlier_zero_shot_result_stays_unless_the_student_is_asked_for():
    earlier = snapshot(zero_shot=True).model_copy(update={"chosen": Chosen(own_schema=False, own_model=False)})
    assert earlier.honours_choices_of(snapshot()) and earlier.honours_choices_of(snapshot(zero_shot=True))
    assert not earlier.honours_choices_of(snapshot(student="casie"))
    assert not snapshot().honours_choices_of(snapshot(zero_shot=True))


@pytest.mark.local_model
def test_it_reads_an_article():
    text = (
        "Hackers stole 48,000 customer records from Harbrook Freight on Friday. "
        "The firm makes trailers. Attackers could steal more passwords if it does not act."
    )
    theft, *others = eventwire.extract(text, "casie")[0].events
    assert (theft.event_type, theft.trigger.text, theft.modality) == ("Databreach", "stole", "actual")
    assert [theft.arguments[role][0].text for role in ("attacker", "victim")] == ["Hackers", "Harbrook Freight"]
    assert all(event.modality != "actual" for event in others)


@pytest.mark.local_model
@pytest.mark.parametrize("schema", ["casie", "news"])
def test_it_says_whom_the_news_happened_to_in_every_window(schema):
    news = "Harbrook Freight said that hackers breached its systems on Friday and stole 48,000 customer records. "
    article = {"title": "Harbrook Freight hacked", "published": "2026-03-16", "text": f"{news}\n\n" * 12}
    [record] = eventwire.extract([article], schema, window_size=600)
    reports = [event.report for event in record.events if event.modality == "actual"]
    assert len({event.happening.partition(":")[0] for event in record.events}) > 1
    assert {record.text[report.subject.start : report.subject.end] for report in reports} == {"Harbrook Freight"}
    assert all(report.main for report in reports) and len({event.incident_id for event in record.events}) == 1
