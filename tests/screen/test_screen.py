"""The screen's rules, with an embedder whose geometry the test knows."""

import re
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest

from eventwire.agents.retrieval import screen
from eventwire.agents.retrieval.screen import Screen
from eventwire.agents.values import Examples, Window
from eventwire.schemas.ontology import EventType, Schema

TOPICS = ({"recall", "recalled", "withdraws", "faulty"}, {"pulled", "shelves"})
RECALL = EventType(name="Recall", description="A maker withdraws a product.")
FAIR = "The choir sang at the summer fair, and the mayor opened the new library."
MATCH = "The maker recalled its faulty kettles."
UNUSUAL = "The kettles were pulled from the shelves."


class Topics:
    """An axis for each topic, and one for texts with none."""

    def __init__(self):
        self.seen = Counter()

    def embed(self, texts):
        self.seen.update(texts)
        rows = np.array([[bool(topic & set(re.findall(r"\w+", text))) for topic in TOPICS] for text in texts])
        rows = np.column_stack([rows, ~rows.any(axis=1)]).astype(np.float32)
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def judge(event_type=RECALL, written=None, embedder=None):
    examples = defaultdict(lambda: written or Examples())
    made = Screen(Schema(name="s", types=(event_type,)), embedder or Topics(), lambda: examples)
    return lambda text, start=0: made(Window(text, start, len(text)))


def test_one_matching_sentence_among_many_keeps_the_window():
    passes = judge()
    assert not passes(f"{FAIR} " * 50)
    assert passes(f"{FAIR} " * 50 + MATCH + f" {FAIR}" * 50)


def test_only_the_window_is_read():
    assert not judge()(f"{MATCH} {FAIR}", start=len(MATCH))


def test_examples_widen_a_type():
    assert not judge()(UNUSUAL)
    assert judge(RECALL.model_copy(update={"examples": ("Toys were pulled.",)}))(UNUSUAL)
    assert judge(written=Examples(sentences=("Toys were pulled.",)))(UNUSUAL)
    assert judge(written=Examples(cues=("pulled",)))(UNUSUAL)


def test_useless_examples_cost_no_event():
    assert judge(written=Examples(sentences=("It happened on Monday.",) * 3, cues=("happened",)))(MATCH)


@pytest.mark.parametrize(
    "text",
    [
        "Der Chor hat am Montag in der alten Mühle gesungen, was alle freute.",
        "Chor singt in alter Scheune",
        "La chorale a chanté lundi, et on a ouvert la bibliothèque.",
        "El coro ha cantado el lunes a las ocho y no ha llovido.",
        "Het koor was in de molen en had een prijs gewonnen, dat is mooi.",
        "Koret sang i parken for at samle penge ind til skolen.",
        "To był koncert, na który przyszło do parku wielu mieszkańców.",
        "Kuoro on laulanut maanantaina vanhassa myllyssä.",
        "Paduan suara itu bernyanyi pada hari Senin.",
        "Хор выступил в понедельник.",
        "合唱团周一演出。",
        "غنت الجوقة يوم الاثنين.",
        f"{FAIR} {FAIR} Die Firma hat den Kocher vom Markt genommen. {FAIR}",
        f"{FAIR} {FAIR}\n\n公司周一召回了水壶。\n\n{FAIR}",
        f"{FAIR} {FAIR} {FAIR} " + "Yhtiö veti vedenkeittimet pois myynnistä maanantaina. " * 3,
    ],
)
def test_other_languages_pass_unread(text):
    embedder = Topics()
    assert judge(embedder=embedder)(text)
    assert not embedder.seen


@pytest.mark.parametrize(
    "text", ["The café in São Tomé was named 北京 by the owner.", f"Summer Fair\n\n{FAIR}", "12 34"]
)
def test_names_headings_and_figures_are_no_other_language(text):
    assert not judge()(text)


@pytest.mark.parametrize("definition", ["Die Firma nimmt ein Produkt vom Markt.", "公司召回产品。"])
def test_a_definition_in_another_language_lets_everything_pass(definition):
    assert judge(EventType(name="Rueckruf", description=definition))(FAIR)


def test_threads_embed_each_word_once():
    embedder = Topics()
    passes = judge(embedder=embedder)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(passes, [FAIR, MATCH] * 100)) == [False, True] * 100
    assert embedder.seen["choir"] == embedder.seen["recalled"] == 1


def test_the_cache_forgets_the_least_recent_words_and_changes_no_answer(monkeypatch):
    monkeypatch.setattr(screen, "MAX_WORDS", 20)
    embedder = Topics()
    passes = judge(embedder=embedder)
    crowd = " and the ".join(map("".join, product("xyz", repeat=4)))
    assert passes(f"The {crowd}. {MATCH}")
    for _ in range(2):
        assert not passes(FAIR)
    assert embedder.seen["choir"] == 1
    assert not passes(f"The {crowd}.")
    assert not passes(FAIR)
    assert embedder.seen["choir"] == 2
