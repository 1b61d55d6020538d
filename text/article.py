"""The article on a web page, told apart from consent walls, paywalls and error pages."""

import re
import warnings
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .body import article_lines
from .dates import read_date
from .markup import html_to_text, one_line, plain_to_text, without_crowded_tags
from .rendering import rendered
from .walls import Wall, wall_in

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
    "//meta[@property='og:published_time' or @property='og:article:published_time' or @name='sailthru.date'"
    " or @name='citation_publication_date' or @name='publication_date' or @name='dcterms.created']/@content",
    "//*[@itemprop='datePublished']/@title",
    "//*[@itemprop='datePublished']/text()",
    "//article[count(//article) = 1]//time[count(//article//time) = 1]/@datetime",
)
# The hAtom and h-entry classes of Blogger and WordPress. Lists of other posts have them too.
_MARKED_PUBLISHED = "//*[self::abbr or self::time or self::span][contains(concat(@class, ' '), 'published ')]"
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{6,60})"')


@dataclass(frozen=True)
class PageContent:
    """What a page says. With a `wall`, the text is the wall's or only a teaser, and not the article."""

    text: str
    title: str | None = None
    published: datetime | None = None
    wall: Wall | None = None


def read_article(html: str, url: str | None = None) -> PageContent | None:
    """The page's main text, or None if it has no text at all. Nothing is fetched."""
    from lxml import etree
    from lxml import html as lxml_html

    if html.count("<") > MAX_TAGS:
        html = "<".join(html.split("<", MAX_TAGS)[:-1])
    parser = lxml_html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        page = lxml_html.document_fromstring(without_crowded_tags(html).encode(errors="replace"), parser)
    except etree.LxmlError:
        return None
    (title, headline), published = _title(page), _published(page)
    text = "\n".join(article_lines(page, headline, url)) or html_to_text(html)
    if not text:
        return None
    wall = wall_in(title or "", text, dated=published is not None)
    # A blank line ends a sentence for certain, even after a heading that has no full stop.
    return PageContent(re.sub(r"\s*\n\s*", "\n\n", text), title, published, wall)


def _title(page: Any) -> tuple[str | None, Any]:
    """The article's title, and the element that shows it, if any."""
    declared = page.xpath("//meta[@property='og:title']/@content") + page.xpath("//title[not(ancestor::svg)]/text()")
    stated = [title for text in declared if (title := one_line(plain_to_text(text)))]
    headings = [
        (text, element)
        for element in page.xpath("//h1")[:20] + page.xpath("//h2 | //h3")[:50]
        if (text := one_line("\n".join(line.text for line in rendered(element))))
    ]
    # The heading is the title without the site's name, unless it is the site's name.
    for text, element in headings:
        if any(text in title and len(text) > len(title) / 2.5 for title in stated):
            return text, element
    main_headings = [(text, element) for text, element in headings if element.tag == "h1"]
    shown, headline = next(
        (heading for heading in main_headings if heading[1].xpath("ancestor::article | ancestor::main")),
        main_headings[0] if main_headings else (None, None),
    )
    return stated[0] if stated else shown, headline


def _published(page: Any) -> datetime | None:
    """Only a date that the page declares. One guessed from its text or address is often another story's."""
    linked = _LINKED_DATE.findall(" ".join(page.xpath("//script[@type='application/ld+json']/text()")))
    first, *others = ([str(value) for value in page.xpath(path)[:1]] for path in _PUBLISHED)
    candidates = [*first, *linked[:1], *(value for values in others for value in values)]
    marked = {node.get("datetime") or node.get("title") or node.text for node in page.xpath(_MARKED_PUBLISHED)}
    if len(marked) == 1:
        candidates += marked
    return next(filter(None, map(read_date, candidates)), None)
