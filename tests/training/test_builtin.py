"""When `--schema casie` means the built-in student, and what it finds."""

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


def test_it_fits_the_schema_gives_credit_and_stays_small():
    card = read_student("casie").card
    assert not schema_changes(card.ontology, load_schema("casie"))
    assert "Satyapanich" in card.learned_from and card.encoder.revision
    assert sum(path.stat().st_size for path in (BUILTIN / "casie").iterdir()) < 10_000_000


def test_it_is_used_only_where_no_model_or_method_is_named():
    casie = load_schema("casie")
    assert snapshot().student.is_builtin
    assert snapshot(restrict(casie, {"Ransom": ["victim"]})).student.is_builtin
    reworded = casie.model_copy(update={"types": (casie.types[0].model_copy(update={"description": "Theft."}),)})
    others = [snapshot("news"), snapshot(reworded), snapshot(zero_shot=True), snapshot(strategy="paper")]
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
