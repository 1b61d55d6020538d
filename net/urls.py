"""Addresses as text: what may be shown, and when two name the same page. Standard library only."""

import re
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

MAX_LENGTH = 8192

_LOGIN = re.compile(r"^([a-z][a-z0-9+.-]*://)([^/?#]*)@", re.IGNORECASE)
_SECRET = re.compile(
    r"([?&;](?:[\w.-]{0,40}(?:token|secret|password|passwd|signature|credential|api[_-]?key|[_-]key|accesskey|authkey)"
    r"|key|auth|pass|pwd|sig|jwt)=)[^&;#]+",
    re.IGNORECASE,
)
_TRACKING = re.compile(
    r"(?:utm|mtm|pk|hsa|itm|wt|ns|at|oly|vero|_hs|__hs)[_.].*|_hs(?:enc|mi)|mc_[ce]id|mkt_tok|_gl|_ga|"
    r"(?:fb|g|d|ms|y|tt|tw)clid|[gw]braid|gad_source|igshid|srsltid|xtor|cmp|cmpid|ocid|ncid|icid|ito|smid|smtyp|"
    r"ref_src|ref_url|maca|guccounter|sr_share|phpsessid|jsessionid",
    re.IGNORECASE,
)
# These names also select content on some sites, so only values that name a channel are dropped.
_CHANNEL = re.compile(
    r"(?:ref|src|source|from|via|feed|rss|partner|emc)=(?:rss|atom|feed|twitter|newsletter)[\w.-]*", re.IGNORECASE
)
# A path that only forwards. Share buttons, archives and translators name another address too, but are not it.
_FORWARDS = re.compile(
    r"/(?:url|l\.php|redir(?:ect)?|out|away|(?:api)?click|ck|link|go|r)(?:\.\w{3,4})?/?$|\.safelinks\.[\w.]+/$", re.I
)
_DESTINATIONS = ("url", "q", "u", "to", "target", "dest", "destination", "redirect")


def split_login(url: str) -> tuple[str, str | None]:
    """The address without `user:password@`, and that login."""
    match = _LOGIN.match(url)
    if not match:
        return url, None
    login = unquote(match[2])
    return match[1] + url[match.end() :], login if ":" in login else f"{login}:"


def redact(url: str) -> str:
    """The address as it may be logged, printed or exported: no login, and no value of a key or token."""
    return _SECRET.sub(r"\1***", split_login(url)[0])


def masked(url: str) -> str:
    """An address whose path may itself be the secret, as a chat service's webhook is: only its host shows."""
    parts = urlsplit(split_login(url)[0])
    return f"{parts.scheme}://{parts.netloc}" + ("/***" if parts.path.strip("/") or parts.query else parts.path)


def web_link(link: str, base: str | None = None) -> str | None:
    """A link made absolute and rid of any login and tracking parameters; None unless it is http or https."""
    try:
        parts = urlsplit(split_login(urljoin(base or "", link.strip()))[0])
        if not link.strip() or parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    kept = [
        pair
        for pair in parts.query.split("&")
        if not _TRACKING.fullmatch(pair.partition("=")[0]) and not _CHANNEL.fullmatch(pair)
    ]
    fragment = "" if _TRACKING.fullmatch(parts.fragment.partition("=")[0]) else parts.fragment
    path = re.sub(r";jsessionid=[^/]*", "", parts.path, flags=re.IGNORECASE)
    url = parts._replace(path=path, query="&".join(kept), fragment=fragment).geturl()
    return url if len(url) <= MAX_LENGTH else None


def unwrapped(link: str) -> str:
    """The address that an alert service's redirect link names, such as `/url?url=https://...`; else the link itself."""
    for _ in range(3):
        parts = urlsplit(link)
        parameters = dict(parse_qsl(parts.query)) if _FORWARDS.search(parts.netloc + parts.path) else {}
        destination = next(filter(None, (web_link(parameters.get(name, "")) for name in _DESTINATIONS)), None)
        if destination is None:
            break
        link = destination
    return link


def page_key(link: str) -> str:
    """What stays of a `web_link` when the scheme, `www.`, a last slash or the order of parameters changes."""
    parts = urlsplit(link)
    host = (parts.hostname or "").removeprefix("www.")
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    query = "&".join(sorted(parts.query.split("&")))
    # The fragment stays: live blogs and change logs tell their entries apart by it.
    tail = (f"?{query}" if query else "") + (f"#{parts.fragment}" if parts.fragment else "")
    return host + port + unquote(parts.path).rstrip("/") + tail
