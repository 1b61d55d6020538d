"""What a student learns from: labelled files, the store's reviewed and answered articles, or a teacher's texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from ..evaluation import naming, reading
from ..evaluation.key import KeyedHappening
from ..evaluation.labels import Passage
from ..evaluation.rows import RecordRow
from ..review.training_data import Lesson
from ..schemas.document import Document
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.ontology import Schema
from ..schemas.value import digest

MAX_CHARACTERS = 5_000_000
"""Of all texts together. Their words' vectors then take about 3 GB."""
MAX_HELD_OUT = 100_000
"""Characters. More would change no verdict, and the zero-shot method has to read them too."""


@dataclass
class Corpus:
    origin: str
    passages: list[Passage]
    reviewed: set[str] = field(default_factory=set)
    """The ids of those that a person checked, where the rest are a model's answers."""
    key: dict[str, list[KeyedHappening]] = field(default_factory=dict)
    """By an article's id, the happenings that it tells of."""
    is_from_store: bool = False
    teacher: str | None = None
    written: list[Passage] = field(default_factory=list)
    """Sentences that a model wrote. They are unlike real text, so they are never held out."""
    failures: list[str] = field(default_factory=list)
    """For each text that the teacher could not label, why."""
    errors: list[InputError] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def credit(self) -> str:
        written = f", and wrote {len(self.written):,} of them" if self.written else ""
        return f"{self.origin} ({self.teacher} labelled the texts{written})" if self.teacher else self.origin


def is_partial(passage: Passage) -> bool:
    """Whether nothing is known of the words that have no label."""
    return passage.marked and not passage.complete


def from_files(paths: Sequence[Path], schema: Schema, wanted: naming.Wanted | None) -> Corpus:
    corpus = Corpus(", ".join(path.name for path in paths), [])
    for number, path in enumerate(paths):
        dataset = reading.read_labels(path, naming.role_lookup(schema))
        dataset.notes.clear()  # they are about scoring
        if wanted:
            naming.keep_types(dataset, wanted)
        naming.check_coverage(dataset, schema)
        corpus.errors += dataset.errors
        corpus.notes += [note.replace("count as missed", "are not learned") for note in dataset.notes]
        for passage in dataset.passages:
            # Rows without an id go by their line, which the next file has too.
            is_own_group = passage.group == passage.id
            group = f"{number}:{passage.group}" if is_own_group else passage.group
            corpus.passages.append(replace(passage, id=f"{number}:{passage.id}", group=group))
    return without_repeats(corpus)


def from_lessons(lessons: Sequence[Lesson]) -> Corpus:
    passages = []
    for lesson in lessons:
        row = lesson.record.model_dump(include={"id", "text", "title", "published"})
        passage, rejected = (
            RecordRow.model_validate(row | {"events": [event.model_dump() for event in events]}).passage(
                "store", 0, predicted=False
            )
            for events in (lesson.record.events, lesson.rejected)
        )
        passages.append(replace(passage, marked=not lesson.is_complete, rejected=rejected.events))
    reviewed = {lesson.record.id for lesson in lessons if lesson.is_reviewed}
    origin = (
        f"the store: {len(reviewed):,} reviewed articles and {len(lessons) - len(reviewed):,} that a model answered"
    )
    return without_repeats(Corpus(origin, passages, reviewed, is_from_store=True))


def from_inputs(inputs: Iterable[Document | InputError], teacher: str) -> Corpus:
    """Its passages have no labels yet."""
    read = list(inputs)
    passages = unlabelled([item for item in read if isinstance(item, Document)], "given")
    errors = [item for item in read if isinstance(item, InputError)]
    files = dict.fromkeys(PurePath(passage.document.source.partition("?")[0]).name for passage in passages)
    origin = f"{len(files):,} files" if len(files) > 3 else ", ".join(files) or "the input"
    return without_repeats(Corpus(origin, passages, teacher=teacher, errors=errors))


def unlabelled(documents: Sequence[Document], kind: str) -> list[Passage]:
    return [Passage(f"{kind}:{number}", f"{kind}:{number}", document) for number, document in enumerate(documents)]


def limit(corpus: Corpus, articles: int | None, seed: int) -> None:
    """Keep at most so many articles and `MAX_CHARACTERS`: the reviewed first, and then by chance."""
    groups = _groups(corpus.passages, seed)
    ranked = sorted(groups, key=lambda group: not any(passage.id in corpus.reviewed for passage in group))
    kept, characters = [], 0
    for group in ranked[:articles]:
        characters += _size(group)
        if characters > MAX_CHARACTERS:
            break
        kept.append(group)
    if len(kept) < len(groups):
        cause = "--sample" if len(kept) == articles else f"the limit of {MAX_CHARACTERS:,} characters"
        corpus.notes.append(f"{len(kept):,} of {len(groups):,} articles are used, because of {cause}.")
    corpus.passages = [passage for group in kept for passage in group]


def hold_out(corpus: Corpus, share: float, seed: int) -> tuple[list[Passage], list[Passage]]:
    """Those to learn from, and whole articles to be scored on. Each side has its share of those with events."""
    groups = _groups(corpus.passages, f"held out {seed}")
    complete = [group for group in groups if not any(map(is_partial, group))]
    if not any(passage.events for passage in corpus.passages):
        raise ConfigurationError(f"{corpus.origin}: there is no event to learn from")
    if all(map(is_partial, corpus.passages)):
        raise ConfigurationError(
            f"{corpus.origin}: every article is only partly reviewed, so nothing shows which words are no events. "
            "Mark some articles as fully reviewed, or add some that a hosted model has answered."
        )
    share = min(share, MAX_HELD_OUT / max(1, sum(map(_size, complete))))
    held: list[Passage] = []
    for has_events in (True, False):
        alike = [group for group in complete if any(passage.events for passage in group) == has_events]
        count = min(max(round(share * len(alike)), has_events and share > 0), len(alike) - 1)
        held += [passage for group in alike[: max(0, count)] for passage in group]
    held_ids = {passage.id for passage in held}
    learned = [passage for passage in corpus.passages if passage.id not in held_ids]
    return [*learned, *corpus.written], held


def _groups(passages: Sequence[Passage], seed: object) -> list[list[Passage]]:
    """Each article's passages, in an order that depends on the seed and the texts alone."""
    groups: dict[str, list[Passage]] = {}
    for passage in passages:
        groups.setdefault(passage.group, []).append(passage)
    return sorted(groups.values(), key=lambda group: digest(seed, group[0].text))


def _size(group: Sequence[Passage]) -> int:
    return sum(len(passage.text) for passage in group)


def without_repeats(corpus: Corpus) -> Corpus:
    """A text that is learned from must not be scored on as well."""
    first: dict[str, Passage] = {}
    for passage in corpus.passages:
        first.setdefault(" ".join(passage.text.split()), passage)
    first.pop("", None)
    if dropped := len(corpus.passages) - len(first):
        corpus.notes.append(f"Texts left out because they are empty or repeat an earlier one: {dropped:,}.")
    corpus.passages = list(first.values())
    return corpus
