"""Training from end to end: encode, fit, calibrate, save, and score on what was held out."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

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
from .examples import TrainingWindow
from .folder import write_student
from .progress import Progress

_TEXTS_AT_ONCE = 32


@dataclass
class TrainingResult:
    student: Student
    learned: list[TrainingWindow]
    held_out: list[Passage]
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

    def run(self, corpus: Corpus) -> TrainingResult:
        learned_passages, held_out = hold_out(corpus, self.hold_out, self.seed)
        learned, checked = (examples.texts_of(part, self.schema) for part in (learned_passages, held_out))
        labels = [label for text in learned for label in text.labels]
        card = ModelCard(
            ontology=self.schema,
            encoder=self.encoder,
            tiers=examples.tiers_of(self.schema, labels),
            modalities=examples.modalities_of(labels),
            learned_from=f"{len(labels):,} events in {len(learned_passages):,} texts of {self.credit or corpus.origin}",
        )
        vectors = self._encode([*learned, *checked])
        weights = pack(self._fit(card, learned, vectors[: len(learned)], corpus.reviewed))
        card = _changed(card, weights_sha256=hashlib.sha256(weights).hexdigest())
        networks = Networks(Student(card, weights), str(self.folder))
        triggers, arguments = calibrate(networks, checked, vectors[len(learned) :])
        outcome = TrainingResult(
            Student(_changed(card, triggers=triggers, arguments=arguments), weights), learned, held_out
        )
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
        self, card: ModelCard, texts: Sequence[TrainingWindow], vectors: Sequence[Floats], reviewed: set[str]
    ) -> dict[str, Floats]:
        from .fitting import Fitting  # torch takes seconds to import, so every refusal comes first

        fitting = Fitting(card, list(examples.examples_of(texts, card, reviewed)), vectors, self.seed)
        with self.progress(f"Learning ({fitting.device.type})", fitting.steps) as advance:
            return fitting.run(advance)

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


def _changed(card: ModelCard, **changes: object) -> ModelCard:
    return ModelCard.model_validate(card.model_dump() | changes)
