"""Which currency the signs and words around a number name. Where they disagree or leave a doubt, none."""

from dataclasses import dataclass
from functools import lru_cache

import regex

_DOLLARS = "USD CAD AUD NZD HKD SGD TWD JMD NAD FJD LRD GYD BBD BSD BZD BMD BND TTD SRD KYD XCD SBD ZWG"
_PESOS = "MXN ARS CLP COP PHP DOP UYU"
_COINS = "BTC ETH XMR USDT USDC"
_OTHERS = (
    "EUR GBP JPY CNY CHF INR RUB KRW BRL ZAR SEK NOK DKK ISK PLN UAH AED SAR QAR ILS TRY CZK HUF RON BGN RSD THB IDR "
    "MYR VND PKR LKR NPR BDT NGN KES GHS EGP LBP SYP SDG IRR IQD KWD BYN KZT PEN XOF XAF"
)
_CODES = "|".join(f"{_DOLLARS} {_PESOS} {_COINS} {_OTHERS}".split())


@dataclass(frozen=True, slots=True)
class Unit:
    """What one sign or word allows."""

    codes: frozenset[str]
    usual: str | None = None
    """The currency that it means when nothing else is said."""


def _unit(codes: str, usual: bool = True) -> Unit:
    return Unit(frozenset(codes.split()), codes.split()[0] if usual else None)


_DOLLAR_SIGN = _unit(f"{_DOLLARS} {_PESOS} BRL")
_UNKNOWN = Unit(frozenset())
_SIGNS = {
    "$": _DOLLAR_SIGN,
    "£": _unit("GBP EGP LBP SYP SDG"),
    "¥": _unit("JPY CNY", usual=False),
    "rs": _unit("INR PKR LKR NPR", usual=False),
    "kr": _unit("SEK NOK DKK ISK", usual=False),
} | {
    sign: _unit(code)
    for sign, code in map(str.split, [
        "€ EUR", "₹ INR", "₽ RUB", "₩ KRW", "₴ UAH", "₿ BTC", "₺ TRY", "₪ ILS", "₦ NGN", "₱ PHP", "₫ VND", "฿ THB",
        "rmb CNY", "人民币 CNY", "rp IDR", "rm MYR", "ksh KES", "u$s USD",
    ])
}  # fmt: skip
_SIGNS |= {"＄": _SIGNS["$"], "￥": _SIGNS["¥"], "￡": _SIGNS["£"]}
_WORDS = [
    (_unit(_DOLLARS), r"dollar[sio]?|d[oó]lar\w{0,2}|долл|долл?ар\w{0,2}|دولار\w?ً?|ドル|달러"),
    (_unit("GBP EGP LBP SYP SDG"), r"pounds?(?: sterling)?|livres sterling|libras esterlinas|sterline|英镑|ポンド"),
    (_unit(_PESOS, usual=False), "pesos?"),
    (_unit("CHF XOF XAF", usual=False), "francs?"),
    (_unit("INR PKR LKR NPR", usual=False), "rupees?|रुपये|रुपए"),
    (_unit("SEK NOK DKK ISK CZK", usual=False), "kronor|kroner|kronen|crowns"),
    (_unit("RUB BYN"), r"ro?ubles?|rubel|руб(?:л\w{1,3})?"),
    (_unit("IQD KWD RSD SAR QAR IRR AED", usual=False), "dinars?|ri[y]?als?|dirhams?"),
    *((_unit(code), words) for code, words in {
        "USD": "美元|美金", "EUR": "euros?|euroa|евро|євро|ευρώ|يورو|欧元|ユーロ|유로", "CHF": "franken",
        "JPY": "yen|円|日元",
        "CNY": "yuan|renminbi|元人民币|人民元|元", "HKD": "港元|港币", "CAD": "加元", "AUD": "澳元",
        "KRW": "won|원|韩元",
        "BRL": "reais", "PLN": "zł|z[lł]ot(?:ys?|ych|e)", "UAH": r"грн|грив(?:ен|н)\w{0,2}|hryvnias?", "ZAR": "rand",
        "CZK": "kč", "HUF": r"forint\w{0,2}", "TRY": "tl", "IDR": "rupiah", "MYR": "ringgit", "THB": "baht|บาท",
        "VND": "đồng", "NGN": "naira", "ILS": "shekels?|שקל(?:ים)?", "BTC": "bitcoins?", "ETH": "ether|ethereum",
        "XMR": "monero",
    }.items()),
]  # fmt: skip
# How a country is named beside its unit. A stem such as "[ck]anad" serves many languages.
_COUNTRIES = {
    "USD": r"(?-i:US|U\.S\.?)|us(?=[$ -]*(?:\$|dol))|am[eé]ri[ck]\w*|estadounidenses?|сша|أمريكي|米",
    "CAD": r"[ck]anad\w+|канад\w+|(?-i:CA|CAN|C[Dd][Nn]|Can)|كندي|カナダ",
    "AUD": r"australi\w+|австрал\w+|(?-i:AU|AUS|Aus)|أسترالي|豪",
    "NZD": r"new zealand|n[eé]o-?z[eé]land\w+|neuseeländ\w+|(?-i:NZ)",
    "HKD": r"hong[ -]?kong\w*|гонконг\w+|(?-i:HK)|香港",
    "SGD": r"singap\w+|сингапур\w+|(?-i:SG)",
    "TWD": r"(?:new )?ta[iï]wan\w*|(?-i:NT)",
    "JMD": r"jama[iï]\w+", "NAD": r"namibi\w+", "FJD": r"fid?ji\w*", "LRD": r"lib[eé]ri[ae]n\w*", "GYD": r"guyan\w+",
    "BBD": r"barbad\w+", "BSD": r"baham\w+", "BZD": r"beli[zc]e\w*", "BMD": r"bermud\w+", "BND": "brunei",
    "TTD": r"trinidad|(?-i:TT)", "SRD": r"surinam\w*", "KYD": "cayman", "XCD": r"east(?:ern)? caribbean|(?-i:EC)",
    "SBD": "solomon islands", "ZWG": r"[zs]imbab\w+", "MXN": r"m[eé]xi[ck]\w+|(?-i:MX|Mex)", "ARS": r"argentin\w+",
    "CLP": r"chile\w*", "COP": r"colombi\w+", "PHP": "philippine|filipino", "DOP": r"dominican\w*", "UYU": r"urugua\w+",
    "GBP": r"briti\w+|(?-i:GB|UK)", "EGP": "egyptian", "LBP": "lebanese", "SYP": "syrian", "SDG": "sudanese",
    "CHF": "swiss|suisses?|schweizer", "INR": "indian", "PKR": "pakistani", "LKR": "sri lankan", "NPR": r"nepal\w+",
    "SEK": "swedish|svenska", "NOK": "norwegian|norske", "DKK": "danish|danske", "CZK": "czech", "RUB": "russian",
    "BYN": r"belarus\w*|белорусских", "JPY": r"japanese|(?-i:JP)", "CNY": r"chinese|(?-i:CN)",
    "KRW": "(?:south )?korean",
    "SAR": "saudi", "QAR": "qatari", "IRR": "iranian", "IQD": "iraqi", "KWD": "kuwaiti",
}  # fmt: skip
_INITIALS = {"C": "CAD", "A": "AUD", "S": "SGD", "R": "BRL", "J": "JMD", "E": "EGP"}

