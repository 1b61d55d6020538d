"""What an argument names, so that "retailer Acme Corp." and "Acme's customers" are one party and "the firm" is none."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from cleanco.termdata import terms_by_type

from ...text.english.naming import COMPANY_WORDS, GANG_WORDS, MALWARE_WORDS, NATIONALITIES
from ...text.indicators import as_typed
from ...text.words import HAN, plain

MAX_WORDS = 12


class Name(NamedTuple):
    """The words that tell one thing from another."""

    words: tuple[str, ...]
    form: Literal["proper", "owner", "indefinite", "common"]
    """`Acme`; `Acme customers`; `a hospital`; `the hospital`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_INDEFINITE = _words("a an another one")
_FILLERS = _INDEFINITE | _words(
    "the this that these those its their his her our your my some all any many most "
    "several multiple various certain other both each no of and "
    "der die das le la les l el los las de mr mrs ms dr ооо оао пао ао"
)
# cleanco's own stripping empties "SAS" and "The Limited", and its two-letter forms include "UK" and "XT".
_LISTED_FORMS = {plain(term).replace(".", "").strip() for terms in terms_by_type.values() for term in terms}
LEGAL_FORMS = _words(
    "co lp ag sa nv bv ab oy se kg kk spa pty pte pvt sdn bhd tbk ggmbh aktiengesellschaft group holdings com"
) | ({form for form in _LISTED_FORMS if form.isalpha() and len(form) > 2} - _words("private unlimited ans sad ses vat"))
# Russian, Nordic, Baltic and Indonesian registers put the form first. Only its capitals tell "AS" from a word.
_FORMS_FIRST = _words("AB AS ASA Oy Oyj OY OÜ PT CV UAB SIA AO OOO OAO ZAO PAO TOV JSC OJSC CJSC PJSC LLC ЗАО ТОВ ТОО")
_UNTELLING = COMPANY_WORDS | LEGAL_FORMS
_SPELT_OUT_FIRST = re.compile(
    r"^(?:(?:(?:public|open|closed) )?joint[- ]stock|limited liability) company (?=\S)", re.IGNORECASE
)
# Their stops and strokes tell these from a name's last word: "A/S", "Sp. z o.o.".
_PUNCTUATED_FORMS = {"s.a.b. de c.v", "s.à r.l", "a.ş"} | {
    term.strip(" .") for terms in terms_by_type.values() for term in terms if re.search(r"[./].", term)
}
_LAST_FORM = re.compile(rf"(?<=\S),? (?:AS|(?i:{'|'.join(map(re.escape, sorted(_PUNCTUATED_FORMS)))}))\.?$")
# The article of "d'Airbus", and the Turkish case endings of "Arçelik'in" and "Turkcell'den".
_GRAMMAR = re.compile(r"^[dD]['’](?=\w)|(?<=\w)['’](?:n?[ıiuü]n|n?[dt][ae]n?|[yn]?[aeıiuü])$")
# Letters that English news respells, and that have no accent to take off.
_RESPELT = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
# Nouns for a party's people and things, or for a party whose name came earlier.
_COMMON = _words(
    "he she it they we i you him them who which someone anyone people person individual man men woman women "
    "company companies firm business businesses organisation organization agency agencies group team vendor maker "
    "customer client user member subscriber patient student employee worker staff resident citizen consumer guest "
    "owner official executive victim target attacker hacker criminal cybercriminal researcher expert suspect "
    "system server network computer device database website site account service app platform data "
    "thousand million hundred dozen unternehmen firma kunden компания компании 公司 该公司 用户 客户 黑客"
)
# "US customers" says where they live, not whose they are.
_NATIONAL = NATIONALITIES | {"us", "uk", "eu"}
_OTHER_SCRIPTS_FORM = re.compile("(?<=..)(?:集团|控股|股份|有限|责任|公司)+$|株式会社|주식회사|\\(주\\)|㈜|^شركة ")
_WORD = re.compile(rf"[{HAN}]|[^\s{HAN}!-/:-@\[-`{{-~\u2010-\u206f\u3000-\u303f«»]+")
_ASIDE = re.compile(r"\([^()]*\)|\S+-based\b")
_LOCATED = re.compile(r",? (?:in|from|near|across|that|which|who) .*|, (?:a|an|the) .*")
_LABEL = re.compile(r"(?:[Tt]he )?[A-Z]\w+ (?:[A-Z]|#?\d+)|[a-z\d-]{2,}(?:\.[a-z]{2,})+")  # "Company A", or a domain
_MUNICIPAL = re.compile(r"^(?:the )?(?:city|town|village|borough|municipality) of (?=\w)", re.IGNORECASE)
_OWNER = re.compile(r"(?<=\w)['’]s\b|(?<=s)['’](?= )")


