"""The ranker that serves every schema, on invented texts whose reader gave only mentions."""

import pytest

from eventwire.schemas.ontology import Schema
from support.stories import CASIE, NEWS, reports_of


def groups(marked):
    reports = reports_of(marked, edit=lambda _, events: events[::-1])
    reports.sort(key=lambda report: report.events[0].trigger.start)
    return [
        index
        for _, index in sorted(
            (event.trigger.start, index) for index, report in enumerate(reports) for event in report.events
        )
    ]


def breaches(*victims):
    return "|".join(f"Hackers [Databreach breached] {{victim {victim}}}. " for victim in victims)


@pytest.mark.parametrize(
    "victims",
    [
        ("Acme Corp.", "retailer Acme", "the company", "Acme's customers", "customers of Acme", "ACME"),
        ("Eastmoor Water Board", "EWB", "Eastmoor Water"),
        ("Société Lumen", "Societe Lumen SA"),
        ("星河科技有限公司", "星河科技"),
    ],
)
def test_other_words_for_one_victim_merge(victims):
    assert set(groups(breaches(*victims))) == {0}


@pytest.mark.parametrize(
    "victims",
    [
        ("Acme", "Globex"),
        ("Acme Bank", "Acme Health"),
        ("University of Eastmoor", "University of Westmoor"),
        ("Company A", "Company B"),
        ("Company 1", "Company 2"),
        ("Firm17", "Firm18"),
        ("Store 17", "Store 18"),
        ("Acme customers", "Globex customers"),
        ("acme.example", "globex.example"),
        ("星河科技", "银山科技"),
        ("Ромашка", "Василёк"),
    ],
)
def test_different_victims_stay_apart_in_identical_sentences(victims):
    assert groups(breaches(*victims)) == [0, 1]


def test_a_mention_returns_to_the_victim_that_it_names():
    assert groups(breaches("Acme", "Globex", "the firm", "Acme")) == [0, 1, 1, 0]


def test_a_denial_or_a_warning_about_the_subject_is_a_remark_on_its_happening():
    marked = breaches("Acme") + "|{victim Acme} was not [Databreach robbed]. |{victim Acme} could be [Databreach hit]."
    assert groups(marked) == [0, 0, 0]


def test_each_victim_of_a_round_up_is_news():
    names = ["Acme", "Globex", "Umbra", "Initech"]
    incidents = [report.summary.incident for report in reports_of(breaches(*names))]
    assert [incident.subject for incident in incidents if incident.is_news] == names


@pytest.mark.parametrize(
    ("marked", "subject"),
    [
        ("The retailer Norvane said that {victim it} was [Databreach breached].", "Norvane"),
        ("Thieves [Databreach stole] data on Norvane's {victim customers}.", "Norvane"),
        ("{victim adidas} said that it was [Databreach breached].", "adidas"),
        ("Even {victim Norvane} was [Databreach breached]. It says Norvane is safe now.", "Norvane"),
        ("{attacker APT97} [Databreach stole] files.", None),
        ("Thieves [Databreach robbed] {victim the company}.", None),
    ],
)
def test_the_subject_is_a_party_and_a_blank_is_better_than_a_guess(marked, subject):
    assert [report.summary.incident.subject for report in reports_of(marked)] == [subject]


def test_the_date_is_that_of_the_happening_and_background_keeps_its_own():
    marked = (
        "An {hazard earthquake} [Disaster hit] {place Eastmoor} on {time Friday}, killing {killed 9}. |"
        "In {time 2014}, a {hazard flood} [Disaster killed] {killed 156} in {place Westmoor}."
    )
    incidents = [report.summary.incident for report in reports_of(marked, NEWS)]
    told = [(row.subject, row.background, row.occurred, row.facts["killed"][0].value) for row in incidents]
    assert told == [("Eastmoor", False, "2026-03-13", 9), ("Westmoor", True, "2014", 156)]


def test_an_equal_copy_of_the_schema_gives_the_same_reports():
    copy = Schema.model_validate_json(CASIE.model_dump_json())
    assert [len(reports_of(breaches("Acme Bank", "Acme Health"), schema)) for schema in (CASIE, copy)] == [2, 2]
