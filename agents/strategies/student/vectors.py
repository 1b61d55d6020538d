"""The encoder's vectors for an article's spans, as a student's heads for happenings take them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from ....incidents.article import Article
from ....incidents.entities.spotting import Spot
from ....incidents.happenings.network import Vectors
from ....schemas.local import Floats
from ....schemas.student import StudentNetworks
from .sentences import Sentence, spelled, split

CENTRE, PROJECTION = "words/centre", "words/projection"
"""The tensors that take a word's vector to its principal components."""


def vectors_of(networks: StudentNetworks, article: Article, sentences: Sequence[Sentence], words: Floats) -> Vectors:
    """`words` are those of the text's sentences. The headline is encoded here."""
    headline = split(article.headline)
    encoded = {"text": (sentences, words)}
    if headline:
        encoded["title"] = headline, networks.encode([spelled(article.headline, sentence) for sentence in headline])
    centre, projection = networks.ranker[CENTRE], networks.ranker[PROJECTION]
    places = {field: [word for part in parts for word in part.words] for field, (parts, _) in encoded.items()}
    reduced = {field: (vectors - centre) @ projection for field, (_, vectors) in encoded.items()}

    def mean(spans: Sequence[Spot]) -> Floats:
        rows = []
        for span in spans:
            own = places.get(span.field, [])
            first = bisect_right(own, span.start, key=lambda word: word[1])
            last = bisect_left(own, span.end, key=lambda word: word[0])
            rows += [reduced[span.field][first:last].mean(axis=0)] if first < last else []
        return np.asarray(np.mean(rows, axis=0) if rows else np.zeros(projection.shape[1]), np.float32)

    return mean
