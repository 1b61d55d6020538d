"""A teaser's page behind forwarding pages and outages."""

import pytest

from support.site import Page, Site, breach, item, rss

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

ARTICLE = f"<html><title>Norvane is hacked</title><article><p>{breach()}</p></article></html>"
FEED = Page(rss(item(breach()[:70] + "…", "Norvane is hacked", 3, "/link")), headers={"ETag": '"1"'})


def polled(desk, pages):
    desk.add("/feed", FEED)
    desk.site.pages |= pages
    desk.poll(full_text=True)
    return desk.records()[0]


@pytest.mark.parametrize(
    "forwarding",
    [
        """<script>go()</script><noscript><META http-equiv="refresh" content="0;URL='/story'"></noscript>""",
        '<p>One moment.</p><script>window.location.replace("\\/story?utm_source=x");</script>',
    ],
)
def test_a_page_that_only_forwards_leads_to_the_article(desk, forwarding):
    record = polled(desk, {"/link": forwarding, "/story": ARTICLE})
    assert (record.url, record.note) == (f"{desk.site.url}/story", None) and breach() in record.text


def test_a_page_cannot_forward_past_the_guard(desk):
    with Site() as private:
        record = polled(desk, {"/link": f'<meta http-equiv=refresh content="0; url={private.url}/story">'})
        assert private.visits == [] and "--allow-host" in record.note


def test_pages_that_forward_in_a_circle(desk):
    pages = {
        here: f'<meta http-equiv=refresh content="0;{there}">' for here, there in [("/link", "/b"), ("/b", "/link")]
    }
    assert "forwarded more than 3 times" in polled(desk, pages).note


@pytest.mark.parametrize("path", ["/robots.txt", "/link"])
def test_a_page_is_tried_again_after_an_outage(desk, path):
    assert "503" in polled(desk, {"/link": ARTICLE, path: Page(status=503)}).note
    desk.site.pages |= {"/robots.txt": "", "/link": ARTICLE}
    desk.poll(full_text=True)
    (record,) = desk.records()
    assert record.note is None and breach() in record.text
    desk.poll(full_text=True)
    assert "not modified" in desk.said


@pytest.mark.parametrize(("status", "visits"), [(503, 2), (404, 1)])
def test_a_page_that_keeps_failing_is_not_asked_for_at_each_poll(desk, status, visits):
    polled(desk, {"/link": Page(status=status)})
    for _ in range(3):
        desk.poll(full_text=True)
    assert desk.site.paths().count("/link") == visits and desk.records()[0].revision == 1
