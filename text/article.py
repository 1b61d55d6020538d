"""The article on a web page, told apart from consent walls, paywalls and error pages."""

import re
import warnings
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .dates import read_date
from .markup import html_to_text, without_crowded_tags
from .obstacles import Obstacle, obstacle_in

# trafilatura 2.4 imports this for its downloader, which is never used.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

MAX_TAGS = 100_000
"""Pages are cut after this many tags: the extraction's cost grows faster than the page."""

_PUBLISHED = (
    "//meta[@property='article:published_time' or @name='article:published_time']/@content",
    "//*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime",
    "//meta[contains('|pubdate|publishdate|publish-date|date|dc.date|dc.date.issued|dcterms.issued|parsely-pub-date|',"
    " concat('|', translate(@name, 'DCPI', 'dcpi'), '|'))]/@content",
    "//time[@pubdate]/@datetime",
    "//article[count(//article) = 1]//time[count(//article//time) = 1]/@datetime",
)
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{6,60})"')


@dataclass(frozen=True)
class Article:
    """What a page says. With an `obstacle`, the text is the obstacle's or only a teaser, and not the article."""

    text: str
    title: str | None = None
    published: datetime | None = None
    obstacle: Obstacle | None = None


def read_article(html: str, url: str | None = None) -> Article | None:
    """The page's main text, or None if it has no text at all. Nothing is fetched."""
    import trafilatura
    from lxml import etree
    from lxml import html as lxml_html

    if html.count("<") > MAX_TAGS:
        html = "<".join(html.split("<", MAX_TAGS)[:-1])
    parser = lxml_html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        page = lxml_html.document_fromstring(without_crowded_tags(html).encode(errors="replace"), parser)
    except etree.LxmlError:
        return None
    title, published, standfirst = _title(page), _published(page), _standfirst(page)
    try:
        extracted = trafilatura.extract(page, url=url, include_comments=False)
    except RecursionError:  # tags that are never closed
        extracted = None
    text = _with_standfirst(extracted, standfirst, title) if extracted else html_to_text(html)
    if not text:
        return None
    obstacle = obstacle_in(title or "", text, dated=published is not None)
    # A blank line ends a sentence for certain, even after a heading that has no full stop.
    return Article(re.sub(r"\s*\n\s*", "\n\n", text), title, published, obstacle)


def _title(page: Any) -> str | None:
    def texts(path: str) -> list[str]:
        found = (node if isinstance(node, str) else node.text_content() for node in page.xpath(path))
        return [text for raw in found if (text := " ".join(raw.split()))]

    stated = texts("//meta[@property='og:title']/@content") + texts("//title[not(ancestor::svg)]")
    headings = texts("//h1")
    # The heading is the title without the site's name, unless it is the site's name.
    for heading in headings:
        if any(heading in title and len(heading) > len(title) / 2.5 for title in stated):
            return heading
    return next((html_to_text(title) for title in stated + headings), None)


def _published(page: Any) -> datetime | None:
    """Only a date that the page declares. One guessed from its text or address is often another story's."""
    linked = _LINKED_DATE.findall(" ".join(page.xpath("//script[@type='application/ld+json']/text()")))
    first, *others = ([str(value) for value in page.xpath(path)[:1]] for path in _PUBLISHED)
    candidates = [*first, *linked[:1], *(value for values in others for value in values)]
    return next(filter(None, map(read_date, candidates)), None)


def _standfirst(page: Any) -> str | None:
    """The paragraph that the page also gives as its description. It often stands outside the article's body."""
    described = page.xpath("//meta[@name='description' or @property='og:description']/@content")
    openings = tuple(opening for text in described if len(opening := " ".join(text.split())[:60]) == 60)
    paragraphs = (" ".join(node.text_content().split()) for node in page.xpath("(//h1)[1]/following::p[position()<4]"))
    return next((text for text in paragraphs if text.startswith(openings)), None)


def _with_standfirst(text: str, standfirst: str | None, title: str | None) -> str:
    if not standfirst or "".join(standfirst.split())[:40] in "".join(text.split()):
        return text
    first, _, rest = text.partition("\n")
    return f"{first}\n{standfirst}\n{rest}".rstrip() if first == title else f"{standfirst}\n{text}"
