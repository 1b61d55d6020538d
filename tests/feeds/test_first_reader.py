"""`first_reader/remembered.jsonl` is what release 0.1.0 remembered of `feed.xml`. Never write it again."""

from pathlib import Path

import pytest

from eventwire.producers.feeds.documents import read_feed
from eventwire.schemas.feed import Seen
from eventwire.store.feeds import feeds

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

FOLDER = Path(__file__).parent / "first_reader"
FEED = (FOLDER / "feed.xml").read_text(encoding="utf-8")


@pytest.fixture
def upgraded(desk):
    desk.add("/feed", FEED)
    with desk.store.transaction() as connection:
        feed = feeds.claim(connection, desk.health()[0]["id"], lease=-1).feed
        lines = (FOLDER / "remembered.jsonl").read_text().splitlines()
        remembered = [Seen.model_validate_json(line).model_copy(update={"edition": feed.edition}) for line in lines]
        feeds.remember(connection, feed.id, remembered)
    return desk


def test_entries_that_are_now_read_better_are_not_revised(upgraded):
    assert "48,000 records and asked $750 for" in read_feed(FEED.encode(), "feed")[0].text
    for _ in range(2):
        upgraded.poll()
        assert "nothing new" in upgraded.said


def test_an_edit_made_during_the_upgrade_is_still_taken(upgraded):
    upgraded.site.pages["/feed"] = FEED.replace("48,000", "52,000")
    upgraded.poll()
    assert [record.title for record in upgraded.records()] == ["Harlow loses records"] and "1 revised" in upgraded.said


def test_a_later_edit_that_only_strikes_words_is_taken(upgraded):
    upgraded.poll()
    upgraded.site.pages["/feed"] = FEED.replace("and a workshop", "&lt;s&gt;and a workshop&lt;/s&gt;")
    upgraded.poll()
    (record,) = upgraded.records()
    assert "two buses at the Kelder depot" in record.text
