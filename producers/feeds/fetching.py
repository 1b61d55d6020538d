"""Getting a feed, and the pages of its teasers."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import quote, urldefrag, urljoin, urlsplit

from ...net.client import Client, basic_login, same_site
from ...net.errors import BadStatus, FetchError, Unreachable
from ...net.response import Response
from ...net.urls import unwrapped, web_link
from ...schemas.errors import InputError
from ...schemas.feed import Entry, Feed
from ...text.article import PageContent, read_article
from ...text.decoding import decode
from ...text.similarity import ComparableText
from .discovery import USUAL_PATHS, feeds_in_page, forwards_to
from .entries import believed
from .parsing import NotAFeed, ParsedFeed, parse_feed

PAGE_FAILURES = 3
"""After this many in a row, a poll asks a site that is down or throttling for no more pages."""
FORWARDS = 3
"""Pages in a row that may forward to another, each within the client's own limits."""

_NOTICE_CHARACTERS = 300
_FEED_SUFFIXES = (".xml", ".rss", ".atom", ".rdf", ".json")
_ACCEPT = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"


@dataclass(frozen=True)
class Fetched:
    response: Response
    url: str
    """Where to poll from now on."""
    parsed: ParsedFeed | None
    """None if the feed has not changed."""


def fetch_feed(client: Client, feed: Feed, seconds: float | None = None) -> Fetched:
    """Until a first success, an address that gives a web page is taken for a site whose feed is to be found.

    `seconds` limits the wait for the feed's own address.
    """
    validators = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
    conditions = {name: value for name, value in validators.items() if value}
    response = _get(client, feed, feed.url, conditions, seconds)
    if response.status == 304 and conditions:
        return Fetched(response, feed.url, None)
    try:
        return _parsed(feed, feed.url, response)
    except NotAFeed as refusal:
        # An error page in a feed's place may well announce the site's other feeds.
        if feed.last_success is not None or urlsplit(feed.url).path.endswith(_FEED_SUFFIXES):
            raise
        page = decode(response.body, response.charset)
        at_home = not urlsplit(feed.url).path.strip("/")
        usual = [urljoin(response.url, path) for path in USUAL_PATHS] if at_home else []
        for url in feeds_in_page(page, _base(response))[:5] or usual:
            with suppress(InputError):
                return _parsed(feed, url, _get(client, feed, url, {}))
        raise NotAFeed(feed.source, f"{refusal.cause}, and it leads to no feed; check the address") from None


def _get(client: Client, feed: Feed, url: str, conditions: dict[str, str], seconds: float | None = None) -> Response:
    if feed.secrets.parameters and same_site(feed.source, url):
        pairs = (
            f"{quote(name)}={quote(_value(feed, variable), safe='')}"
            for name, variable in feed.secrets.parameters.items()
        )
        url = urldefrag(url).url + ("&" if "?" in url else "?") + "&".join(pairs)
    headers = {"Accept": _ACCEPT, **conditions}
    return client.get(url, headers=headers, secrets=_secret_headers(feed, url), seconds=seconds)


def _parsed(feed: Feed, url: str, response: Response) -> Fetched:
    response.raise_for_status()
    parsed = parse_feed(response.body, feed.source, base=_base(response), charset=response.charset)
    # A redirect may repeat a secret parameter, which must not be stored.
    moved = None if feed.secrets.parameters else response.moved_to
    return Fetched(response, moved or url, parsed)


def _base(response: Response) -> str:
    """Without the query, so that a token in it cannot pass into an entry's link."""
    return response.url.partition("?")[0]


def _secret_headers(feed: Feed, url: str) -> dict[str, str]:
    """Only for the site that the user named, wherever the feed has moved or links to."""
    if not (feed.secrets.headers and same_site(feed.source, url)):
        return {}
    values = {name: _value(feed, variable) for name, variable in feed.secrets.headers.items()}
    return {
        name: basic_login(value) if name.lower() == "authorization" and re.match(r"[^\s:]+:", value) else value
        for name, value in values.items()
    }


def _value(feed: Feed, variable: str) -> str:
    if not os.environ.get(variable):
        raise InputError(feed.source, f"the environment variable {variable} is not set in the process that polls")
    return os.environ[variable]


@dataclass(frozen=True)
class Completed:
    entry: Entry
    note: str | None = None
    """Why the entry has only its summary, if so."""
    may_pass: bool = False
    """Whether that reason is an outage, so that a later try may succeed."""


class Pages:
    """The article pages of one poll."""

    def __init__(self, client: Client, feed: Feed) -> None:
        self._client = client
        self._feed = feed
        self._failures: dict[str, int] = {}

    def complete(self, entry: Entry, link: str) -> Completed:
        """The entry with its page's text, or as it is with a note that says why."""
        try:
            article, address = self._article(link)
            _check(entry, article, link)
        except InputError as error:
            is_busy = isinstance(error, BadStatus) and (error.status >= 500 or error.status in (408, 429))
            note = f"Only the feed's summary; the article was not read: {error.cause}."
            return Completed(entry, note, may_pass=is_busy or isinstance(error, Unreachable))
        if len(article.text) <= len(entry.text) and entry.text.rstrip(" .…[]") not in article.text:
            return Completed(entry, "Only the feed's summary; the article's page says no more.")
        title, published = entry.title or article.title, entry.published or believed(article.published)
        return Completed(replace(entry, text=article.text, title=title, published=published, link=address))

    def _article(self, link: str) -> tuple[PageContent, str]:
        """The article and its own address, through pages that only forward. Each step passes the client's guards."""
        for _ in range(FORWARDS + 1):
            response = self._get(link)
            if not re.search(r"^$|html|^text/plain$", response.media_type):
                raise InputError(link, "the link leads to a file, not a web page")
            page = decode(response.body, response.charset)
            article = read_article(page, response.url)
            is_notice = article is None or (len(article.text) < _NOTICE_CHARACTERS and not article.wall)
            if is_notice and (onward := forwards_to(page, response.url)):
                link = unwrapped(onward)
                continue
            if urlsplit(response.url)[2:4] in (("", ""), ("/", "")):
                raise InputError(link, "the link leads to a home page")
            if article is None:
                raise InputError(link, "the page has no text")
            return article, link if same_site(link, response.url) else web_link(response.url) or link
        raise InputError(link, f"the link is forwarded more than {FORWARDS} times")

    def _get(self, link: str) -> Response:
        host = urlsplit(link).netloc
        if self._failures.get(host, 0) >= PAGE_FAILURES:
            raise Unreachable(link, "its site is not answering")
        try:
            response = self._client.get_page(link, secrets=_secret_headers(self._feed, link))
        except FetchError as error:
            down = isinstance(error, Unreachable) or (isinstance(error, BadStatus) and error.status == 429)
            self._failures[host] = self._failures.get(host, 0) + 1 if down else 0
            raise
        self._failures[host] = 0
        return response


def _check(entry: Entry, article: PageContent, link: str) -> None:
    if article.wall:
        raise InputError(link, f"the link leads to {'an' if article.wall[0] == 'e' else 'a'} {article.wall}")
    # A wall in a language that `read_article` does not know is short and shares no word with the story.
    promised = {
        word
        for word in ComparableText(f"{entry.title or ''} {entry.text}").words
        if len(word) > 4 or not word.isascii()
    }
    found = ComparableText(f"{article.title or ''} {article.text}").vocabulary
    if len(promised) >= 6 and len(article.text) < 1500 and len(promised & found) < len(promised) / 6:
        raise InputError(link, "the page is about something else")
