"""Teaching a student happenings, on the mentions that taggers find in articles which they have not seen."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...agents.strategies.student.answers import article_of, events_of
from ...agents.strategies.student.tagging import tag
from ...agents.strategies.student.vectors import CENTRE, PROJECTION, vectors_of
from ...agents.values import Window
from ...evaluation.key import KeyedHappening
from ...llm.local.networks import Networks
from ...schemas.local import Floats
from ..corpus import is_partial
from ..examples import TrainingWindow
from .answers import Answers, reported

if TYPE_CHECKING:
    from .heads import KeyedArticle

LEAST_ARTICLES = 150
"""With fewer whose news has a subject, the ranker that serves every schema does better."""
COMPONENTS = 96
_SAMPLED_WORDS = 40_000

Key = Mapping[str, Sequence[KeyedHappening]]


def happenings_of(text: TrainingWindow, key: Key) -> Sequence[KeyedHappening] | None:
    """None where they are unknown. A key covers every article, though not a lone sentence that it leaves out."""
    article_id = text.passage.document.source_id or ""
    if text.start or is_partial(text.passage):
        return None
    if found := key.get(article_id) or reported(text.labels, article_id):
        return found
    has_none = all(label.modality not in ("actual", None) for label in text.labels)
    return [] if has_none or (key and len(text.sentences) > 1) else None


def can_learn(texts: Sequence[TrainingWindow], key: Key) -> bool:
    with_news = (any(line.main and line.names for line in happenings_of(text, key) or ()) for text in texts)
    return sum(with_news) >= LEAST_ARTICLES


def principal_components(vectors: Sequence[Floats], seed: int) -> dict[str, Floats]:
    share = _SAMPLED_WORDS / sum(map(len, vectors))
    chance = np.random.default_rng(seed)
    sample = np.concatenate([text[chance.random(len(text)) < share] for text in vectors]).astype(np.float32)
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + 1e-4
    sample = (sample - centre) / spread
    variances, directions = np.linalg.eigh(sample.T @ sample / len(sample))
    whitened = directions[:, -COMPONENTS:] / np.sqrt(np.maximum(variances[-COMPONENTS:], 1e-3))
    return {CENTRE: centre, PROJECTION: np.asarray(whitened / spread[:, None], np.float32)}


def keyed_articles(
    texts: Sequence[TrainingWindow], vectors: Sequence[Floats], key: Key, tagger_for: Callable[[int], Networks]
) -> "list[KeyedArticle]":
    """`tagger_for` gives a tagger that has not learned from the text of that number."""
    from .heads import KeyedArticle

    found = []
    for number, (text, encoded) in enumerate(zip(texts, vectors, strict=True)):
        if (happenings := happenings_of(text, key)) is None:
            continue
        networks, document, words = tagger_for(number), text.passage.document, encoded.astype(np.float32)
        window = Window(document.text, 0, text.sentences[-1].end, document.title, document.published)
        schema = networks.card.ontology
        events = [event for event, _ in events_of(networks.card, schema, window, tag(networks, text.sentences, words))]
        if events:
            article = article_of(window, events, schema)
            answers = Answers(article, document.source_id or "", text.labels, happenings)
            found.append(KeyedArticle(number, answers, vectors_of(networks, article, text.sentences, words)))
    return found
