"""Telling a name that an article only cites from one that it may be about. English only."""

import re
from collections.abc import Sequence

from .mentions import Mention

CITED = 0.2
"""A name is a source if more than this share of its mentions mark it so, less those that mark it as a party."""

_REACH = 80
_EXPERT = (
    r"(?:research|analy[sz]|expert|scientist|evangelist|strateg|consultant|hunter|architect|intelligence|threat|labs?\b"
    r"|security (?:team|engineer|advis|response))"
)
_TRADE = (
    r"(?:security|virus|malware|intelligence|research|forensics?|consulting|analytics|law) (?:\w+ )?"
    r"(?:firm|compan|vendor|provider|outfit|specialist|giant|shop|biz|start|consultan)"
)
_WORK = r"(?:report|research|study|analysis|blog|post|survey|telemetry|findings|figures|statistics|stats)s?\b"
_FINDS = r"(?:found|finds|discover|uncover|spot|detect|identif|observ|track|dubbed|warn\w* of|predict|estimat|cite)"
_NAME = r"(?-i:[A-Z\d])[\w-]*"
_SOURCE_BEFORE = re.compile(
    rf"(?:\b(?:{_EXPERT}|forensic)[\w ]{{0,25}},? (?:at|from|with|of|for)|{_TRADE}\w*,?|according to|{_WORK}"
    rf" (?:\w+ )?(?:by|from)|{_FINDS}\w* (?:\w+ ){{0,2}}by) (?:(?:{_NAME},?|and|the|an?|like|such as) ){{0,3}}$",
    re.IGNORECASE,
)
_SOURCE_AFTER = re.compile(
    rf"(?:['’]s? (?:\w+ ){{0,2}}| (?:(?:{_NAME}|security|malware|senior|chief|principal) ){{0,3}})(?:{_EXPERT}|{_WORK})"
    rf"|(?: (?:{_NAME}|ha(?:s|ve|d)(?: been(?= \w+ing))?|also|first|\w+ly|said|says|that|it)){{0,5}} {_FINDS}"
    rf"|, (?:[\w’'-]+ ){{0,5}}{_TRADE}"
    r"| (?:said|says|wrote) in (?:\w+ ){1,2}(?:report|analysis)| (?:recommends|advises)",
    re.IGNORECASE,
)
_PARTY_AFTER = re.compile(
    r",? (?:\w+ ){0,2}(?:confirm|admit|acknowledg|notif|suffer|apolog|spokes|(?:was|been) (?:hit|hack|breach|attack))"
    r"|[^.]*\b(?:in|on|of|from|to) its\b",
    re.IGNORECASE,
)


def is_only_cited(mentions: Sequence[Mention], title: str, text: str) -> bool:
    """Whether it is mostly brought in as one who tells, finds or has experts.

    No one mention settles it, since a victim too may be a security firm, or find its own breach.
    """
    votes = 0
    for mention in mentions:
        words = title if mention.in_title else text
        before = re.sub(r"\s+", " ", words[max(0, mention.start - _REACH) : mention.start])
        after = re.sub(r"\s+", " ", words[mention.end : mention.end + _REACH])
        votes += bool(_SOURCE_BEFORE.search(before) or _SOURCE_AFTER.match(after)) - bool(_PARTY_AFTER.match(after))
    return votes > CITED * len(mentions)
