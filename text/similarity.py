"""Whether two texts say the same, in any script.

A MinHash sketch finds candidates through an index. `compare` then reads the words that differ, because no score
separates a reworded copy from a corrected number or from one template filled in with another company.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import Enum
from functools import cached_property
from hashlib import blake2b

import regex

from .english.fillers import FILLERS, QUALIFIERS

# Stored sketches and index keys depend on these, on `_TOKEN` and on `_key`.
BANDS, ROWS = 16, 3
NAME_KEYS = 10
MAX_WORDS = 5000

SHORT_WORDS = 40
"""Below this every word matters."""
LEAD_WORDS = 20
"""So does every word this near the start, where news says what happened."""

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"{_LETTER}++(?:[-_]?\d[\d.-]*(?<=\d){_LETTER}*+)*+|\d{{1,3}}(?:[ ,.'’]\d{{3}}){{1,8}}+(?!\d)(?:[.,]\d++)?"
    rf"|\d++(?:[.,:]\d++){{0,8}}+|(?<![\p{{Cased}}\d)%-])[-−](?=[\d\p{{Sc}}])|[{UNSPACED}\p{{Sc}}%]",
    regex.V1,
)
_GROUPING = regex.compile(r"(?<=^[1-9]\d{0,2}(?:[ ,.'’]\d{3}){0,8})[ ,.'’](?=\d{3}(?!\d))")
_NUMERALS = """
one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
trillion dozen dozens hundreds thousands millions billions bn zwei drei vier fünf sechs sieben acht neun zehn
elf zwölf hundert tausend millionen milliarden deux trois quatre cinq sept huit dix cent mille milliard
milliards dos tres cuatro cinco seis siete ocho nueve diez cien mil millones milhões milioni miliardi два две
три четыре пять шесть семь восемь девять десять сто тысяч тысячи миллион миллионов млн млрд 二 三 四 五 六 七 八 九 十
百 千 万 萬 亿 億 两
"""
_NUMBER_WORDS = frozenset([*_NUMERALS.split(), "-", "−"])
_DENIALS = "not no never t cannot denied denies nicht kein keine nie pas jamais non não nunca niet не нет 不 未 没 لا"
_NEGATIONS = frozenset(_DENIALS.split())
_CREDIT = regex.compile(
    r"\b(?:(?:reporting|editing|edited|writing|written|distributed|provided) by|copyright|rights reserved|"
    r"(?:first|originally) (?:appeared|published)|appeared (?:first|originally)|republished|reprinted|syndicated|"
    r"with permission|read (?:more|on|the full)|continue reading|subscribe|sign up for|newsletter|follow (?:us|our)|"
    r"this (?:article|story|post)|our (?:app|site|website|coverage)|stay tuned|staff (?:writer|reporter)|more from|"
    r"share this|click here|contributed to this|for more (?:news|stories|updates))\b"
    r"|^(?:by|via|source|photo|quelle|fuente|fonte|источник|来 源|责 任 编 辑)\b"
)
_ALSO_PROSE = ("by", "via", "source", "photo", "copyright")
_CREDIT_WORDS = 60
_DATELINE = regex.compile(r"[^\n.]{0,50}?(?:\p{Lu}{2}|\))\s*(?:[-–—]+\s|[—:|])|\([^\n()]{2,30}\)|【[^\n】]{2,20}】")
_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+|\n+|(?<=。)")
_SPELLINGS = {"our": "or", "z": "s", "nce": "nse", "ll": "l", "tre": "ter", "mme": "m", "body": "one", "wards": "ward"}
_SPELLING = re.compile(rf"(?<=..)(?:{'|'.join(_SPELLINGS)})")
_PRIME = (1 << 31) - 1


class Relation(Enum):
    """What a newer text is to an older one."""

    COPY = "copy"
    """It adds nothing: the same facts, perhaps trimmed, respelled or with a credit line."""
    CORRECTION = "correction"
    """The same text with another number."""
    UPDATE = "update"
    """The whole of the older text, and more."""
    OTHER = "other"


@dataclass(frozen=True)
class ComparableText:
    """A text prepared for comparison. The headline is kept apart, since each publisher writes its own."""

    body: str
    title: str | None = None

    @property
    def prose(self) -> str:
        return self.body.removeprefix(f"{self.title}\n\n") if self.title else self.body

    @cached_property
    def tokens(self) -> list[str]:
        return _tokens(self.prose)

    @cached_property
    def words(self) -> list[str]:
        return [_fold(token) for token in self.tokens]

    @cached_property
    def headline(self) -> list[str]:
        return [_fold(token) for token in _tokens(self.title or "")]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def sketch(self) -> tuple[int, ...]:
        """MinHash over runs of three words. Numbers are masked, so that a correction finds what it corrects."""
        import numpy as np

        words = ["#" if _is_number(word) else word for word in self.words[:MAX_WORDS]]
        runs = {" ".join(words[at : at + 3]) for at in range(max(1, len(words) - 2))}
        hashes = np.array([zlib.crc32(run.encode()) for run in runs], dtype=np.uint64)
        return tuple(int(((hashes * a + b) % _PRIME).min()) & 0xFFFF for a, b in _PERMUTATIONS)

    @cached_property
    def names(self) -> tuple[int, ...]:
        """Digests of the words that may name something."""
        found = {_fold(token) for token in self.tokens[:MAX_WORDS] if _may_be_name(token)}
        return tuple(sorted(zlib.crc32(word.encode()) for word in found))

    @cached_property
    def exact_key(self) -> int:
        return _key("exact", self.words, self.headline if len(self.words) < SHORT_WORDS else ())

    @cached_property
    def particulars(self) -> list[str]:
        """Its names and numbers, in order."""
        pairs = zip(self.tokens, self.words, strict=True)
        return list(dict.fromkeys(word for token, word in pairs if _may_be_name(token) or _is_number(word)))

    @cached_property
    def core(self) -> "ComparableText":
        """Without its headline, its dateline and the sentences that are credits."""
        dateline = _DATELINE.match(self.prose)
        sentences = _SENTENCE_END.split(self.prose[dateline.end() if dateline else 0 :])
        kept = [one for one in sentences if not _CREDIT.search(" ".join(_tokens(one)).casefold())]
        return ComparableText(" ".join(kept or sentences))

    @cached_property
    def byline_end(self) -> int:
        """Where the prose starts, after an agency's dateline or a first line that is a credit."""
        line = self.prose[:100].partition("\n")[0]
        if len(line) < 100 and _credit_phrase(line):
            return len(line)
        dateline = _DATELINE.match(self.prose)
        return dateline.end() if dateline and "(" in dateline[0] else 0

    @cached_property
    def footer(self) -> tuple[int, str | None]:
        """Where the closing credits start, and the phrase that shows it."""
        for gap in _SENTENCE_END.finditer(
            self.prose, pos=max(0, len(self.prose) - 10 * _CREDIT_WORDS), concurrent=False
        ):
            rest = self.prose[gap.end() :]
            if (phrase := _credit_phrase(_SENTENCE_END.split(rest)[0])) and _fits_a_credit(_tokens(rest)):
                return gap.start(), phrase
        return len(self.prose), None

    def band_keys(self) -> list[int]:
        return [_key("band", band, self.sketch[band * ROWS : (band + 1) * ROWS]) for band in range(BANDS)]

    def index_keys(self) -> list[int]:
        """Similar texts share some of these.

        Thousands of texts from one template share most bands, so the first names, each with the word before it, are
        keys too.
        """
        words = ["", *("#" if _is_number(word) else word for word in self.words[:MAX_WORDS])]
        named = (at for at, token in enumerate(self.tokens[:MAX_WORDS]) if _may_be_name(token))
        pairs = list(dict.fromkeys((words[at], words[at + 1]) for at in named))[:NAME_KEYS]
        return [_key("names", self.names), *self.band_keys(), *(_key("name", pair) for pair in pairs)]


