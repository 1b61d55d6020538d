"""Whether a sentence says that its event happened, from English grammar alone.

The judgement starts at the trigger and works outward: its own verb group or noun phrase, then whatever governs that,
then its clause. When in doubt it says `actual`, since a missed alert costs more than a needless one.
"""

import re
from dataclasses import dataclass
from typing import Literal

from . import grammar as english

Modality = Literal["actual", "negated", "hypothetical", "generic"]

REACH = 300
"""Characters read on each side of the trigger."""

_STOP = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Co|No))(?<!\b(?:Inc|Ltd|Mrs))(?<!Corp)[.!?][\"'”’)]*\s+(?=[\"“‘(]?[A-Z\d])"
_SENTENCE_END = re.compile(rf"(?=[.!?]){_STOP}|\n\s*(?![a-z])|[。！？]")
_TURN = re.compile(r";|\b(?:but|however|although|though|whereas)\b")
_TOKEN = re.compile(r"n't\b|\w+?(?=n't\b)|'(?:ll|d|s|re|ve)\b|\w+(?:[-.,]\d+|-\w+)*|[,;:?()—–]")
_CONTRACTED = {"n't": "not", "wo": "will", "ca": "can", "'ll": "will", "'re": "are", "'ve": "have"}


def clause_before(text: str, position: int) -> str:
    """The words from the start of the sentence, or from its last "but", up to a position."""
    return _TURN.split(_sentence_before(text, position))[-1]


def judge_modality(text: str, start: int, end: int, definition: str = "") -> Modality:
    """The modality of the event that `text[start:end]` states. Text that is not English is always `actual`."""
    lead = _sentence_before(text, start)
    rest = text[end : end + REACH]
    stop = _SENTENCE_END.search(rest)
    rest = rest[: stop.start() + 1] if stop else rest
    before, own, after = _tokens(lead), _tokens(text[start : min(end, start + REACH)]), _tokens(rest)
    written = before + own + after
    words = [_plain(word, at) for at, word in enumerate(written)]
    if not own or sum(word in english.FOREIGN for word in words) > sum(word in english.NATIVE for word in words):
        return "actual"
    if not any(word.isascii() for word in own):
        return "actual"
    headline = not re.search(r"[.!?][\"'”’)\s]*$", rest) and len(rest) < REACH
    sentence = _Sentence(words, written, headline)
    modality = sentence.judge(len(before), len(before) + len(own))
    if modality == "hypothetical" and sentence.is_as_far_as(_counting_words(definition), len(before)):
        return "actual"
    return modality


def _counting_words(definition: str) -> set[str]:
    """The words of a type's definition that say what counts, without those of a clause that says what does not."""
    clauses = (_tokens(clause.lower()) for clause in re.split(r"[.;]|\bbut\b", definition))
    excluding = english.NEGATORS | {"no", "n't", "excluded", "exclude", "except", "ignore"}
    return {word for words in clauses if not excluding.intersection(words) for word in words}


def _sentence_before(text: str, position: int) -> str:
    return _SENTENCE_END.split(text[max(0, position - REACH) : position + 1])[-1][:-1]


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'").replace("cannot", "can not"))


def _plain(word: str, at: int) -> str:
    # Capitalised inside a sentence, these are a month and a name.
    return word if at and word in ("May", "Will") else _CONTRACTED.get(word.lower(), word.lower())


@dataclass(frozen=True, slots=True)
class _Sentence:
    words: list[str]
    written: list[str]
    headline: bool

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def judge(self, start: int, end: int) -> Modality:
        inner = next((at for at in range(start + 1, end) if self.word(at) in english.FINITE), None)
        if inner and self.word(start) in english.DETERMINERS:
            start = inner  # "the ransom was paid", taken whole as the trigger
        if self.is_noun(start, end):
            return self.noun(start, end)
        while start < end - 1 and (self.word(start) in english.VERB_GROUP or english.is_adverb(self.word(start))):
            start += 1
        verb, following = self.word(start), self.word(start + 1)
        if following in english.NOBODY and self.word(start + 2) not in english.NOT_NEGATING:
            return "negated"  # "stole nothing"
        if following == "to" and start + 2 < end and verb in english.FAILING | english.INTENDING:
            return self.infinitive(start + 1)  # "failed to pay", taken whole as the trigger
        return self.verb(start)

    def is_as_far_as(self, defined: set[str], trigger: int) -> bool:
        """Whether a future event has reached the stage that its definition counts: agreed, announced or threatened."""
        before = self.words[:trigger]
        if (english.UNSETTLED | english.NEGATORS).intersection(before) - defined:
            return False
        if defined & english.AGREEING - {"deal", "sign", "signs"}:
            # "Acme will buy", and a headline's "Acme to buy", report an agreement too.
            headline_future = self.headline and self.word(trigger - 1) == "to" and not english.INTENDING & set(before)
            if english.AGREEING.intersection(before) or self.word(trigger - 1) == "will" or headline_future:
                return True
        stages = (english.INTENDING | english.CALLING) & defined
        return any(word[:4] == stage[:4] for word in before[-4:] for stage in stages)

    def is_noun(self, start: int, end: int) -> bool:
        first, last, previous = self.word(start), self.word(end - 1), self.word(start - 1)
        if first in english.DETERMINERS and end - start > 1:
            return True
        if first in english.VERB_GROUP or english.is_past(first) or last in english.PREPOSITIONS:
            return False
        if previous in english.DETERMINERS - {"that"} or previous in english.UNREAL | english.FURTHER | {"'s"}:
            return True
        if first.endswith("ing") and (end - start == 1 or self.word(start + 1) in english.DETERMINERS):
            return False
        at = self.group_start(start)
        if any(word in english.VERB_GROUP - english.BE - english.HAVE for word in self.words[at:start]):
            return False
        if start == 0 or previous in english.PREPOSITIONS or english.is_past(previous) or previous in english.DENIAL:
            return True
        if self.word(end) in english.DETERMINERS - {"that"} or self.word(start + 1) in english.DETERMINERS - {"that"}:
            return False
        if self.word(end) in english.FINITE or english.is_past(self.word(end)):
            return True
        opening = self.phrase_start(start)
        agrees = first.endswith("s") != previous.endswith("s")
        if self.word(opening) in english.DETERMINERS - {"that"} and opening < start:
            return not agrees
        return end - start > 1 and not (agrees and not first.endswith("ing"))

    def group_start(self, verb: int) -> int:
        """Where the auxiliaries, negators and adverbs before a verb begin."""
        at = verb
        while self.word(at - 1) in english.VERB_GROUP or english.is_adverb(self.word(at - 1)):
            at -= 1
            if self.word(at) == "to":
                break
        return at

    def phrase_start(self, noun: int) -> int:
        """Where the modifiers and determiner before a noun begin."""
        at = noun
        while at > max(0, noun - 4) and self.word(at) not in english.DETERMINERS:
            word = self.word(at - 1)
            verb = english.is_past(word) and self.word(at - 2) not in english.DETERMINERS and word not in english.UNREAL
            if verb or word in english.PHRASE_ENDS:
                break
            at -= 1
        return at

    def clause_start(self, at: int) -> int:
        while at > 0 and self.word(at - 1) not in english.CLAUSE_OPENERS:
            at -= 1
        return at

    def verb(self, verb: int) -> Modality:
        at = self.group_start(verb)
        group, previous, form = self.words[at:verb], self.word(at - 1), self.word(verb)
        if english.NEGATORS.intersection(group) and not {"only", "just"}.intersection(group):
            if "until" in self.words[verb : verb + 6]:
                return "actual"
            return "hypothetical" if self.word(at - 1) == "or" or self.conditional(at) else "negated"
        if english.MODALS.intersection(group) or {"nearly", "almost"}.intersection(group[-1:]):
            return "hypothetical"
        if group[:1] == ["to"]:
            return self.infinitive(at)
        finite = bool(english.FINITE.intersection(group))
        if not finite and previous in ("and", "or", "nor", ",") and (first := self.first_conjunct(verb)) is not None:
            return self.verb(first)
        if not finite and (form.endswith("ing") or "being" in group):
            return self.governed(at) or self.embedded(at) or self.setting(at)
        if outer := self.embedded(at):
            return outer
        if previous in english.DETERMINERS - {"that"}:
            return self.noun(verb, verb + 2)
        past = english.is_past(form) and not {"is", "are", "be", "gets"}.intersection(group)
        stative = form in english.STATES or (finite and not english.is_past(form) and group[0] in english.BE)
        if past or stative or english.PAST_AUXILIARIES.intersection(group) or "being" in group or form.endswith("ing"):
            return "generic" if english.HABITUAL.intersection(group) else "actual"
        if not finite and (causer := self.causer(at)) is not None:
            return "actual" if english.is_past(self.word(causer)) and self.verb(causer) == "actual" else "hypothetical"
        return "generic" if self.habitual(at) else "actual"

    def infinitive(self, to: int) -> Modality:
        """After "managed to" a verb is a fact; "failed to" denies it; a plan or a purpose leaves it open."""
        head = to - 1
        if self.word(head) in english.FAILING or self.word(head) == "not":
            return "negated"
        if self.word(head) in english.ENTAILING or (self.word(to + 1) == "have" and english.is_past(self.word(to + 2))):
            outer = self.verb(head)
            under_way = self.word(to + 1) == "have" or self.word(head).startswith("continu")
            return "actual" if outer == "generic" and under_way else outer
        if not english.INTENDING.intersection(self.words[max(0, to - 3) : to]):
            for at in range(head, max(self.clause_start(to), to - 12) - 1, -1):
                if self.word(at) in english.MEANS:
                    return self.verb(at)
        return "hypothetical"

    def first_conjunct(self, verb: int) -> int | None:
        """In "could enter the network and steal files", the verb whose auxiliaries this one shares."""
        form = self.word(verb)
        for at in range(verb - 2, max(0, verb - 25), -1):
            word, previous = self.word(at), self.word(self.group_start(at))
            if word in english.CLAUSE_OPENERS - {",", "that"}:
                break
            if word in english.PHRASE_ENDS or word in english.DETERMINERS or english.is_adverb(word):
                continue
            if english.is_past(form):
                if english.is_past(word):
                    return at if self.word(verb - 1) in ("or", "nor") or previous in english.MODALS else None
            elif not form.endswith(("ing", "s")) and previous in english.MODALS | {"to", "did"}:
                return at
        return None

    def causer(self, at: int) -> int | None:
        """The "lets" of "lets attackers steal"."""
        return next(
            (position for position in range(max(0, at - 5), at) if self.word(position) in english.CAUSING), None
        )

    def noun(self, start: int, end: int) -> Modality:
        at = self.phrase_start(start)
        phrase = self.words[at:end]
        if "no" in phrase:
            return "hypothetical" if self.conditional(at) else "negated"
        if english.UNREAL.intersection(phrase) or self.word(end) in ("attempt", "attempts", "risk", "plan", "plans"):
            return "hypothetical"
        if self.is_yet_to_come(at, end):
            return "hypothetical"
        if english.TYPICAL.intersection(phrase) or (self.word(at - 1) == "of" and self.word(at - 2) in english.KINDS):
            return "generic"
        plural = self.word(end - 1).endswith("s") and not self.word(end - 1).endswith(("ss", "is", "us"))
        definite = (self.word(at) in english.DEFINITE and not (plural and self.word(at) == "that")) or "'s" in phrase
        if self.word(at - 1) in english.DENIAL and self.word(at - 2) != "not":
            return "negated"
        if (predicate := self.predicate(end)) and (not definite or self.word(end) != "of"):
            return predicate
        if definite:
            return "actual"
        if self.word(end) in ("could", "would", "might") and not self.narrates(0, at):
            return "hypothetical"
        if outer := self.governed(at) or self.embedded(at):
            return outer
        for verb in range(at - 1, max(self.clause_start(at), at - 4) - 1, -1):
            group = self.words[self.group_start(verb) : verb + 1]
            if self.word(verb) in english.TELLING | english.NOTICING:
                break  # "did not disclose a breach" grants that there was one
            if english.NEGATORS.intersection(group):
                return "negated"
            if english.MODALS.intersection(group):
                return "hypothetical"
        if plural and not self.headline and not any(word[0].isdigit() for word in phrase):
            return self.setting(at) if self.narrates(max(self.clause_start(at), at - 6), end + 6) else "generic"
        return self.setting(at)

    def is_yet_to_come(self, at: int, end: int) -> bool:
        """Whether the noun phrase from `at` is one of "protests ahead", "announced new rallies", "called for a ban"."""
        if self.word(end) in english.LOOMING and self.word(end + 1) not in ("of", "by", "to", "door"):
            return True
        if self.word(at) in english.DEFINITE:
            return False
        nearby = self.words[max(0, at - 2) : end - 1]
        if english.CALLING.intersection(nearby) or (
            self.word(at - 1) == "for" and self.word(at - 2).startswith("call")
        ):
            return True
        return bool(english.ANNOUNCING.intersection(nearby) and english.FURTHER.intersection(nearby))

    def predicate(self, end: int) -> Modality | None:
        """What "the merger was called off" or "the launch will take place" says of its subject."""
        at = end
        while self.word(at) in english.VERB_GROUP or english.is_adverb(self.word(at)):
            at += 1
        group, verb = self.words[end:at], self.word(at)
        if group and (verb in english.AVERTED or (verb, self.word(at + 1)) == ("called", "off")):
            return None if english.NEGATORS.intersection(group) else "negated"
        if verb in english.HAPPENING and english.NEGATORS.intersection(group):
            return "negated"
        if (verb in english.HAPPENING and english.MODALS.intersection(group)) or (group and verb in english.PENDING):
            return "hypothetical"
        return None

    def governed(self, at: int) -> Modality | None:
        """What the words just before a noun or gerund make of it: "without paying", "the risk of a breach"."""
        for word in reversed(self.words[max(self.clause_start(at), at - 4) : at]):
            if word in english.AVERTED or word in ("without", "instead", "rather"):
                return "negated"
            if word in english.PROSPECT:
                return "hypothetical"
            if word in english.FINITE or english.is_past(word):
                break
        return None

    def embedded(self, at: int) -> Modality | None:
        """What the subject and the clauses above make of a statement: "no data", "denied that", "if"."""
        if self.conditional(at) or (self.word(len(self.words) - 1) == "?" and self.word(0) in english.FINITE):
            return "hypothetical"
        start = self.clause_start(at)
        while start > 1 and (self.word(start - 1) == "that" or self.in_list(start - 1, at)):
            start = self.clause_start(start - 1)
        outcome: Modality | None = None
        for position in range(start, at):
            word, following = self.word(position), self.word(position + 1)
            negative = bool({"not", "never", "no"}.intersection(self.words[max(0, position - 3) : position]))
            if word in english.DENIAL:
                outcome = None if negative else "negated"
            elif negative and (word in english.BELIEF or following == "any"):
                outcome = "negated"
            elif word in english.SUPPOSING:
                outcome = "hypothetical"
            elif word in english.NOBODY and following not in english.NOT_NEGATING:
                between = self.words[position:at]
                subject = self.word(position - 1) not in english.PREPOSITIONS and not following[:1].isdigit()
                if subject and "that" not in between and not english.FINITE.intersection(between):
                    outcome = "negated"
            elif word == "and" and (position + 1 == at or following in english.DETERMINERS | english.PRONOUNS):
                outcome = None  # a new statement: "denied any fault and paid the fine"
        return outcome

    def in_list(self, comma: int, verb: int) -> bool:
        """Whether a comma only separates the subjects of "no names, cards or passwords were taken"."""
        rest = self.words[comma + 1 : verb]
        return self.word(comma) == "," and "or" in rest and self.word(comma + 1) not in english.DETERMINERS

    def conditional(self, at: int) -> bool:
        start = self.clause_start(at)
        opener = self.word(start - 1)
        return opener in ("if", "unless", "whether") or (start == 0 and self.word(0) in ("should", "had"))

    def setting(self, at: int) -> Modality:
        """A phrase with no tense of its own takes that of its sentence."""
        for position in range(at - 1, -1, -1):
            if self.word(position) in english.MODALS:
                return "hypothetical"
            if self.narrates(position, position + 1) or self.word(position) in english.PAST_AUXILIARIES:
                return "actual"
        return "generic" if self.habitual(at) else "actual"

    def narrates(self, start: int = 0, end: int | None = None) -> bool:
        """Whether any verb but one of saying is in a past tense."""
        return any(
            word in ("was", "were", "had", "did")
            or (english.is_past(word) and word not in english.TELLING and self.word(at - 1) not in english.ADJECTIVAL)
            for at, word in enumerate(self.words[start:end], start)
        )

    def habitual(self, at: int) -> bool:
        """A present tense states a habit, unless it is a headline's or the sentence is about something particular."""
        if english.HABITUAL.intersection(self.words[self.clause_start(at) : at + 4]):
            return True
        if self.headline or english.NOW.intersection(self.words) or self.narrates():
            return False
        start = self.clause_start(at)
        clause = self.written[max(1, start) : at + 8]
        if any(word[0].isdigit() or (word[0].isupper() and not word.isupper()) for word in clause):
            return False
        first = self.word(0)
        particular = first in english.DEFINITE or (
            at == 1 and not first.endswith("s") and first not in english.PRONOUNS
        )
        return start > 0 or not particular
