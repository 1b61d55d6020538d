"""A local model whose every answer is scripted, with weights that believe it."""

import zlib

import numpy as np

from eventwire.agents.strategies.local.ranking import Regression, Weights
from eventwire.schemas.local import Answer, Entailment, Reading
from eventwire.text.english.words import content_words, stem, words_of

RECALL = r"""
types:
  Recall:
    description: A maker recalls a product.
    roles:
      company: who recalls it
      product: what is recalled
      units: {description: how many, type: int, many: false}
      price: {description: how much each cost, type: float}
      batch: {description: which batch, pattern: 'B-\d+'}
      voluntary: {description: whether the recall is voluntary, type: bool, many: false}
      hazard: {choices: [fire, choking], many: false}
"""
TEXT = "Norvale recalled 1,200 kettles and toasters of batch B-17, sold at $19.50."


def pieces(text):
    return [(word.start, word.end) for word in words_of(text)]


class Scripted:
    """Embeds a text as its bag of stems, says yes unless told not to, and marks triggers and answers in its states."""

    def __init__(self, answers=None, no=(), triggers=("recalled", "recall")):
        self.answers = answers or {}
        self.no = no
        self.triggers = triggers
        self.prompts = []
        self.passages = []

    def prepare(self):
        """There is nothing to download."""

    def embed(self, texts):
        def vector(text):
            stems = [stem(word) for word in content_words(text)] or [""]
            total = sum(np.random.default_rng(zlib.crc32(root.encode())).normal(size=256) for root in stems)
            return total / np.linalg.norm(total)

        return np.array([vector(text) for text in texts], np.float32)

    def entail(self, agent, statements):
        self.prompts += [statement.text for statement in statements]
        self.passages += [statement.passage for statement in statements]
        return [self._entailment(statement) for statement in statements]

    def answer(self, agent, questions):
        return [self._reading(question) for question in questions]

    def _refuses(self, prompt):
        return any(words in prompt for words in self.no)

    def _entailment(self, statement):
        words = [word.lower for word in words_of(statement.passage)]
        marks = np.array([[word in self.triggers] for word in words], np.float32)
        odds = -9.0 if self._refuses(statement.text) else 5.0
        return Entailment(odds, pieces(statement.passage), np.hstack([self.embed(words), marks]), marks * 0)

    def _reading(self, question):
        answers = [
            Answer(at, at + len(words), 8.0)
            for asked, words in self.answers.items()
            if asked in question.text.lower() and (at := question.passage.find(words)) >= 0
        ]
        places = pieces(question.passage)
        inside = [[any(found.start <= start < found.end for found in answers)] for start, _ in places]
        states = np.array(inside, np.float32)
        return Reading(answers, places, states.repeat(2, axis=1), states, np.zeros((len(places), len(places), 1)))


class Marked:
    """A ranker that believes the scripted marks, which end each row. Of equals, the reader's own answer comes first."""

    mean, spread = np.zeros(257), np.ones(257)

    def __init__(self, marks):
        self._marks = marks

    def log_odds(self, rows):
        return np.where(rows[:, -self._marks :].all(axis=1), 4.0, -9.0) - np.arange(len(rows)) * 0.01


WEIGHTS = Weights(
    similarity=Regression({"": -6, "nearest": 8}),
    trigger=Marked(1),
    confidence=Regression({"": -3, "ranked": 0.5, "entailed": 0.2, "like_example": 9}),
    argument=Marked(2),
    number=Regression({"": -2, "ranked": 0.5, "entailed": 0.5}),
    choice=Regression({"": 0, "entailed": 1}),
)
