"""The article on a web page, told apart from consent walls, paywalls and error pages."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from .dates import read_date
from .markup import html_to_text

Obstacle = Literal["consent wall", "paywall", "error page", "browser check"]

MAX_ELEMENTS = 100_000
"""Pages are cut after this many tags: the extraction's cost grows faster than the page."""

_SHORT = 1500
_CUES: dict[Obstacle, str] = {
    # Only what a page says to its visitor. An article may well speak of cookies, subscriptions or errors.
    "consent wall": r"""
        before you continue | we (and our \d* ?\w* ?partners )?use (\w+ )?cookies | (site|website) uses cookies
        | (accept|reject|allow) (all )?cookies | (accept|reject) all\b | we (value|care about|respect) your privacy
        | your (privacy|cookie) (choices|settings|preferences) | manage (your )?(cookie|privacy|consent)
        | we and our \d* ?partners | your consent | bevor (sie|du) .{0,20}(fortf|weiter) | wir (verwenden|nutzen) cookies
        | alle (akzeptieren|ablehnen) | wir und unsere \d* ?partner | ihre (zustimmung|einwilligung)
        | (akzeptieren|zustimmen) und weiter | avant de continuer | nous utilisons des cookies | tout (accepter|refuser)
        | nos \d* ?partenaires | votre consentement | accepter (les cookies|et continuer) | antes de continuar
        | (usamos|utilizamos) cookies | (aceptar|rechazar) tod[oa] | aceitar (tudo|todos) | prima di continuare
        | (usiamo|utilizziamo) (i )?cookie | (accetta|rifiuta) tutt[oi] | voordat je verdergaat | wij? gebruiken cookies
        | alles accepteren | vi (använder|bruger|bruker) (cookies|kakor) | używamy plików cookie | çerezleri kullan
        | мы используем (файлы )?(cookie|куки) | cookie ?を使用 | 我们使用 ?cookie | 쿠키를 사용""",
    "paywall": r"""
        (subscribe|sign in|log in|register|sign up)( \w+){0,3} to (continue|read|keep reading|unlock|view)
        | already (a subscriber|subscribed|have an account) | (article|content|story) is (\w+ ){0,3}(for|to) (\w+ )?subscribers
        | you('ve| have) (reached|read|used) .{0,40}(limit|free articles) | to continue reading
        | (sie sind )?bereits abonnent | jetzt (abonnieren|weiterlesen) | nur für abonnenten | weiterlesen mit
        | réservée? aux abonnés | déjà abonné | abonnez-vous pour | suscríbete para | exclusivo para (suscriptores|assinantes)
        | ya eres suscriptor | assine para | riservato agli abbonati | abbonati per | sei già abbonato
        | alleen voor abonnees | только для подписчиков | 有料会員 | 会員限定 | 订阅后""",
    "error page": r"""
        ^\W*(error |http |fehler |erreur )?(40[0-4]|410|429|50[0-4])\W*
            ($|error|not found|forbidden|bad |unauthori|gone|too many|internal|service|gateway|page|seite|that)
        | ^\W*(not found|forbidden|access denied|error|something went wrong|too many requests|bad gateway)\W*$
        | ^\W*(internal server error|service (temporarily )?unavailable|(site )?(under|down for) maintenance)\W*$
        | (page|article) (was )?not found | (page|url) (you|requested) .{0,50}(not|n't|no longer)
        | (this|that|the requested) (page|url|article) .{0,30}(not|n't|no longer) (be )?(found|exist|available)
        | we (can't|couldn't|cannot|could not) find (the|that|this) page | you (don't|do not) have permission
        | please try again later | not available in your (country|region)
        | seite (wurde |konnte )?(leider )?nicht gefunden | page (introuvable|non trouvée) | cette page n'existe
        | página (no|não) encontrada | pagina (non trovata|niet gevonden) | nie znaleziono strony | sayfa bulunamadı
        | страница не найдена | ページが見つかりません | 页面(不存在|未找到) | 페이지를 찾을 수 없 | الصفحة غير موجودة""",
    "browser check": r"""
        ^just a moment\W*$ | checking (if the site|your browser) | (verify|verifying|confirm) (that )?you('re| are) (a )?human
        | are you a (robot|human) | (please|need to|must) (enable|turn on) (javascript|js|cookies) | enable javascript
        | javascript is (disabled|required) | unusual traffic from your | you have been blocked | your ad ?blocker
        | aktivieren sie javascript | activer javascript | (activa|habilita) javascript | включите javascript""",
}
_PATTERNS = {
    obstacle: re.sub(r"\s*\n\s*(\| )?| (\|) ", lambda m: "|" if m[1] or m[2] else "", cues.strip())
    for obstacle, cues in _CUES.items()
}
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

    if html.count("<") > MAX_ELEMENTS:
        html = "<".join(html.split("<", MAX_ELEMENTS)[:-1])
    parser = lxml_html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = lxml_html.document_fromstring(html.encode(errors="replace"), parser)
    except etree.LxmlError:
        return None
    title, published = _title(page), _published(page)
    extracted = trafilatura.extract(page, url=url, include_comments=False)
    text = extracted or html_to_text(html)
    obstacle = _obstacle(title or "", text)
    return Article(text, title, published, obstacle) if text else None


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


def _obstacle(title: str, text: str) -> Obstacle | None:
    lines = [line for line in text[:20_000].lower().replace("’", "'").splitlines() if line.strip()]
    headings = re.split(r" [|–—-] ", title.lower().replace("’", "'"))
    size = sum(map(len, lines))
    for obstacle, pattern in _PATTERNS.items():
        cue = re.compile(pattern)
        cued = [line for line in lines if cue.search(_unquoted(line))]
        share = sum(map(len, cued)) / max(size, 1)
        if any((found := cue.search(heading)) and len(found[0]) > len(heading) / 2 for heading in headings):
            if size < _SHORT or cued:
                return obstacle
        elif size < _SHORT:
            # A teaser ends in one line about subscribing; a short article may carry one about cookies.
            if share > 0.5 or (cued and obstacle == "paywall"):
                return obstacle
        elif len(cued) > 2 and share > 0.4:
            return obstacle
    return None


def _unquoted(line: str) -> str:
    return re.sub(r'["“„«][^"“”«»]{0,200}["”“»]', "", line)
