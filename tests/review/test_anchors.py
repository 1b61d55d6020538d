import random

import pytest

from eventwire.text.anchors import carry_in_sentence, places_of

WORDS = ["the", "firm", "said", "файлы", "😀", "stole", "on", "a", "ledger", "Acme's", "48,000", "from", "gang"]


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [
        ("apple", "Applebee's and Apple", ["Apple"]),
        ("Acme's  files", "Acme’s\r\nfiles", ["Acme’s\r\nfiles"]),
        ("腾讯", "黑客攻击了腾讯公司", ["腾讯"]),
        ("(a+", "so (a+ b", ["(a+"]),
        (" ", "a b", []),
    ],
)
def test_typed_words_are_found(words, text, found):
    assert [text[start:end] for start, end in places_of(words, text)] == found


def test_a_span_follows_its_sentence_and_never_lands_in_another():
    rng = random.Random(14)
    for _ in range(200):
        sentences = [
            f"Firm{number} {' '.join(rng.choices(WORDS, k=4))} breached {rng.choice(WORDS)} it." for number in range(6)
        ]
        own = rng.choice(sentences)
        kept = [sentence for sentence in sentences if rng.random() < 0.7]
        rng.shuffle(kept)
        old, new = " ".join(sentences), rng.choice(["", "Updated. "]) + rng.choice([" ", "\r\n\r\n"]).join(kept)
        start = old.index(own) + own.index("breached")
        expected = new.index(own) + own.index("breached") if own in kept else None
        place = carry_in_sentence((start, start + 8), old, new)
        assert (place and place[0]) == expected, (old, new, own)
