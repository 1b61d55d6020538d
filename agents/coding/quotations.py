"""Drafted code without the article's words, so that a message may carry it: each string becomes `@START:END`."""

import ast
import re

_STRING_OR_PLACE = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")(:?)|@(\d+):(\d+)""")


def as_offsets(code: str, text: str) -> str | None:
    """None if a value is not in the text. Keys are the form's own words, and stay."""
    pieces, copied = [], 0
    for match in _STRING_OR_PLACE.finditer(code):
        literal, is_key = match[1], match[2]
        if literal is None:
            return None
        if not is_key:
            words = ast.literal_eval(literal) if "\\" in literal else literal[1:-1]
            start = text.find(words)
            if start < 0:
                return None
            pieces += [code[copied : match.start()], f"@{start}:{start + len(words)}"]
            copied = match.end()
    return "".join(pieces) + code[copied:]


def with_words(code: str, text: str) -> str:
    return _STRING_OR_PLACE.sub(lambda match: match[0] if match[1] else repr(text[int(match[3]) : int(match[4])]), code)
