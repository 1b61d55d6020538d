"""A student, ready to run."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence

import numpy as np

from ...schemas.local import Floats
from ...schemas.student import REACH, Integers, Student, StudentRef, damaged
from . import heads
from .encoder import open_encoder, source_of
from .graph import open_session
from .packing import unpack

KEPT = 8
"""Students that a process keeps loaded."""

_loaded: OrderedDict[str, "Networks"] = OrderedDict()
_loading = threading.Lock()


class Networks:
    """Implements `StudentNetworks`."""

    def __init__(self, student: Student, source: str) -> None:
        self.card = student.card
        self._encoder = open_encoder(self.card.encoder)
        try:
            tensors = unpack(student.weights)
            self.ranker = {name: tensors.pop(name) for name in list(tensors) if "/" in name}
            self._triggers = open_session(heads.trigger_graph(tensors))
            self._arguments = open_session(heads.argument_graph(tensors, self.card))
            self._try_out(len(tensors["centre"]))
        except Exception as error:  # safetensors, numpy and ONNX Runtime each raise their own
            raise damaged(source, "its weights do not fit its card") from error

    def prepare(self) -> None:
        self._encoder.part.get()

    def encode(self, sentences: Sequence[Sequence[str]]) -> Floats:
        return next(self._encoder.encode([sentences]))

    def tag_triggers(self, words: Floats, topic: Floats, mask: Floats) -> tuple[Floats, Floats]:
        scores, memory = self._triggers.run(None, {"words": words, "topic": topic, "mask": mask})
        return scores, memory

    def tag_arguments(
        self, memory: Floats, mask: Floats, distances: Integers, tiers: Sequence[int]
    ) -> tuple[Floats, Floats]:
        inputs = {"memory": memory, "mask": mask, "distances": distances, "tiers": np.array(tiers, np.int64)}
        scores, classes = self._arguments.run(None, inputs)
        return scores, classes

    def _try_out(self, width: int) -> None:
        card, word, mask = self.card, np.ones((1, 1, width), np.float32), np.ones((1, 1), np.float32)
        triggers, memory = self.tag_triggers(word, word[0], mask)
        arguments, classes = self.tag_arguments(memory, mask, np.array([[REACH]]), [len(card.tiers) - 1])
        sizes = (triggers.size, arguments.size, classes.size)
        expected = (1 + 4 * len(card.ontology.types), 1 + 4 * len(card.roles), card.class_count)
        if sizes != expected or not np.isfinite(triggers).all() or not np.isfinite(arguments).all():
            raise ValueError(f"its heads give {sizes} scores for {expected}")


def open_student(reference: StudentRef, fetch: Callable[[], Student]) -> Networks:
    """The process's one copy. Its encoder is not loaded yet."""
    with _loading:
        if reference.id not in _loaded:
            _loaded[reference.id] = Networks(fetch(), reference.source)
        _loaded.move_to_end(reference.id)
        if len(_loaded) > KEPT:
            _loaded.popitem(last=False)
        return _loaded[reference.id]


def describe_student(reference: StudentRef) -> str:
    """For `doctor`. It requests nothing."""
    card, source = open_student(reference, reference.read).card, source_of(reference.encoder)
    state = f"ready in {source.converted}" if source.converted.is_dir() else "will be fetched on first use"
    return f"{reference.name} ({reference.source}), learned from {card.learned_from}\n{source.name}: {state}"
