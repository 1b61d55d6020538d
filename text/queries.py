"""Reading what a user types into a search box. Nothing is an error."""

import re
from typing import NamedTuple

from .english.words import FUNCTION_WORDS

MAX_CHARACTERS, MAX_TERMS = 500, 12

_TERM = re.compile(r"""([-–—−](?=[^\W\d]|["“„«]))?(?:["“„«]([^"“”»]*)["“”»]?|([^\s"“”„«»]+))""")
_LETTER = re.compile(r"[^\W_]")
_ASKING = frozenset({"which", "who", "what", "when", "where", "how", "did", "does", "were", "has", "have", "any"})
_VAGUE = frozenset({"happened", "been", "got", "do", "know", "news", "recently"})


class Term(NamedTuple):
    """What was typed between two spaces or two quotation marks."""

    text: str
    is_prefix: bool = False


class Query(NamedTuple):
    required: list[list[Term]]
    """One of each."""
    excluded: list[Term]

    @property
    def has_operators(self) -> bool:
        return bool(self.excluded) or any(options[1:] for options in self.required)

    def any_word(self) -> str:
        """A query for whatever has one of its terms."""
        return " OR ".join(f'"{term.text}"' for options in self.required for term in options)


def parse(typed: str) -> Query:
    """Words and "phrases", with OR between them, - or NOT before one, and * after one."""
    query, operator = Query([], []), ""
    found = _TERM.findall(typed[:MAX_CHARACTERS])
    found = [(minus, phrase, word) for minus, phrase, word in found if _LETTER.search(phrase + word)]
    is_question = len(found) > 2 and (typed.rstrip().endswith("?") or found[0][2].lower() in _ASKING)
    for place, (minus, phrase, word) in enumerate(found):
        is_between = word in ("AND", "OR", "or") and place > 0
        if (is_between or word == "NOT") and place < len(found) - 1:
            operator = word.upper()
            continue
        if is_question and _only_asks(word.rstrip("?,"), is_first=not place):
            continue
        term = Term(phrase or word, is_prefix=word.rstrip(")").endswith("*") and len(_LETTER.findall(word)) > 2)
        if minus or operator == "NOT":
            query.excluded.append(term)
        elif operator == "OR" and query.required:
            query.required[-1].append(term)
        else:
            query.required.append([term])
        operator = ""
        if sum(map(len, query.required)) + len(query.excluded) == MAX_TERMS:
            break
    return query


def _only_asks(word: str, is_first: bool) -> bool:
    """Capitals make a name of "WHO" or "US"."""
    spelt = word.lower() if is_first and word.istitle() else word
    return spelt in _ASKING or spelt in _VAGUE or spelt in FUNCTION_WORDS