def likeness(one: Sequence[int], other: Sequence[int]) -> float:
    """The Jaccard similarity that two sketches estimate."""
    return sum(a == b for a, b in zip(one, other, strict=True)) / len(one)


def link_key(page: str) -> int:
    """The index key under which texts with one address meet."""
    return _key("link", page)


def compare(old: ComparableText, new: ComparableText) -> Relation:
    """In doubt it says OTHER: a second extraction costs a few calls, but a wrong merge loses events."""
    old, new = _without_credits(old, new), _without_credits(new, old)
    changes = _changes(old.words, new.words)
    if changes is None:
        return Relation.OTHER
    shared = len(new.words) - sum(len(added) for _, added in changes)
    if shared < 0.7 * min(len(old.words), len(new.words)) or not shared:
        return Relation.OTHER
    numbers: list[tuple[set[str], set[str]]] = []
    reworded = news = lost = 0
    for removed, added in changes:
        gone, come = ({text.words[at] for at in span} for text, span in ((old, removed), (new, added)))
        if _is_credit(old, removed) and _is_credit(new, added):
            continue
        if not (gone and come) and (_is_dateline(old, removed) if gone else _is_dateline(new, added)):
            continue
        if _numbers(gone) != _numbers(come) and all(map(_is_number, (gone | come) - QUALIFIERS)):
            if _is_label(old, removed) and _is_label(new, added):
                return Relation.OTHER
            numbers.append((gone, come))
        elif gone and come:
            if _matters(old, removed, new) or _matters(new, added, old) or _statement(gone) != _statement(come):
                return Relation.OTHER
            reworded += len(added)
        elif _turns_meaning(old, removed) or _turns_meaning(new, added) or _cuts_a_statement(old, removed):
            return Relation.OTHER
        elif len(added) > 3 or _statement(come) or _matters(new, added, old):
            news += len(added)
        elif _matters(old, removed, new):
            lost += len(removed)
    if reworded > len(new.words) / 8 or _headlines_differ(old, new, numbers):
        return Relation.OTHER
    whole = shared >= 0.8 * len(old.words)
    if numbers:
        # More than a few changed figures is the next issue of a regular report.
        few = len({(frozenset(gone), frozenset(come)) for gone, come in numbers}) <= 2
        return Relation.CORRECTION if few and whole else Relation.OTHER
    if news:
        return Relation.UPDATE if whole and not lost else Relation.OTHER
    return Relation.COPY