_LETTER = r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{Arabic}\p{Hebrew}]"
_SIGN = "|".join(
    rf"(?<!{_LETTER}){regex.escape(sign)}" if sign[0].isascii() and sign[0].isalpha() else regex.escape(sign)
    for sign in sorted(_SIGNS, key=len, reverse=True)
)
_CODE = rf"(?-i:{_CODES})|usd|eur|gbp|chf|btc|eth|xmr|usdt|inr"
_COUNTRY = "|".join(f"(?:{names})" for names in _COUNTRIES.values())
_WORD = "|".join(f"(?:{words})" for _, words in _WORDS)
_CAPITALS = "(?-i:[A-Z]{1,3})"
_BEFORE = regex.compile(
    # Apart from the sign, a country is who was paid ("gave Canada $5"), unless it is written as a currency's is.
    rf"(?:(?<!{_LETTER})(?:(?P<name>{_CODE}|(?-i:US|U\.S\.|CAN|C[Dd][Nn]|AU|NZ|HK|NT)|canadian|australian) ?"
    rf"|(?P<name>{_COUNTRY}|{_CAPITALS})))?"
    rf"(?P<name>{_SIGN})(?: ?(?P<name>{_CODE})|(?P<name>{_COUNTRY}|{_CAPITALS}))?(?:(?<=rs|rp|kr)\.)?\s?$"
    rf"|(?<!{_LETTER})(?P<name>{_CODE})\s?$",
    regex.I,
)
_MAY_END_A_SIGN = regex.compile(rf"\p{{Sc}}|{_SIGN}|{_CODE}", regex.I)  # spares most numbers the slower search
_NAME = rf"(?P<name>{_WORD}|{_CODE}|{_COUNTRY})(?!{_LETTER})|(?P<name>{_SIGN})(?!(?<={_LETTER}){_LETTER})"
_AFTER = regex.compile(
    rf"[余多]?[^\S\n]?-?(?:(?P<joined>(?:de|di|in|des) |d['’])|(?P<bracket>\()(?=[^()\d]{{2,24}}\)))?"
    rf"(?:{_NAME})(?!\s?\d)(?(bracket)\)?)",
    regex.I,
)
_ENDS_PHRASE = regex.compile(r"\s*(?:$|[^\w\s]|(?:from|to|for|in|on|at|by|and|or|per|a|each|as|after|that|was|is)\b)")