def read_name(phrase: str, cased: bool = True) -> Name | None:
    """None for a pronoun or a phrase such as "the company". `cased` says whether capitals mark names in this text."""
    return _read_name(" ".join(as_typed(phrase[:300]).split()), cased)


@lru_cache(maxsize=4096)
def _read_name(phrase: str, cased: bool) -> Name | None:
    if is_common(phrase):
        return None
    phrase = _without_titles(_ASIDE.sub(" ", phrase))
    words = _WORD.findall(phrase)
    if len(words) > 1 and words[0].lower() in _INDEFINITE and (words[0].islower() or words[0] != "One"):
        return _name(words, "indefinite")
    if _LABEL.fullmatch(phrase):
        label = _WORD.findall(re.sub(r"^(?:the |www\.)|\.com$", "", plain(phrase)))
        return Name(tuple(label[:MAX_WORDS]), "proper") if label else None
    head, *owned = _OWNER.split(_LOCATED.sub("", phrase), maxsplit=1)
    if owned and owned[0].strip()[:1].isupper():
        head, owned = head + owned[0], []  # "St Mary's Hospital"
    words = _WORD.findall(head.replace(".", "") if re.search(r"\b\w\.\w\.", head) else head)
    marked = [
        index
        for index, word in enumerate(words)
        if not (cased and word.islower()) and not word[0].isdigit() and plain(word) not in _FILLERS
    ] or [index for index, word in enumerate(words) if word[0].isdigit() and word[-1].isupper()]
    if not marked or all(is_common(words[index]) for index in marked):
        return _name(_WORD.findall(phrase), "common")
    kept = words[marked[0] :]
    while len(kept) > 1 and kept[-1] in MALWARE_WORDS | GANG_WORDS:
        kept.pop()
    while kept[1:] and is_common(kept[-1]) and (kept[-1].islower() or not cased):
        owned = [kept.pop()]
    if owned and len(kept) == 1 and plain(kept[0]) in _NATIONAL:
        return _name(kept, "common")
    return _name(kept, "owner" if owned and owned[0] else "proper")


@lru_cache(maxsize=8192)
def name_words(spelling: str) -> tuple[str, ...]:
    """The words of something already known to be a name, without case, accents, "City of" or a legal form."""
    bare = _without_titles(as_typed(spelling[:300])).replace("™", "").replace("®", "")
    bare = _GRAMMAR.sub("", _LAST_FORM.sub("", bare.strip()))
    bare = re.sub(r"(?<=\b\w)\.(?=\w\b)|^www\.|['’]s\b", "", bare)
    name = _name(_WORD.findall(bare), "proper")
    return name.words if name else tuple(_WORD.findall(plain(bare)))[:MAX_WORDS]


def initials(words: tuple[str, ...]) -> str:
    return "".join(word[0] for word in words if word not in ("for", "in", "on"))


def likeness(one: tuple[str, ...], other: tuple[str, ...]) -> Literal["same", "short", "part"] | None:
    """`short`: one is how the other begins, or its initials. `part`: all of one's words are in the other."""
    if one == other or "".join(one) == "".join(other):
        return "same"
    short, long = sorted((one, other), key=len)
    if len(short) == 2 and len(long) == 3 and short == (long[0], long[2]) and len(long[1]) == 1:
        return "same"  # a middle initial
    if long[: len(short)] == short or (len(long) > 1 and "".join(short) == initials(long)):
        return "short"
    return "part" if set(short) <= set(long) else None


def is_common(word: str) -> bool:
    folded = plain(word)
    return word == "us" or folded in _COMMON or folded.removesuffix("s") in _COMMON


def _without_titles(phrase: str) -> str:
    return _SPELT_OUT_FIRST.sub("", _MUNICIPAL.sub("", _OTHER_SCRIPTS_FORM.sub("", phrase).strip()))


def _name(words: list[str], form: Literal["proper", "owner", "indefinite", "common"]) -> Name | None:
    # In "AB Foods" and "PT Group" the letters are all that tells the firm from others.
    if words and words[0] in _FORMS_FIRST and any(plain(word) not in _UNTELLING for word in words[1:]):
        words = words[1:]
    # A capital letter that ends a name ("Company A") is no article.
    kept = [plain(word) for at, word in enumerate(words) if plain(word) not in _FILLERS or (at and word == "A")]
    kept = [word.translate(_RESPELT) for word in kept]
    if form in ("indefinite", "common"):
        kept = [word.removesuffix("s") or word for word in kept if not is_common(word) and not word.isdigit()]
    while len(kept) > 1 and kept[-1] in LEGAL_FORMS:
        kept.pop()
    return Name(tuple(kept[:MAX_WORDS]), form) if kept else None
