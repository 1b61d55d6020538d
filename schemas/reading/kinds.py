"""What a role denotes, guessed from its name and definition where the schema does not say."""

import re

from ..ontology import RoleKind, RoleType

_HEADS: dict[RoleKind, str] = {
    "time": "time date datetime when deadline timestamp",
    "amount": "price cost fee fine ransom valuation salary revenue damages money payment budget",
    "count": "count quantity headcount units toll",
    "place": "place location where city country town region venue destination",
    "identifier": "id identifier cve isbn isin ticker docket imo doi",
    "party": (
        "who company organization organisation org person firm agency regulator authority manufacturer maker vendor "
        "victim attacker perpetrator suspect defendant plaintiff prosecutor court buyer seller acquirer investor "
        "employer employee recipient supplier operator owner sponsor lender borrower issuer winner team club airline"
    ),
}
_KIND_OF_HEAD = {head: kind for kind, heads in _HEADS.items() for head in heads.split()}
_OPENINGS: dict[RoleKind, re.Pattern[str]] = {
    "time": re.compile(r"when\b|(the )?date\b"),
    "amount": re.compile(r"how much (money|was paid|it cost)|(the )?(sum|amount) of money\b"),
    "count": re.compile(r"how many\b|(the )?number of\b"),
    "place": re.compile(r"where\b"),
    "party": re.compile(r"whom?\b"),
}
_MONEY = re.compile(r"\b(money|paid|pay|price|cost|raised|dollars?|euros?|usd|eur|currency|fined?|funding|worth)\b")
# Reports of one happening name these differently or name different ones, so they cannot tell incidents apart.
_BYSTANDERS = {"regulator", "authority", "agency", "court", "prosecutor", "investor", "attacker", "perpetrator"}
# One party's two recalls, approvals or lawsuits are two incidents.
_OBJECTS = {"product", "drug", "device", "vessel", "ship", "flight", "bill", "law", "defendant", "target", "victim"}


def infer_kind(name: str, role_type: RoleType, description: str) -> RoleKind | None:
    """None when in doubt: a wrong kind would give values a wrong reading."""
    if role_type in ("bool", "choice"):
        return None
    kind = _by_name(_words(name), description.lower()) or _by_description(description.lower())
    return kind if role_type == "text" or kind in ("amount", "count") else None


def identifying(kinds: dict[str, RoleKind | None]) -> set[str]:
    """The roles that tell incidents apart: every identifier, the first party, and the thing or party acted on."""
    parties = [name for name, kind in kinds.items() if kind == "party" and _words(name)[-1] not in _BYSTANDERS]
    objects = {
        name for name in kinds if _words(name)[-1].removesuffix("s") in _OBJECTS and kinds[name] in (None, "party")
    }
    return {name for name, kind in kinds.items() if kind == "identifier"} | set(parties[:1]) | objects


def _words(name: str) -> list[str]:
    return name.strip("_").split("_")


def _by_name(words: list[str], description: str) -> RoleKind | None:
    if words[:2] == ["number", "of"] or words[0] == "num":
        return "count"
    if words[0] == "date":
        return "time"
    head = words[-2] if words[-1] == "name" and len(words) > 1 else words[-1]
    if head in ("amount", "value", "sum"):
        return "amount" if _MONEY.search(f"{' '.join(words)} {description}") else None
    if head == "time" and len(words) > 1 and words[-2] not in ("start", "end", "event"):
        return None  # `jail_time` and `lap_time` are durations
    return _KIND_OF_HEAD.get(head) or _KIND_OF_HEAD.get(re.sub("ies$", "y", head).removesuffix("s"))


def _by_description(description: str) -> RoleKind | None:
    return next((kind for kind, opening in _OPENINGS.items() if opening.match(description)), None)
