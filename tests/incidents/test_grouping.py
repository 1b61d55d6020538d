import pytest

from support.stories import reports_of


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
        ("a hospital", "Eastmoor General", "the hospital"),
        ("Acme", "US customers", "Thousands of users"),
        ("Société Lumen", "Societe Lumen SA"),
        ("星河科技有限公司", "星河科技", "该公司"),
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
        ("a hospital in Ohio", "a school in Ohio"),
        ("a hospital in Ohio", "a hospital in Texas"),
        ("Acme", "a hospital"),
        ("acme.example", "globex.example"),
        ("星河科技", "银山科技"),
        ("Ромашка", "Василёк"),
    ],
)
def test_different_victims_stay_apart_in_identical_sentences(victims):
    assert groups(breaches(*victims)) == [0, 1]


def test_a_vague_or_shared_mention_is_no_bridge():
    assert groups(breaches("Acme Bank", "Acme", "the firm", "Acme Health")) == [0, 0, 0, 1]
    both = "{victim Acme} and {victim Globex} were [Databreach breached]. |"
    _, acme, globex = groups(both + breaches("Acme", "Globex"))
    assert acme != globex


def test_a_mention_returns_to_the_victim_that_it_names():
    assert groups(breaches("Acme", "Globex", "the firm", "Acme")) == [0, 1, 1, 0]


def test_two_breaches_of_one_victim_are_told_apart_by_time_or_by_the_words():
    first = "{victim Acme} was [Databreach breached] on {time Friday}. |"
    assert groups(first + "{victim Acme} was [Databreach breached] in {time 2019}.") == [0, 1]
    assert groups(first + "It had suffered a separate [Databreach breach].") == [0, 1]
    assert groups(first + "The [Databreach breach] began in {time March}.") == [0, 0]


def test_a_denial_or_a_warning_never_joins_what_happened():
    marked = breaches("Acme") + "|{victim Acme} was not [Databreach robbed]. |{victim Acme} could be [Databreach hit]."
    assert groups(marked) == [0, 1, 2]


def test_one_flaw_may_touch_many_products_but_has_one_code():
    flaw = "They [DiscoverVulnerability found] {{cve {}}} in {{vulnerable_system {}}}. "
    told = [("CVE-2026-1111", "Acme Hub"), ("CVE-2026-1111", "Globex Cam"), ("CVE-2026-11112", "Acme Hub")]
    assert groups("|".join(flaw.format(*each) for each in told)) == [0, 0, 1]
