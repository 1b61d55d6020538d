"""Where each token lies in a text that the tokens do not quite spell."""

from collections.abc import Sequence
from itertools import product

from ..text.windows import Range

# The ways back into step, nearest first: tokens that the text lacks, and characters that the tokens lack.
_SKIPS = sorted(product(range(6), range(60)), key=lambda skip: 2 * skip[0] + skip[1])
_ANCHOR = 4


def align(text: str, tokens: Sequence[str]) -> list[Range] | None:
    """One range per token, in order; empty for a token that the text lacks. None if they are different texts."""
    offsets = [at for at, character in enumerate(text) if not character.isspace()]
    letters = "".join(text[at].lower()[0] for at in offsets)
    words = ["".join(letter.lower()[0] for letter in token if not letter.isspace()) for token in tokens]
    found: list[Range] = []
    position = exact = 0

    def take(length: int) -> None:
        nonlocal position
        previous = found[-1][1] if found else 0
        found.append((offsets[position], offsets[position + length - 1] + 1) if length else (previous, previous))
        position += length

    while (index := len(found)) < len(words):
        if letters.startswith(words[index], position):
            take(len(words[index]))
            exact += 1
            continue
        lacking, extra = next((skip for skip in _SKIPS if _in_step(letters, words, position, index, skip)), (1, 0))
        # A token that is spelt differently, such as `` for ", stands for the characters passed over.
        for count in range(lacking):
            take(extra if count == 0 else 0)
        position += 0 if lacking else extra
    return found if 2 * exact >= len(words) else None


def _in_step(letters: str, words: list[str], position: int, index: int, skip: tuple[int, int]) -> bool:
    position, index = position + skip[1], index + skip[0]
    if index >= len(words):
        return index == len(words) and position == len(letters)
    # One short token, such as a full stop, could match by chance.
    anchor = words[index] if len(words[index]) >= _ANCHOR else "".join(words[index : index + 3])[:_ANCHOR]
    return bool(anchor) and letters.startswith(words[index], position) and letters.startswith(anchor, position)
