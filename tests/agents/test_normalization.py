from datetime import datetime

import pytest

from support.stories import MONDAY, story


def values(marked, published=MONDAY):
    _, [event] = story(marked, published=published)
    return [(each.value, each.currency) for arguments in event.arguments.values() for each in arguments]


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("Acme was [Databreach breached] on {time Friday}.", "2026-03-13"),
        ("Acme will [PatchVulnerability patch] it on {time Friday}.", "2026-03-20"),
        ("On {time Friday}, Acme will [PatchVulnerability patch] it.", "2026-03-20"),
        ("Acme said on {time Friday} that it will [PatchVulnerability patch] it.", "2026-03-13"),
        ("Acme will refund users who were [Databreach hacked] in {time June}.", "2025-06"),
        ("Acme will investigate the [Databreach breach] that began on {time Friday}.", "2026-03-13"),
        ("Acme was [Databreach breached] in {time February} last year.", "2025-02"),
        ("Acme was [Databreach breached] on {time March 3}, 2019.", "2019-03-03"),
        ("Acme was [Databreach breached] last {time Monday}.", "2026-03-09"),
        ("Acme was [Databreach breached] before {time Friday}.", None),
        ("Acme was [Databreach breached] {time recently}.", None),
        ("Acme was [Databreach breached] on Black {time Friday}.", None),
        ("Acme was [Databreach breached] on {time Friday}, 2030 GMT.", "2026-03-13"),
        ("Acme was [Databreach breached] at about {time 1800} GMT.", None),
    ],
)
def test_a_time_is_read_in_its_sentence(marked, value):
    assert values(marked) == [(value, None)]


def test_today_is_the_publishers_day():
    late = datetime.fromisoformat("2026-03-16T23:30:00-08:00")
    assert values("Acme was [Databreach breached] {time today}.", late) == [("2026-03-16", None)]


def test_nothing_is_resolved_against_the_clock():
    assert values("Acme was [Databreach breached] {time yesterday}.", None) == [(None, None)]


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("They [Ransom demanded] {price $4.5m}.", (4_500_000, "USD")),
        ("They [Ransom demanded] €{price 4.5} million.", (4_500_000, "EUR")),
        ("They [Ransom demanded] CAD {price $250,000}.", (250_000, "CAD")),
        ("They [Ransom demanded] {price $300 worth of bitcoin}.", (300, "USD")),
        ("Ha [Ransom nemi] {price $5 apem}.", (None, None)),
        ("They [Ransom demanded] {price $5} to $10 million.", (None, None)),
        ("They [Databreach stole] {number_of_data 200zillion records}.", (None, None)),
        ("They [Databreach stole] {number_of_data five hundred records}.", (500, None)),
        ("They [Databreach stole] {number_of_data thousands} of records.", (None, None)),
        ("They [Databreach stole] {number_of_data 40 GB}.", (None, None)),
        ("They [Databreach robbed] {number_of_victim 40%} of users.", (None, None)),
        ("They [Databreach robbed] {victim Studio 54}.", (None, None)),
    ],
)
def test_amounts_and_counts_get_numbers(marked, value):
    assert values(marked) == [value]
