"""Whether the words around a name treat it as a party to the story, or as a source that comments on it."""

import re

from ..text.english import naming

_PEOPLE = (
    "customer|client|user|member|subscriber|patient|student|employee|worker|staff|guest|official|shareholder|"
    "spokes(?:man|woman|person)|share|executive"
)
_OWNS = re.compile(
    rf"\.?(?:['’]s? (?:[a-z-]+ ){{0,2}}(?:{'|'.join(sorted(naming.BELONGINGS))})| (?:{_PEOPLE}))s?\b| CEO\b"
)
_BELONGS_TO = re.compile(rf"\b(?:{_PEOPLE})s? (?:of|at|for) (?:the )?$")
_ACTS = re.compile(
    r"\.?,? (?:(?:has|have|had|also|today|now|on \w+day) )*(?:(?:confirm|admit|announce|disclose|acknowledge|notifie"
    r"|apologi[sz]e|agree|decline|suffer|denie)(?:s|t?e?d)|sa(?:id|ys) (?:in a statement|(?:that )?its?|on \w+day)"
    r"|(?:was|been) (?:hit|forced|struck|targeted))\b",
    re.IGNORECASE,
)
_CITED = re.compile(
    r"(?:according to|told|tells|(?:reported|spotted|published|discovered|found|obtained) by|(?:report|study|research) "
    r"(?:by|from)|(?:researcher|expert|analyst|research|intelligence)s? (?:at|from|with|for)|(?:security|antivirus"
    r"|research|consulting) (?:firm|company|vendor|outfit|provider)|hired|spoke (?:to|with)|statement to) (?:the )?$",
    re.IGNORECASE,
)
_COMMENTS = re.compile(
    r"(?:['’]s?)? (?:(?:security|threat|malware|senior) )*(?:researchers?|analysts?|experts?|report|blog|study|survey"
    r"|research|analysis)\b|,? (?:(?:has|have|is|recently|also) )*(?:spotted|warn(?:s|ed|ing)|wrote|writes"
    r"|explain(?:s|ed)|note[sd]|estimates|believes|advise[sd]|recommend(?:s|ed)|observed)\b",
    re.IGNORECASE,
)


def standing_at(text: str, start: int, end: int) -> int:
    """1 where a name owns or announces something, -2 where it is quoted or warns, and otherwise 0."""
    before = text[max(0, start - 40) : start]
    if _CITED.search(before) or _COMMENTS.match(text, end):
        return -2
    return int(bool(_OWNS.match(text, end) or _ACTS.match(text, end) or _BELONGS_TO.search(before)))
