"""Countries, states and provinces by their English names, and the adjectives made from them."""

import re
from functools import cache, lru_cache
from pathlib import Path
from zoneinfo import available_timezones

from .naming import NATIONALITIES

_ADJECTIVE = re.compile(r"(\w{4,}?)(?:ian|ean|an|ese|ish)")


def is_region(key: str) -> bool:
    """For a name in lower case, without spaces."""
    return key in _regions()


def is_city(key: str) -> bool:
    """For a name in lower case, without spaces. Only those that time zones are named after are known."""
    return key in _cities()


@lru_cache(maxsize=20_000)
def is_demonym(word: str) -> bool:
    """ "Lithuanian" or "Californians", as `plain` gives it."""
    singular = word.removesuffix("s")
    if singular in NATIONALITIES:
        return True
    stem = _ADJECTIVE.fullmatch(singular)
    endings = ("", "a", "e", "ia", "y", "o")
    return stem is not None and not is_region(word) and any(is_region(stem[1] + ending) for ending in endings)


@cache
def _cities() -> frozenset[str]:
    return frozenset(re.sub(r".*/|[_-]", "", zone).lower() for zone in available_timezones() if "/" in zone)


@cache
def _regions() -> frozenset[str]:
    """ISO 3166's countries and the parts of five of them (US, CA, AU, IN and DE), the continents and short forms."""
    return frozenset(Path(__file__).with_name("regions.txt").read_text(encoding="utf-8").split())
