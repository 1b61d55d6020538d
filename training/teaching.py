"""Making a corpus of unlabelled texts: a teacher labels them, and writes more for the types that stay rare."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..agents.retrieval.further_sentences import WITH_EVENTS, FurtherSentences
from ..evaluation.labels import Passage
from ..evaluation.rows import RecordRow
from ..review.training_data import WORTH_TRYING
from ..schemas.document import Document
from ..schemas.errors import ConfigurationError, EventwireError, InputError
from ..service.teacher import Teacher
from ..text.windows import sentences, windows
from .corpus import Corpus, unlabelled, without_repeats
from .examples import WINDOW
from .progress import Progress
from .verdict import FEW_EVENTS, FEW_OF_A_TYPE

FIRST_TEXTS = 25
FIRST_SHARE = 0.05
"""Where this share of the texts has no event, all of them are unlikely to have enough."""


def check_enough(corpus: Corpus) -> None:
    """A long text counts once for each of its windows, and a sentence seldom holds more than one event."""
    texts = [passage.text for passage in corpus.passages]
    window_count = sum(len(windows(text, WINDOW)) for text in texts)
    sentence_count = sum(len(sentences(text)) for text in texts)
    if window_count < WORTH_TRYING or sentence_count < FEW_EVENTS:
        raise ConfigurationError(
            f"{corpus.origin}: too little text (different texts: {len(texts):,}, sentences: {sentence_count:,}). "
            f"A student needs at least {WORTH_TRYING} texts with {FEW_EVENTS} sentences in all; add more. "
            "The teacher was not asked."
        )


def label_texts(teacher: Teacher, corpus: Corpus, progress: Progress) -> None:
    """The passages are in the random order that `limit` leaves, so the first ones are a fair sample."""
    count = max(FIRST_TEXTS, round(FIRST_SHARE * len(corpus.passages)))
    first, rest = corpus.passages[:count], corpus.passages[count:]
    labelled = _labelled(teacher, first, corpus.failures, "Labelling the first texts", progress)
    if len(corpus.failures) > len(labelled):
        raise EventwireError(
            f"{teacher.model} failed on {len(corpus.failures):,} of the first {len(first):,} texts, so it was given no "
            f"more: {corpus.failures[0]}. Check it with `eventwire doctor`, or name another teacher."
        )
    if not any(passage.events for passage in labelled):
        raise ConfigurationError(
            f"{teacher.model} found no event of the schema {teacher.target.snapshot.ontology.name} in "
            f"{len(labelled):,} texts drawn from {corpus.origin}, so it was given no more. Check that the texts tell "
            "of such events and that the definitions describe them, or name another teacher. --seed draws other texts."
        )
    corpus.passages = labelled + _labelled(teacher, rest, corpus.failures, "Labelling the other texts", progress)


def rare_types(teacher: Teacher, learned: Iterable[Passage]) -> dict[str, int]:
    """Each with the number of its events."""
    counts = Counter(label.event_type for passage in learned for label in passage.events)
    names = [event_type.name for event_type in teacher.target.snapshot.ontology.types]
    return {name: counts[name] for name in names if counts[name] < FEW_OF_A_TYPE}


def sentences_for(teacher: Teacher, rare: Mapping[str, int]) -> list[FurtherSentences]:
    snapshot = teacher.target.snapshot
    types = [event_type for event_type in snapshot.ontology.types if event_type.name in rare]
    return [FurtherSentences(snapshot, each, near_misses) for each in types for near_misses in (False, True)]


def add_sentences(teacher: Teacher, corpus: Corpus, rare: Mapping[str, int], progress: Progress) -> None:
    """What a sentence was written for is not its label: the teacher reads it like any other."""
    wanted = sentences_for(teacher, rare)
    documents: list[Document] = []
    with progress("Writing further sentences", len(wanted)) as advance:
        for asked, written in zip(wanted, teacher.write(wanted), strict=True):
            documents += written if asked.near_misses else written[: WITH_EVENTS - rare[asked.event_type.name]]
            advance(1)
    together = without_repeats(Corpus(corpus.origin, [*corpus.passages, *unlabelled(documents, "written")]))
    new = together.passages[len(corpus.passages) :]
    corpus.written = _labelled(teacher, new, corpus.failures, "Labelling further sentences", progress)


def _labelled(
    teacher: Teacher, passages: Sequence[Passage], failures: list[str], stage: str, progress: Progress
) -> list[Passage]:
    """A text that was not read to its end would teach that the events which it missed are none."""
    if not passages:
        return []
    by_text = {passage.text: passage for passage in passages}
    labelled = []
    with progress(stage, len(passages)) as advance:
        for result in teacher.label([passage.document for passage in passages]):
            if isinstance(result, InputError):
                failures.append(str(result))
            elif (record := result.record).status != "done":
                failures.append((record.error or record.status).rstrip("."))
            else:
                answer = RecordRow.model_validate(record.model_dump()).passage(teacher.model, 0, predicted=False)
                labelled.append(replace(by_text[record.text], events=answer.events))
            advance(1)
    return labelled
