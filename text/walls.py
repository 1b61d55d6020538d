"""Pages that stand where an article should be, told by what they say to their visitor."""

import re
from functools import cache
from typing import Literal

Wall = Literal["consent wall", "paywall", "error page", "browser check"]

_SHORT = 1500

# An article may well speak of cookies, subscriptions or errors, so these are whole phrases.
_PHRASES: dict[Wall, str] = {
    "consent wall": r"""
        before you continue | we (and our \d* ?\w* ?partners )?use (\w+ )?cookies
        | (site|website) uses cookies | (accept|reject|allow) (all )?cookies | (accept|reject) all\b
        | we (value|care about|respect) your privacy | your (privacy|cookie) (choices|settings|preferences)
        | manage (your )?(cookie|privacy|consent) | we and our \d* ?partners | your consent
        | bevor (sie|du) .{0,20}(fortf|weiter) | wir (verwenden|nutzen) cookies | alle (akzeptieren|ablehnen)
        | wir und unsere \d* ?partner | ihre (zustimmung|einwilligung) | (akzeptieren|zustimmen) und weiter
        | avant de continuer | nous utilisons des cookies | tout (accepter|refuser) | nos \d* ?partenaires
        | votre consentement | accepter (les cookies|et continuer) | antes de continuar
        | (usamos|utilizamos) cookies | (aceptar|rechazar) tod[oa] | aceitar (tudo|todos)
        | prima di continuare | (usiamo|utilizziamo) (i )?cookie | (accetta|rifiuta) tutt[oi]
        | voordat je verdergaat | wij? gebruiken cookies | alles accepteren
        | vi (använder|bruger|bruker) (cookies|kakor) | używamy plików cookie | çerezleri kullan
        | мы используем (файлы )?(cookie|куки) | cookie ?を使用 | 我们使用 ?cookie | 쿠키를 사용""",
    "paywall": r"""
        (subscribe|sign in|log in|register|sign up)( \w+){0,3} to (continue|keep reading|unlock|read (on|th\w+))
        | already (a subscriber|subscribed|have an account)
        | (article|content|story) is (\w+ ){0,3}(for|to) (\w+ )?subscribers
        | you('ve| have) (reached|read|used) .{0,40}(limit|free articles) | to continue reading
        | (sie sind )?bereits abonnent | jetzt (abonnieren|weiterlesen) | nur für abonnenten
        | weiterlesen mit | réservée? aux abonnés | déjà abonné | abonnez-vous pour | suscríbete para
        | exclusivo para (suscriptores|assinantes) | ya eres suscriptor | assine para
        | riservato agli abbonati | abbonati per | sei già abbonato | alleen voor abonnees
        | только для подписчиков | 有料会員 | 会員限定 | 订阅后""",
    "error page": r"""
        ^\W*(error |http |fehler |erreur )?(40[0-4]|410|429|50[0-4])\W*
            ($|error|not found|forbidden|bad |unauthori|gone|too many|internal|service|gateway|page|seite|that)
        | ^\W*(not found|forbidden|access denied|error|something went wrong|too many requests|bad gateway)\W*$
        | (this|our|the) (web)?site is .{0,20}(maintenance|unavailable|offline)
        | ^\W*(internal server error|service (temporarily )?unavailable|(site )?(under|down for) maintenance)\W*$
        | (page|article) (was )?not found | (page|url) (you|requested) .{0,50}(not|n't|no longer)
        | (this|that|the requested) (page|url|article) .{0,30}(not|n't|no longer) (be )?(found|exist|available)
        | we (can't|couldn't|cannot|could not) find (the|that|this) page | you (don't|do not) have permission
        | please try again later | not available in your (country|region)
        | seite (wurde |konnte )?(leider )?nicht gefunden | page (introuvable|non trouvée)
        | cette page n'existe | página (no|não) encontrada | pagina (non trovata|niet gevonden)
        | nie znaleziono strony | sayfa bulunamadı | страница не найдена | ページが見つかりません | 页面(不存在|未找到)
        | 페이지를 찾을 수 없 | الصفحة غير موجودة""",
    "browser check": r"""
        ^just a moment\W*$ | checking (if the site|your browser)
        | (verify|verifying|confirm) (that )?you('re| are) (a )?human | are you a (robot|human)
        | (please|need to|must) (enable|turn on) (javascript|js|cookies) | enable javascript
        | javascript is (disabled|required) | unusual traffic from your | you have been blocked
        | your ad ?blocker | aktivieren sie javascript | activer javascript | (activa|habilita) javascript
        | включите javascript""",
}
# In other words, a wall still addresses the visitor about one of these topics.
_TOPICS: dict[Wall, str] = {
    "consent wall": r"""
        cookie | consent | partner | partenaire | parceiros | socios | privacy | privacidad | confidentialité | tracking
        | personali[sz] | einwillig | zustimm | datenschutz | toestemming | samty[ck]k | zgod[ay] | çerez | куки
        | согласи | クッキー | 同意 | 동의""",
    "paywall": r"subscri | abonn | \babo\b | suscri | assina | abbona | prenumer | подпис | 購読 | 订阅 | 구독",
    "browser check": r"javascript | captcha | browser | navigateur | navegador | robot | браузер",
}
_VISITOR = r"""
    \b(your?|we|our|wir|unsere\w*|ihre\w*|dein\w*|nous|nos|vous|votre|vos|nuestr[oa]s?|tus?|usted|nosso\w*|você
    |nostr[oaie]|tu[oae]|tuoi|wij|onze|uw|jouw|vi|vår\w*|vores|din[ae]?|nasz\w+|twoj\w+|мы|ваш\w*|наш\w*)\b
    | お客様 | 当サイト | 您 | 귀하"""
_QUOTATION = re.compile(r'["“„«「][^"“”«»」]{0,400}["”“»」]')


def wall_in(title: str, text: str, *, dated: bool) -> Wall | None:
    """What the page is, if it is not an article. A `dated` page declares when it was published, as walls do not."""
    lines = [line for line in _plain(text[:20_000]).splitlines() if line.strip()]
    headings = re.split(r" [|–—-] ", _plain(title))
    size = sum(map(len, lines))
    for wall, phrases in _PHRASES.items():
        phrase = _pattern(phrases)
        cued = [line for line in lines if phrase.search(line)]
        titled = any((found := phrase.search(part)) and len(found[0]) > len(part) / 2 for part in headings)
        if titled and (size < _SHORT or cued):
            return wall
        if wall == "paywall" and cued and size < _SHORT:  # a teaser, then one line about subscribing
            return wall
        if not dated and wall in _TOPICS:
            topic, visitor = _pattern(_TOPICS[wall]), _pattern(_VISITOR)
            spoken = [line for line in lines if topic.search(line) and visitor.search(line)]
            if len({found[0] for line in spoken for found in topic.finditer(line)}) > 1:
                cued = [line for line in lines if line in cued or line in spoken]
        if sum(map(len, cued)) > size / 2 and (size < _SHORT or len(cued) > 2) and not (dated and len(cued) == 1):
            return wall
    return None


def _plain(text: str) -> str:
    """Lower case, without what people are quoted as saying."""
    return _QUOTATION.sub("", text.lower().replace("’", "'"))


@cache
def _pattern(alternatives: str) -> re.Pattern[str]:
    """Line ends, and spaces around a bar, are only layout."""
    return re.compile(re.sub(r"\s*\n\s*", "", re.sub(r"\s+\| ", "|", alternatives)))
