"""Telling a name that an article only cites from one that it may be about. English only."""

import re
from collections.abc import Sequence

from .mentions import Mention

_REACH = 80
_EXPERT = (
    r"(?:researcher|analyst|expert|scientist|investigator|evangelist|strategist|consultant|hunter|architect"
    r"|(?:research|intelligence|threat|labs?) \w+|of (?:\w+ ){0,2}(?:research|intelligence|strategy))s?"
)
_TRADE = r"(?:security|virus|malware|intelligence|research|forensics?|consulting|analytics|law) (?:\w+ )?"
_FIRM = r"(?:firm|company|vendor|provider|outfit|specialists?|giant|shop)"
_WORK = r"(?:report|research|study|analysis|(?:blog )?post|survey|telemetry)"
_EXPERT_BEFORE = re.compile(rf"\b{_EXPERT},? (?:at|from|with|of|for) (?:the )?(?:(?:[\w-]+ ){{0,4}}{_FIRM},? )?$", re.I)
_EXPERT_AFTER = re.compile(
    rf"(?:['’]s? (?:[\w-]+ ){{0,2}}| (?:(?:[A-Z\d]\w*|security|threat|malware|senior|chief) ){{0,2}}){_EXPERT}\b"
)
_TRADE_BEFORE = re.compile(rf"{_TRADE}{_FIRM}s?,? (?:(?:like|such as) )?(?:\w+(?: \w+)?(?:,| and) )?$", re.IGNORECASE)
_CITED_BEFORE = re.compile(
    rf"(?:according to(?: an?)?|(?:{_WORK}|figures|statistics|stats|findings) (?:\w+ )?(?:by|from)"
    r"|(?:found|discovered|detected|spotted|identified|uncovered|dubbed) (?:\w+ ){0,2}by) $",
    re.IGNORECASE,
)
_FINDS_AFTER = re.compile(
    rf"(?:['’]s)? {_WORK}\b|(?: [A-Z]\w+)? (?i:finds|discovers|uncovers|spots|detects|warns of)\b"
    r"|(?: (?:has|have|had|recently|first|also|said it|says it))* "
    r"(?:discovered|found|identified|detected|spotted|uncovered|observed|been tracking|warned of)\b"
)
_OWN_AFTER = re.compile(r"[^.]*\b(?:its|(?:was|has been|had been) (?:hit|hacked|breached|attacked))\b", re.IGNORECASE)


def is_only_cited(mentions: Sequence[Mention], title: str, text: str) -> bool:
    """Whether its experts speak anywhere, or it is brought in as the one who tells or finds.

    A victim too may find its own breach, but then the sentence goes on to speak of what is its own.
    """
    around = [_around(mention, title if mention.in_title else text) for mention in mentions]
    if any(_EXPERT_BEFORE.search(before) or _EXPERT_AFTER.match(after) for before, after in around):
        return True
    first = next((at for at, mention in enumerate(mentions) if not mention.in_title), 0)
    if any(_OWN_AFTER.match(after) for _, after in around[: first + 1]):
        return False
    return any(_TRADE_BEFORE.search(before) for before, _ in around) or any(
        _CITED_BEFORE.search(before) or _FINDS_AFTER.match(after) for before, after in around[: first + 1]
    )


def _around(mention: Mention, text: str) -> tuple[str, str]:
    before, after = text[max(0, mention.start - _REACH) : mention.start], text[mention.end : mention.end + _REACH]
    return re.sub(r"\s+", " ", before), re.sub(r"\s+", " ", after)
