"""What a reader should know about a text: that it is cut off, or that it is many articles."""

import re

_API_CUT = re.compile(r"\[\+?\d[\d,]* (?:chars|characters|symbols)\]\W*$|^ONLY AVAILABLE IN \w[\w ]* PLANS$", re.I)
_CUT = re.compile(
    r"[\[(<](?:\.\.\.|…|\W*(?:\w+ )?(?:truncated|clipped)\W*|cut off)[\])>]\W*$"
    r"|(?:\.\.\.|…|\n|[.!?] )\W*(?:read (?:more|on|the full \w+)|continue reading|(?:see|show) more|view entire message"
    r"|(?:subscribe|sign in|log in|register) to (?:continue|keep|read)[\w ]{0,30}|weiterlesen|mehr lesen|lire la suite"
    r"|leer más|seguir leyendo|leia mais|continua a leggere|lees (?:meer|verder)|читать далее|続きを読む|阅读全文)"
    r"\W*(?:https?://\S+\s*)?$"
    r"|[\w,] ?(?:\.\.\.|…)\s*(?:https?://\S+\s*)?$",
    re.IGNORECASE,
)
_CELL_CHARACTERS = 32_767
"""Excel cuts a cell here."""
_ENDING = 300

# What news archives (LexisNexis, Factiva, ProQuest, Gale) and scripts print once for each article.
_ARTICLE_MARKS = [
    re.compile(rf"^[^\S\n]*+(?:{mark})", re.MULTILINE | re.IGNORECASE)
    for mark in (
        r"\d+ (?:of|von|de|sur) \d+ (?:DOCUMENTS?|DOKUMENTE?N?|DOCUMENTOS)[^\S\n]*$",
        r"(?:Document|Dokument|Article|Story|Record) \d+ (?:of|von|de|sur) \d+[^\S\n]*$",
        r"End of Document[^\S\n]*$",
        r"Do[ck]ument [A-Z0-9]{4,10}(?:19|20)\d{6}\w{6,10}[^\S\n]*$",
        r"(?:Load-Date|ProQuest document ID|Gale Document Number):",
        r"Byline: ",
    )
]
_ARTICLE_HEAD = re.compile(
    r"^(?:Title|Headline): [^\n]++\n(?:[^\n]{0,200}\n){0,3}?(?:Date|Published|Source|URL): ", re.M | re.I
)
_RULE = re.compile(r"^[^\S\n]*+(?:[-=_*#~]{3,}+|\f)[^\S\n]*$", re.MULTILINE)
_DATE_LINE = re.compile(r"^[^\n]{0,40}(?:\b\d{1,2},? (?:\w+ )?(?:19|20)\d\d\b|\d{4}-\d\d-\d\d)[^\n]{0,30}$", re.M)


def is_api_stub(text: str) -> bool:
    """Whether a news API gave only the opening, as in "... [+3120 chars]"."""
    return bool(_API_CUT.search(text[-_ENDING:]))


def cut_off_note(text: str) -> str | None:
    ending = text.rstrip()[-_ENDING:]
    if len(text) == _CELL_CHARACTERS:
        return f"The text is probably cut off: it has the {_CELL_CHARACTERS:,} characters that fit a cell in Excel."
    if is_api_stub(ending) or _CUT.search(ending):
        return f"The text looks cut off: it ends with {' '.join(ending.split())[-30:]!r}."
    return None


def many_articles_note(text: str) -> str | None:
    count = max(len(mark.findall(text)) for mark in (*_ARTICLE_MARKS, _ARTICLE_HEAD))
    if count < 2:
        count = sum(bool(_DATE_LINE.search(section.lstrip()[:300])) for section in _RULE.split(text))
        if count < 3:  # one article may have a dated heading and a dated correction
            return None
    return (
        f"The file seems to hold several articles ({count:,}) and was read as one document, without their dates; "
        "save each in a file or a row of its own."
    )


def joined(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None