@dataclass(frozen=True, slots=True)
class Money:
    """The signs and words beside a number that name its currency, up to the offset `edge`."""

    names: tuple[str, ...]
    edge: int

    def __bool__(self) -> bool:
        return bool(self.names)


def money_before(text: str, floor: int, start: int) -> Money:
    """`CAD $`, `$US` or `Rs.`, directly before `start`."""
    found = _MAY_END_A_SIGN.search(text, max(floor, start - 5), start) and _BEFORE.search(
        text, max(floor, start - 20), start
    )
    return Money(tuple(found.captures("name")), found.start()) if found else Money((), start)


def money_after(text: str, end: int, limit: int, *, signed: bool) -> Money:
    """`euros`, `de dollars canadiens` or `(CAD)`, directly after `end`. After a sign, a country alone counts too."""
    found: list[regex.Match[str]] = []
    while len(found) < 3 and (name := _AFTER.match(text, found[-1].end() if found else end, limit)):
        if name["joined"] and (signed or found) and _family(name["name"]).isdisjoint(_DOLLAR_SIGN.codes):
            break  # "$300 in bitcoin" is a sum of dollars
        found.append(name)
    doubts: list[str] = []
    if found and _is_country((last := found[-1])["name"]):
        if last["joined"]:
            found.pop()  # "$5 million in Canada"
        elif last["name"].istitle() and not _ENDS_PHRASE.match(text, last.end()):
            found.pop()  # in "a $6 million Canadian contract", the country may be the contract's
            doubts = ["?"] if _family(last["name"]) & (_DOLLAR_SIGN.codes - {"USD"}) else []
    names = [name["name"] for name in found]
    is_weight = names[-1:] in (["pound"], ["pounds"]) and text.startswith(" of ", found[-1].end())
    if is_weight or (not signed and all(map(_is_country, names))):
        return Money((), end)
    return Money((*names, *doubts), found[-1].end() if found else end)


def currency_of(names: tuple[str, ...]) -> str | None:
    """The one currency that all these signs and words allow."""
    units = [_unit_of(name) for name in names]
    if len(units) > 1 and units[0] is _DOLLAR_SIGN and units[1].codes <= set(_COINS.split()) and units[1].codes:
        return "USD" if len(units) == 2 else None  # "a $300 bitcoin ransom"
    allowed = frozenset.intersection(*(unit.codes for unit in units)) if units else frozenset()
    if len(allowed) == 1:
        return next(iter(allowed))
    usual = {unit.usual for unit in units}
    return usual.pop() if len(usual) == 1 and allowed else None


def _family(name: str) -> frozenset[str]:
    return _unit_of(name).codes


@lru_cache(maxsize=1024)
def _is_country(name: str) -> bool:
    return bool(regex.fullmatch(_COUNTRY, name, regex.I)) or name == "us"


@lru_cache(maxsize=1024)
def _unit_of(name: str) -> Unit:
    if name.lower() in _SIGNS:
        return _SIGNS[name.lower()]
    if name in _INITIALS:
        return _unit(_INITIALS[name])
    if regex.fullmatch(_CODE, name, regex.I):
        return _unit(name.upper())
    for unit, words in _WORDS:
        if regex.fullmatch(words, name, regex.I):
            return unit
    named = (code for code, names in _COUNTRIES.items() if regex.fullmatch(names, name, regex.I))
    code = "USD" if name.lower() == "us" else next(named, None)
    return _unit(code) if code else _UNKNOWN
