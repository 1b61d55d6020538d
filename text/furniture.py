"""What stands in and around an article without being part of it: other stories, and the site's own furniture."""

import re
from collections.abc import Sequence
from typing import Any

from .rendering import RenderedLine

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

_BLURB_CHARACTERS = 400
_TAGS = {"address", "aside", "button", "dialog", "figcaption", "footer", "form", "menu", "nav"}
_ROLES = {"banner", "complementary", "contentinfo", "dialog", "navigation", "search"}
_NAMES = re.compile(
    r"""\b(?: related\w* | recommended | recirc\w* | trending | popular | outbrain | taboola | teasers
    | most\ (?:read|viewed|shared) | more\ (?:stories|news|from|on|articles) | (?:read|see)\ (?:also|next) | also\ read
    | (?:next|prev|previous|other|similar|latest|recent|top)\ (?:stor(?:y|ies)|articles?|posts?|news) | up\ next
    | gallery | slideshow | slider | carousel | ticker | caption | pull\ ?quote
    | ads? | advert\w* | sponsor\w* | promo\w* | banner | newsletter | subscri\w+ | signup | sign\ up | cta
    | donat\w+ | share | sharing | sharedaddy | social | comments? | disqus | reply | byline | authors? | bio
    | meta | tags | breadcrumbs? | nav\w* | menu | toolbar | pagination | sidebar | footer | credits? | copyright
    | cookies? | consent | modal | popup | disclaimer | toc | player | video | audio )\b""",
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


def furniture_of(page: Any, headline: Any, body: Any, main_text: Sequence[RenderedLine]) -> set[Any]:
    """The elements that are not the article's. Those around the headline and the body always are."""
    spine = {element for end in (headline, body) if end is not None for element in (end, *end.iterancestors())}
    furniture: set[Any] = set()
    for element in page.iter():
        if element not in spine and (element.getparent() in furniture or _is_marked(element) or _is_teaser(element)):
            furniture.add(element)
    condemned = sum(len(line.text) for line in main_text if line.block in furniture)
    if 2 * condemned > sum(len(line.text) for line in main_text):  # then the signs mean something else on this site
        furniture -= {line.block for line in main_text}
    # Sites that scroll without end put the next story, with a headline like this one's, right below it.
    for story in page.iter("article") if headline is not None else ():
        if story not in spine and any(
            other.get("class") == headline.get("class") for other in story.iter(headline.tag)
        ):
            furniture.update(story.iter())
    return furniture


def is_pointer(line: str) -> bool:
    """Whether a line is, or opens with, a label such as "Read also:"."""
    return len(line) < 250 and bool(_POINTS_ELSEWHERE.fullmatch(re.split("[:：|]", line[:80])[0]))


def _is_marked(element: Any) -> bool:
    """Whether its tag, role or name says that it is the site's. A row's name tells of its data."""
    if element.tag in _TAGS or element.get("role") in _ROLES:
        return True
    if element.tag == "tr" or not element.attrib:
        return False
    names = _names_of(element)
    quotes_a_post = element.find("blockquote") is not None and "pull" not in names
    return bool(_NAMES.search(names)) and not quotes_a_post


def _is_teaser(element: Any) -> bool:
    """Whether it tells of other stories: under a label such as "Related", or as a card."""
    if not len(element):
        return False
    before, first = element.getprevious(), element[0]
    if before is not None and before.tag in HEADINGS and element.find(".//a") is not None and is_pointer(_text(before)):
        return True
    return (first.tag in (*HEADINGS, "header") and is_pointer(_text(first))) or _is_card(element)


def _names_of(element: Any) -> str:
    """The words of an element's class and id: `relatedPosts__item` gives "related posts item"."""
    # A heading's id is made from its words, such as "Social engineering".
    is_section = element.tag in HEADINGS or (element.tag == "section" and len(element) and element[0].tag in HEADINGS)
    attributes = ["class"] if is_section else ["class", "id", "data-component", "data-testid"]
    names = " ".join(element.get(name, "")[:500] for name in attributes)
    # These say what a post is about or has beside it, not what the element is.
    names = re.sub(r"(?<!\S)(?:tag|category|has|with|no|format)-\S+", "", names)
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", names)).lower()


def _is_card(element: Any) -> bool:
    """A link of several words that stands alone above a blurb."""
    if element.tag not in ("div", "li", "article") or len(element) > 6:
        return False
    links = element.xpath("(a | */a | */*/a)[normalize-space()][not(contains(@href, '#'))]")
    if len(links) not in (1, 2, 3) or (links[0].tail or "").strip() or element.find(".//li") is not None:
        return False
    title, text = _text(links[0]), _text(element)
    return len(title.split()) >= 5 and text.startswith(title) and len(title) + 40 < len(text) <= _BLURB_CHARACTERS


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())
