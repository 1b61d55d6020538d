"""The words that multiply a number, such as "million", "mila", "тыс." and "ألف"."""

from dataclasses import dataclass
from typing import Literal

import regex

DecimalMark = Literal[".", ",", "either"]


@dataclass(frozen=True, slots=True)
class Scale:
    factor: int | None
    """None for a word that means different things in different places, or that only looks like a scale."""
    decimal_mark: DecimalMark = "either"
    """Which mark the word's languages put before a fraction."""
    also_a_word: bool = False
    """Whether English has the same letters as a word or a unit, as with Turkish "bin"."""


_ENDING = "(?:a|aa|ach|ai|ami|ar|as|e|em|en|er|es|i|ia|ir|it|o|om|os|ov|ów|s|u|us|y|ů|ų)?"
_CYRILLIC_ENDING = "(?:а|ам|ами|ах|е|ей|и|і|ів|ов|ом|у|ы|ь|ю|ью|я|ада)?"
# Patterns are separated by spaces. The first row that fits a whole word decides.
_ROWS: list[tuple[Scale, str]] = [
    (Scale(12, "."), "dozen"),
    (Scale(100, "."), "hundred"),
    (Scale(10**3, "."), r"thousand grand(?!\s(?:jur|pri|slam)) k"),
    (Scale(10**5, "."), "lakhs? lacs?"),
    (Scale(10**6, "."), "million m mn mm"),
    (Scale(10**7, "."), "crores? cr"),
    (Scale(10**9, "."), "billion b bn"),
    (Scale(10**12, "."), "trillion t tn trn"),
    (Scale(10**6), "mln millones mill[oó]n milyong?"),
    (Scale(10**9), "bln"),
    (Scale(10**12), "trln"),
    (Scale(None), r"mil\smd?"),
    (Scale(10**3, also_a_word=True), "mil"),
    (Scale(10**3, ",", also_a_word=True), r"bin min(?=\smanat) ming tis mii rb mille mila tys hilj"),
    (Scale(10**6, ",", also_a_word=True), r"mi(?=\sde\s|$|[.,)]) mio mill milj jt"),
    (Scale(10**9, ",", also_a_word=True), "bi mia mds? mrds? mld mdr mlrd mljrd mlr mjd"),
    (Scale(10**12, ",", also_a_word=True), "tri"),
    (
        Scale(10**3, ","),
        rf"""tsd [td]ausend dui[sz]end tûzen tusen tusinde? [þt]úsund tuh tuhat tuhatta ezer de\smii milers? ribu müň
        tysi[aą]c[aey]? tysi[eę]cy tis[ií]c(?:e|ů|ov)? tisuć[aeu] tisoč hiljad[aeu] t[uū]kst\w* mijë nghìn ngàn
        χιλ χιλιάδ(?:ες|ων) хил хиляди хиљ хиљад[аеу] илј илјади м[ыие]ң ҳазор тыс тис т[ыи]сяч{_CYRILLIC_ENDING}""",
    ),
    (
        Scale(10**6, ","),
        f"""mil{{1,2}}(?:ij|[ijy])(?:[oóuú]|o[eoa])n{_ENDING} milhão milhões mill?ió juta triệu
        εκατ εκατομμύρι[αο] εκατομμυρίων млн (?:милл?и|мільй|міль)[оё]н{_CYRILLIC_ENDING}""",
    ),
    (
        Scale(10**9, ","),
        rf"""mil{{1,2}}(?:ij|[ijy])[aá]rd{_ENDING} mil[iy]ar bilhão bilhões tỷ tỉ δισ δισεκατομμ\w+
        млрд млд тэрбум (?:милл?иј?а|мілья)рд{_CYRILLIC_ENDING}""",
    ),
    (
        Scale(10**12, ","),
        f"billionen biljoen trilhão trilhões triliun trilyon трлн трилл?(?:и|ьй)он{_CYRILLIC_ENDING}",
    ),
    (Scale(10**3), "[أاآ]لفا?\u064b? [آأا]لاف هزار ہزار אלף אלפים हज\u093c?ार ह\u095bार হাজার libo(?:ng)?"),
    (Scale(10**5), "लाख লাখ লক্ষ لاکھ"),
    (Scale(10**6), "مليونا?\u064b? ملايين میلیون ملین מיליון मिलियन মিলিয়ন"),
    (Scale(10**7), "करोड\u093c? करो\u095c কোটি کروڑ"),
    (Scale(10**9), "مليار(?:ا?\u064b?|ات) میلیارد ارب מיליארד अरब बिलियन"),
    (Scale(10**12), "تريليون ترليون تریلیون טריליון"),
    (
        Scale(None),
        r"""mill?[ijyh]j?[aoóuúõɔw]\w* mill[aoó]\w* miliy\w+ bil[ií]ọ\w+ milles mí?lí\w+ m?h?[ìí]le [mb]h?ille[aá]n\w*
        bill?[ijyh]?[jy]?[oóuõãawɔ]\w* bil bilj bill?(?=\.) bio(?=\.) tril\w* tirily\w+ quadrill\w+
        hundreds thousands billions dozens hundert dutzend centaines? milliers? douzaines? docenas?
        mdd mdp (?:m[nd]?|t)(?:kr|eur|usd|sek|nok|dkk|chf) (?-i:[EGJN]|NT|Tr|Mr)(?![-.'’])
        elfu laki dubu kun yuta èwu hezar tús mió bió ẹgbẹ̀rún isigidi\w* inkulungwane
        милл?и[оаjя]\w* міль\w+ тр[иы]л\w+ тыс\w+ билл?и[оj]\w* мил бил милј сот(?:ен|ни) мян(?:га)? сая эзар ҳзр
        εκ τρισ\w* مليا\w* مليو\w* بليو\w* میلی[او]\w* بیلیو\w* هزار\w+ کھرب مئة مائة زره ھزار ملين بلين مىڭ مىل\w+
        מיליו\w* ביליו\w* מאות खर्?ब अर्ब ट्रिलि\w* सौ कोटी अब्ज কো লা হা""",
    ),
]
# Thai has no spaces, so its words need no end.
_THAI = {"ร้อย": 100, "พัน": 10**3, "หมื่น": 10**4, "แสน": 10**5, "ล้าน": 10**6}

_ANY_ROW = "|".join(f"(?P<row{number}>{'|'.join(row.split())})" for number, (_, row) in enumerate(_ROWS))
SCALE_WORD = regex.compile(rf"(?:{_ANY_ROW})(?![\w&])|(?P<thai>{'|'.join(_THAI)})", regex.I)


def scale_of(word: regex.Match[str]) -> Scale:
    """What a match of `SCALE_WORD` means."""
    if word["thai"]:
        return Scale(_THAI[word["thai"]], ".")
    return _ROWS[int(word.lastgroup.removeprefix("row"))][0]
