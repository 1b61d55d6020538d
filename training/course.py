"""Training from end to end: encode, fit, calibrate, save, and score on what was held out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..agents.strategies.student.sentences import spelled
from ..evaluation.labels import Passage
from ..evaluation.scoring import RunScores, score
from ..llm.local.encoder import DEFAULT, describe_published, open_encoder
from ..llm.local.networks import Networks
from ..llm.local.packing import pack
from ..profiles.snapshots import resolve_choices
from ..schemas.errors import ConfigurationError, EventwireError
from ..schemas.local import Floats
from ..schemas.ontology import Schema
from ..schemas.student import Encoder, ModelCard, Student
from ..settings.profile import Choices
from . import examples, trial
from .calibration import calibrate
from .corpus import Corpus, hold_out
from .examples import Example, TrainingWindow
from .folder import write_student
from .happenings import student as happenings
from .progress import Progress

if TYPE_CHECKING:
    from .happenings.heads import KeyedArticle

_TEXTS_AT_ONCE = 32


@dataclass
class TrainingResult:
    student: Student
    learned: list[TrainingWindow]
    held_out: list[Passage]
    knows_happenings: bool
    results: list[RunScores] = field(default_factory=list)
    """The student's, and then the zero-shot method's. Empty if nothing was held out."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Course:
    schema: Schema
    folder: Path
    encoder: Encoder
    hold_out: float
    seed: int
    compares: bool
    credit: str | None
    progress: Progress
    keyed: "list[KeyedArticle]" = field(default_factory=list)
    """Those that it has learned happenings from, which the ranker for every schema can learn from too."""

    def run(self, corpus: Corpus) -> TrainingResult:
        learned_passages, held_out = hold_out(corpus, self.hold_out, self.seed)
        learned, checked = (examples.texts_of(part, self.schema) for part in (learned_passages, held_out))
        labels = [label for text in learned for label in text.labels]
        card = ModelCard(
            ontology=self.schema,
            encoder=self.encoder,
            tiers=examples.tiers_of(self.schema, labels),
            modalities=examples.modalities_of(labels),
            learned_from=f"{len(labels):,} events in {len(learned_passages):,} texts of {self.credit or corpus.credit}",
        )
        vectors = self._encode([*learned, *checked])
        learned_vectors = vectors[: len(learned)]
        tagged = list(examples.examples_of(learned, card, corpus.reviewed))
        tensors = self._fit("Learning", card, tagged, learned_vectors)
        triggers, arguments = calibrate(self._networks(card, tensors), checked, vectors[len(learned) :])
        card = _changed(card, triggers=triggers, arguments=arguments)
        if knows_happenings := happenings.can_learn(learned, corpus.key):
            tensors |= self._learn_happenings(card, learned, tagged, learned_vectors, corpus.key)
        outcome = TrainingResult(_student(card, tensors), learned, held_out, knows_happenings)
        write_student(outcome.student, self.folder)
        if held_out:
            self._examine(outcome)
        return outcome

    def _encode(self, texts: Sequence[TrainingWindow]) -> list[Floats]:
        encoder = open_encoder(self.encoder)
        encoder.part.get()  # a download has a progress bar of its own
        words = [[spelled(text.passage.text, sentence) for sentence in text.sentences] for text in texts]
        vectors = []
        with self.progress("Reading", sum(len(sentence) for text in words for sentence in text)) as advance:
            for first in range(0, len(words), _TEXTS_AT_ONCE):
                for encoded in encoder.encode(words[first : first + _TEXTS_AT_ONCE]):
                    vectors.append(encoded.astype(np.float16))
                    advance(len(encoded))
        return vectors  # type: ignore[return-value]

    def _fit(
        self, stage: str, card: ModelCard, tagged: Sequence[Example], vectors: Sequence[Floats], *members: int
    ) -> dict[str, Floats]:
        from .fitting import Fitting  # torch takes seconds to import, so every refusal comes first

        fitting = Fitting(card, tagged, vectors, self.seed, *members)
        with self.progress(f"{stage} ({fitting.device.type})", fitting.steps) as advance:
            return fitting.run(advance)

    def _learn_happenings(
        self,
        card: ModelCard,
        texts: Sequence[TrainingWindow],
        tagged: Sequence[Example],
        vectors: Sequence[Floats],
        key: happenings.Key,
    ) -> dict[str, Floats]:
        """The student's own mentions of its training texts are too good to learn from, so each half tags the other."""
        from .happenings.heads import fit_heads

        components = happenings.principal_components(vectors, self.seed)
        halves = [[example for example in tagged if example.text % 2 != half] for half in (0, 1)]
        taggers = [
            self._networks(card, self._fit(f"Learning from half {number}", card, half, vectors, 1) | components)
            for number, half in enumerate(halves, 1)
        ]
        with self.progress("Learning happenings", 2) as advance:
            keyed = happenings.keyed_articles(texts, vectors, key, lambda number: taggers[number % 2])
            self.keyed.extend(keyed)
            advance(1)
            return components | fit_heads(keyed, self.seed, with_values=True)

    def _networks(self, card: ModelCard, tensors: dict[str, Floats]) -> Networks:
        return Networks(_student(card, tensors), str(self.folder))

    def _examine(self, outcome: TrainingResult) -> None:
        """The student is read back from its folder, so that the scores are those that `eval` would give it."""
        methods = {"student": Choices(ontology=self.schema, models={"student": str(self.folder.resolve())})}
        if self.compares:
            methods["zero-shot"] = Choices(ontology=self.schema, method={"zero_shot": True})
        runs = []
        for name, choices in methods.items():
            try:
                runs.append(trial.run(name, resolve_choices(choices), outcome.held_out, self.progress))
            except EventwireError as error:
                if not runs:
                    raise
                outcome.notes.append(f"The zero-shot method could not be scored: {error}")
        outcome.results = score(runs, self.seed)


def check_installed() -> None:
    if find_spec("torch") is None:
        raise ConfigurationError("training needs torch; install it with `pip install 'eventwire[train]'`")


def choose_encoder(name: str | None) -> Encoder:
    """The middle layers tag best: the last ones serve the task that the model was trained on."""
    if name in (None, DEFAULT.name):
        return DEFAULT
    recorded, revision, depth = describe_published(str(name))
    last = depth if depth <= 6 else round(depth * 2 / 3)
    upper, lower = (tuple(range(max(1, top - 2), top + 1)) for top in (last, last - 3))
    return Encoder(name=recorded, revision=revision, layers=(lower, upper) if lower else (upper,))


def _student(card: ModelCard, tensors: dict[str, Floats]) -> Student:
    weights = pack(tensors)
    return Student(_changed(card, weights_sha256=hashlib.sha256(weights).hexdigest()), weights)


def _changed(card: ModelCard, **changes: object) -> ModelCard:
    return ModelCard.model_validate(card.model_dump() | changes)