def _without_credits(text: ComparableText, other: ComparableText) -> ComparableText:
    """Without the byline and the footer that the other text lacks.

    Left in, they would be aligned with a sentence that was cut or added beside them, and the two judged as one change.
    """
    start = 0 if other.byline_end or other.words[:3] == text.words[:3] else text.byline_end
    end, phrase = text.footer
    if phrase == other.footer[1]:
        end = len(text.prose)
    return ComparableText(text.prose[start:end], text.title) if start < end and end - start < len(text.prose) else text


def _credit_phrase(sentence: str) -> str | None:
    """The words that make a whole sentence a credit. Those of "The malware was distributed by Kelder" do not."""
    tokens = _tokens(sentence)
    found = _CREDIT.search(" ".join(tokens).casefold())
    if not found or (found[0] in _ALSO_PROSE and sum(token.islower() for token in tokens) > 1):
        return "©" if sentence.startswith("©") else None
    opens = found.string[: found.start()].count(" ") <= 2
    return found[0] if opens or found[0].startswith(("appeared", "first", "originally", "contributed")) else None


def _changes(old: list[str], new: list[str]) -> list[tuple[range, range]] | None:
    """The runs of words that differ, as positions in each text. None when they lie too far apart to align."""
    head = _common(old, new)
    tail = _common(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > MAX_WORDS:
        return None
    # Without `autojunk` a long text of few distinct words takes minutes.
    steps = SequenceMatcher(None, old, new, autojunk=len(new) > min(500, 5 * len(set(new)))).get_opcodes()
    return [(range(head + a, head + b), range(head + c, head + d)) for kind, a, b, c, d in steps if kind != "equal"]


def _common(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _is_credit(text: ComparableText, span: range) -> bool:
    """Whether these words are a byline or a footer, at either end of the text. No words at all count too."""
    at_an_end = span.start <= 3 or span.stop >= len(text.words) - 3
    # Two credits may open with the same words, which then lie before the run that differs.
    openings = range(max(0, span.start - 2), span.start + 1) if span.start > 3 else [span.start]
    runs = (text.words[start : span.stop] for start in openings)
    fits = at_an_end and _fits_a_credit(text.words[span.start : span.stop])
    return not span or (fits and any(run[1:] and _CREDIT.search(" ".join(run)) for run in runs))


def _fits_a_credit(words: list[str]) -> bool:
    """Whether they are few, with no figures but years and a day."""
    return len(words) <= _CREDIT_WORDS and sum(word[0].isdigit() and len(word) != 4 for word in words) <= 1


def _is_dateline(text: ComparableText, span: range) -> bool:
    """Whether these words are an opening such as "VELMOUTH (Harbour Wire) -"."""
    opening = _DATELINE.match(text.prose) if span.start <= 3 else None
    return bool(opening and len(span) <= len(_tokens(opening[0])))


def _matters(text: ComparableText, span: range, other: ComparableText) -> bool:
    """Whether these words say something that the other text does not."""
    for at in span:
        word = text.words[at]
        by_a_number = any(map(_is_number, text.words[max(0, at - 1) : at + 3]))  # its unit, or which way it went
        prominent = by_a_number or at < LEAD_WORDS or len(text.words) < SHORT_WORDS or word in text.headline
        if word in _NEGATIONS or _may_be_name(text.tokens[at]):
            return True
        if prominent and word not in other.vocabulary and word not in FILLERS:
            return True
    return False


def _turns_meaning(text: ComparableText, span: range) -> bool:
    """Whether a few words that only one text has are a "not", or lengthen a name as in "Orrin Paper"."""
    if not 0 < len(span) <= 3:
        return False
    beside = text.tokens[max(0, span.start - 1) : span.start] + text.tokens[span.stop : span.stop + 1]
    lengthens = all(map(_may_be_name, text.tokens[span.start : span.stop])) and any(map(_may_be_name, beside))
    return lengthens or not _NEGATIONS.isdisjoint(text.words[span.start : span.stop])


def _statement(words: Iterable[str]) -> set[str]:
    """The words that say something, with their British and American spellings made one."""
    return {_SPELLING.sub(lambda found: _SPELLINGS[found[0]], word) for word in words if word not in FILLERS}


def _cuts_a_statement(text: ComparableText, span: range) -> bool:
    """Whether leaving these words out changes a sentence. A shortened copy drops whole ones, or the text's end."""
    if not _statement(text.words[span.start : span.stop]) or span.stop == len(text.words):
        return False
    # The next sentence may open with the same words as the one that is dropped, which shifts the run.
    shifts = (
        by for by in range(4) if text.words[span.start - by : span.start] == text.words[span.stop - by : span.stop]
    )
    edges = ((text.tokens[span.start - by], text.tokens[span.stop - by]) for by in shifts)
    return len(span) <= 3 or all(first.islower() or following.islower() for first, following in edges)


def _is_label(text: ComparableText, span: range) -> bool:
    """Whether a number names something, as in "Flight 370" or "March 3", and counts nothing."""
    before = text.tokens[span.start - 1] if span and span.start else ""
    return before.istitle() and len(before) > 3 and before.lower() not in QUALIFIERS


def _headlines_differ(old: ComparableText, new: ComparableText, corrected: list[tuple[set[str], set[str]]]) -> bool:
    """Whether the headlines tell apart two texts that their bodies do not, as above a stock sentence."""
    explained = set().union(*(gone | come for gone, come in corrected))
    gone = set(old.headline) - set(new.headline) - new.vocabulary - explained
    come = set(new.headline) - set(old.headline) - old.vocabulary - explained
    if not (gone and come):
        return False
    common = len(set(old.headline) & set(new.headline))
    one_template = common >= max(len(gone), len(come))
    named = any(
        _is_number(_fold(token)) or _may_be_name(token) for token in _tokens(new.title or "") if _fold(token) in come
    )
    return len(new.words) < 8 or (one_template and named)


def _tokens(text: str) -> list[str]:
    return list(_TOKEN.findall(unicodedata.normalize("NFKC", text), concurrent=False))


def _fold(token: str) -> str:
    return str(_GROUPING.sub("", token, concurrent=False)) if token[0].isdigit() else token.casefold()


def _is_number(word: str) -> bool:
    return word[0].isdigit() or word in _NUMBER_WORDS


def _numbers(words: Iterable[str]) -> set[str]:
    return set(filter(_is_number, words))


def _may_be_name(token: str) -> bool:
    """A word with a capital or a digit in it, or any word in a script that has no capitals."""
    return not (token.islower() and token.isalpha()) and not _is_number(token.casefold())


def _key(*parts: object) -> int:
    return int.from_bytes(blake2b(repr(parts).encode(), digest_size=8).digest(), "big", signed=True)


_PERMUTATIONS = [(_key("a", n) % (_PRIME - 1) + 1, _key("b", n) % _PRIME) for n in range(BANDS * ROWS)]
