"""What each site's robots.txt allows, remembered for a while."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field

from protego import Protego

from ..text.decoding import decode
from .errors import Refused
from .response import Response

AGENT = "Eventwire"
MAX_BYTES = 512 * 1024
SITES = 1000
KEEP_SECONDS = 3600.0


@dataclass
class _Site:
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: Protego | None = None
    expires: float = 0.0


class Robots:
    def __init__(self, get: Callable[[str], Response]) -> None:
        self._get = get
        self._lock = threading.Lock()
        self._sites: OrderedDict[str, _Site] = OrderedDict()

    def check(self, origin: str, url: str) -> None:
        """Raise a `FetchError` unless the site lets Eventwire read `url`."""
        with self._lock:
            site = self._sites.setdefault(origin, _Site())
            self._sites.move_to_end(origin)
            if len(self._sites) > SITES:
                self._sites.popitem(last=False)
        with site.lock:
            rules = site.rules if site.expires > time.monotonic() else None
            if rules is None:
                rules = site.rules = self._read(origin)
                site.expires = time.monotonic() + KEEP_SECONDS
        if not rules.can_fetch(url, AGENT):
            raise Refused(url, "the site's robots.txt forbids reading this page")

    def _read(self, origin: str) -> Protego:
        response = self._get(f"{origin}/robots.txt")
        # RFC 9309: a missing file allows everything, and a failing server allows nothing.
        if response.status >= 500:
            response.raise_for_status()
        return Protego.parse(decode(response.body) if response.status == 200 else "")
