"""The address check and the handling of links, as pure functions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.net.addresses import AllowList, is_public, looks_private
from eventwire.net.client import same_site
from eventwire.net.response import Response
from eventwire.net.urls import page_key, redact, web_link
from eventwire.schemas.errors import ConfigurationError

PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.192 224.0.0.1
255.255.255.255 198.18.0.1 :: ::1 fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1
64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2a00:1450::1", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert is_public(address)


def test_hosts_that_are_private_by_their_spelling():
    hosts = ["localhost", "LOCALHOST.", "wiki", "a.localhost", "db.internal", "2130706433", "0x7f.0x1", "127.1"]
    assert all(map(looks_private, hosts))
    assert not looks_private("news.example.org")


def test_allowing_a_host_allows_no_other():
    allowed = AllowList(["Wiki.Example", "10.0.0.5:8080", "::1", "http://[fd00::2]:81/"])
    assert allowed.permits("wiki.example", 443, "10.9.9.9")
    assert allowed.permits("10.0.0.5", 8080, "10.0.0.5")
    assert allowed.permits("::1", 80, "::1")
    assert allowed.permits("fd00::2", 81, "fd00::2")
    assert not allowed.permits("10.0.0.5", 80, "10.0.0.5")
    assert not allowed.permits("a.wiki.example", 443, "10.9.9.9")


@pytest.mark.parametrize("value", ["", "*", "10.0.0.0/8", "a:b", "a b", "a,b"])
def test_an_allowed_host_must_be_one_host(value):
    with pytest.raises(ConfigurationError, match="--allow-host"):
        AllowList([value])


def test_secrets_follow_only_an_upgrade():
    assert same_site("http://a.example/x", "https://a.example/y")
    for other in ["http://a.example/", "https://b.a.example/", "https://a.example:8443/"]:
        assert not same_site("https://a.example/", other)


def test_redaction():
    assert redact("https://me:p@ss@a.example/f?cat=1&api_key=K&token=T") == (
        "https://a.example/f?cat=1&api_key=***&token=***"
    )
    assert redact("https://a.example/@me?keyword=x&author=y") == "https://a.example/@me?keyword=x&author=y"


def test_tracking_is_dropped_and_other_parameters_stay():
    link = "/s?id=7&utm_source=a&fbclid=b&ref=rss&source=archive#xtor=RSS-1"
    assert web_link(link, "https://u:p@a.example/feed") == "https://a.example/s?id=7&source=archive"
    assert page_key("http://www.a.example/s/?b=1&a=2") == page_key("https://a.example/s?a=2&b=1")
    assert page_key("https://a.example/live#1") != page_key("https://a.example/live#2")
    assert [web_link(link) for link in ("javascript:x", "file:///x", "http://[", "http://a:b/", "")] == [None] * 5


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab:/?#@[]&=%. \n1é"))
def test_any_link_is_a_web_address_or_nothing(text):
    link = web_link(text, "https://a.example/")
    assert link is None or (link.startswith("https://") and page_key(link))


@pytest.mark.parametrize(
    ("headers", "retry_after", "fresh_for"),
    [
        ({"retry-after": "120", "cache-control": "s-maxage=5, max-age=600", "age": "100"}, 120, 500),
        ({"retry-after": "Tue, 03 Mar 2026 09:02:00 GMT", "expires": "Tue, 03 Mar 2026 10:00:00 GMT"}, 120, 3600),
        ({"retry-after": "soon", "expires": "0"}, None, None),
        ({"retry-after": "-5", "cache-control": "no-cache, max-age=60"}, None, None),
    ],
)
def test_waits_that_a_server_asks_for(headers, retry_after, fresh_for):
    response = Response("http://a.example", 200, {"date": "Tue, 03 Mar 2026 09:00:00 GMT", **headers}, b"")
    assert (response.retry_after, response.fresh_for) == (retry_after, fresh_for)
