"""`older_reader/remembered.jsonl` is what release 0.1.0 remembered of `feed.xml`. Never write it again."""

from pathlib import Path

import pytest

from eventwire.producers.feeds.documents import read_feed
from eventwire.schemas.feed import Seen
from eventwire.store.feeds import feeds

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

FOLDER = Path(__file__).parent / "older_reader"
FEED = (FOLDER / "feed.xml").read_text(encoding="utf-8")


@pytest.fixture
def upgraded(desk):
    desk.add("/feed", FEED)
    with desk.store.transaction() as connection:
        feed = feeds.claim(connection, desk.health()[0]["id"], lease=-1).feed
        lines = (FOLDER / "remembered.jsonl").read_text().replace("recipe_id", "edition").splitlines()
        remembered = [Seen.model_validate_json(line).model_copy(update={"edition": feed.edition}) for line in lines]
        feeds.remember(connection, feed.id, remembered)
    return desk


def test_entries_that_are_now_read_better_are_not_revised(upgraded):
    assert "48,000 records and asked $750 for" in read_feed(FEED.encode(), "feed")[0].text
    for _ in range(2):
        upgraded.poll()
        assert "nothing new" in upgraded.said


def test_a_new_entry_at_the_first_poll_is_taken(upgraded):
    new = "<entry><title>Alert: Eastmere port shut</title><summary>The port shut on Friday, Eastmere said.</summary>"
    upgraded.site.pages["/feed"] = FEED.replace("</feed>", f"{new}<link href='https://a.example/2'/></entry></feed>")
    upgraded.poll()
    assert [record.title for record in upgraded.records()] == ["Alert: Eastmere port shut"]


def test_an_edit_during_the_upgrade_is_taken_if_the_feed_dates_it(desk):
    feed = FEED.replace("<id>struck</id>", "<id>struck</id><updated>2026-03-16T09:00:00Z</updated>")
    desk.add("/feed", feed)
    desk.poll()
    with desk.store.transaction() as connection:
        feed_id = desk.health()[0]["id"]
        older = [seen.model_copy(update={"reader": 1}) for seen in feeds.recall_all(connection, feed_id)]
        feeds.remember(connection, feed_id, older)
    desk.site.pages["/feed"] = feed.replace("48,000", "52,000").replace("T09:00", "T11:00")
    desk.poll()
    assert "1 revised" in desk.said


def test_a_later_edit_that_only_strikes_words_is_taken(upgraded):
    upgraded.poll()
    upgraded.site.pages["/feed"] = FEED.replace("and a workshop", "&lt;s&gt;and a workshop&lt;/s&gt;")
    upgraded.poll()
    (record,) = upgraded.records()
    assert "two buses at the Kelder depot" in record.text
