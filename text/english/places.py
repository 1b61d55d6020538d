"""Countries, states and provinces by their English names, and the adjectives made from them."""

import re
from functools import cache, lru_cache

from ..words import plain
from .naming import NATIONALITIES

_UNLISTED = (
    "africa america asia europe us usa uk eu britain england scotland wales russia korea northkorea turkey palestine"
)
_ADJECTIVE = re.compile(r"(\w{4,}?)(?:ian|ean|an|ese|ish)")


def is_region(key: str) -> bool:
    """For a name in lower case, without spaces."""
    return key in _regions()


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
def _regions() -> frozenset[str]:
    import pycountry  # its tables take 0.1 s

    names = [getattr(country, "common_name", country.name) for country in pycountry.countries]
    names += [part.name for part in pycountry.subdivisions if part.country_code in ("US", "CA", "AU", "IN", "DE")]
    keys = {"".join(re.findall(r"\w+", plain(name.partition(",")[0]))) for name in names}
    return frozenset(keys).union(_UNLISTED.split())
