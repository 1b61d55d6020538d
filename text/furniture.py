"""What stands in and around an article without being part of it: other stories, and the site's own furniture."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from .rendering import is_hidden

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_BLURB_CHARACTERS = 400
_CONTAINERS = ("article", "aside", "div", "dl", "figure", "li", "ol", "p", "section", "table", "ul")
_OTHER_STORIES = re.compile(
    r"""\b(?: related\w* | recommended | recirc\w* | trending | popular | outbrain | taboola | teasers
    | most\ (?:read|viewed|shared) | more\ (?:stories|news|from|on|articles) | (?:read|see)\ (?:also|next) | also\ read
    | (?:next|prev|previous|other|similar|latest|recent|top)\ (?:stor(?:y|ies)|articles?|posts?|news) | up\ next
    | gallery | slideshow | slider | carousel | ticker )\b""",
    re.X,
)
_POINTS_ELSEWHERE = re.compile(
    r"""\W*(?: (?:read|see)\ (?:also|more|next) | also\ (?:read|see) | more\ on\ this(?:\ \w+)?
    | (?:related|recommended)(?:\ (?:articles?|stor(?:y|ies)|news|posts?|content|coverage|reading|links|for\ you))?
    | more\ (?:stories|news|from\ .{1,40}) | most\ (?:read|popular|viewed) | trending(?:\ \w+)? | up\ next
    | you\ (?:may|might)\ (?:also\ )?(?:like|be\ interested.*) | (?:latest|other|top|popular)\ (?:news|stories|posts)
    | also\ in\ the\ news | (?:photos|pictures)\ of\ the\ (?:day|week)
    | don.t\ miss | editors?.s?\ picks? | .{0,40}\ in\ pictures | mehr\ zum\ thema | lesen\ sie\ auch | meistgelesen
    | auch\ interessant | das\ könnte\ sie\ auch\ interessieren | (?:[àa]\ )?(?:lire|voir)\ aussi | sur\ le\ même\ sujet
    | te\ puede\ interesar | lee\ también | noticias\ relacionadas | más\ información | leia\ (?:também|mais)
    | leggi\ anche | lees\ ook | läs\ också | czytaj\ (?:także|też) | zobacz\ (?:także|też) | читайте\ также
    | 関連記事 | 相关(?:新闻|阅读) | 관련\ ?기사 | اقرأ\ أيضا\w? )\W*""",
    re.I | re.X,
)
_ASIDE = re.compile(r"\b(?:caption|pull ?quote|promo|advert\w*|sponsored|newsletter|author (?:bio|box))\b")
_FURNITURE_TAGS = {"address", "aside", "button", "dialog", "footer", "form", "menu", "nav"}
_FURNITURE_ROLES = {"banner", "complementary", "contentinfo", "dialog", "navigation", "search"}
_FURNITURE = re.compile(
    r"""\b(?: ads? | advert\w* | sponsor\w* | promo\w* | banner | newsletter | subscri\w+ | signup | sign\ up | cta
    | donat\w+ | share | sharing | sharedaddy | social | comments? | disqus | reply | byline | authors? | bio | meta
    | tags | breadcrumbs? | nav\w* | menu | toolbar | pagination | sidebar | footer | credits? | copyright
    | cookies? | consent | modal | popup | paywall | disclaimer | toc | player | video | audio | teaser )\b""",
    re.X,
)


def names_of(element: Any) -> str:
    """The words of an element's class and id: `relatedPosts__item` gives "related posts item"."""
    if element.tag in HEADINGS or (element.tag == "section" and len(element) and element[0].tag in HEADINGS):
        attributes = ["class"]  # the id is made from the heading's words, such as "Social engineering"
    else:
        attributes = ["class", "id", "data-component", "data-testid"]
    names = " ".join(element.get(name, "")[:500] for name in attributes)
    # These say what a post is about or has beside it, not what the element is.
    names = re.sub(r"(?<!\S)(?:tag|category|has|with|no|format)-\S+", "", names)
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names)).lower()


def is_aside(element: Any) -> bool:
    """Never the article's, wherever it stands: a caption (often of an old picture), a repeated quotation, an advert."""
    return element.tag == "figcaption" or bool(element.attrib and _ASIDE.search(names_of(element)))


def is_furniture(element: Any) -> bool:
    if element.find("form") is not None:
        return True
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES or is_hidden(element.attrib):
        return True
    return bool(element.attrib and _FURNITURE.search(names_of(element)))


def is_pointer(line: str) -> bool:
    """Whether a line is, or opens with, a label such as "Read also:"."""
    return bool(_POINTS_ELSEWHERE.fullmatch(re.split("[:：|]", line[:80])[0]))


def other_stories(page: Any, headline: Any, spine: set[Any], url: str | None) -> Iterator[Any]:
    """The elements that tell of other stories. `spine` holds the elements around the headline and the main text."""
    site = _host(url or "")
    waiting = [page]
    while waiting:
        for element in waiting.pop():
            if element not in spine and element.tag in _CONTAINERS and _is_elsewhere(element, headline, site):
                yield element
            elif element not in spine and element.tag in HEADINGS and is_pointer(_text(element)):
                yield from _list_under(element)
            else:
                waiting.append(element)


def _is_elsewhere(element: Any, headline: Any, site: str | None) -> bool:
    if element.attrib and _OTHER_STORIES.search(names_of(element)):
        return True
    if element.tag == "p" or not len(element):
        return False
    first = element[0]
    if first.tag in (*HEADINGS, "header") and not (element.text or "").strip() and is_pointer(_text(first)):
        return True
    # Sites that scroll without end put the next story, with a headline like this one's, right below it.
    if element.tag == "article" and headline is not None:
        look = (headline.tag, headline.get("class"))
        if any((heading.tag, heading.get("class")) == look for heading in element.iter(headline.tag)):
            return True
    return _is_card(element, site)


def _is_card(element: Any, site: str | None) -> bool:
    """A headline that links to another of the site's pages, with a blurb at most."""
    if len(element) > 6 or len(links := element.xpath("a | */a | */*/a")) not in (1, 2, 3):
        return False
    text = _text(element)
    return len(text) <= _BLURB_CHARACTERS and any(
        _is_headline(link, element, text)
        and "#" not in (address := link.get("href", "#"))
        and (_host(address) in (None, site) or element.tag == "article")
        for link in links
    )


def _is_headline(link: Any, card: Any, card_text: str) -> bool:
    heading = next(link.iterancestors(*HEADINGS[1:]), next(link.iter(*HEADINGS[1:]), None))
    if heading is not None:
        return len(_text(link)) >= len(_text(heading)) > 20
    # Without a heading, it is a link of several words that opens the card and stands alone, above a blurb.
    words = _text(link)
    alone = not (link.tail or "").strip() and card.tag in ("div", "li", "article") and card.find(".//li") is None
    return alone and len(words.split()) >= 5 and card_text.startswith(words) and len(card_text) > len(words) + 40


def _list_under(heading: Any) -> Iterator[Any]:
    yield heading
    following = heading.getnext()
    if following is not None and following.tag in ("ul", "ol") and following.find(".//a") is not None:
        yield following


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


def _host(address: str) -> str | None:
    try:
        return (urlsplit(address).hostname or "").removeprefix("www.") or None
    except ValueError:
        return None
