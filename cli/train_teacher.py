"""`eventwire train --teacher`: what the labels will cost, and getting them."""

import json
from dataclasses import asdict

from ..schemas.errors import ModelUnavailable
from ..service.estimates import expense
from ..service.teacher import Teacher
from ..training import teaching
from ..training.corpus import Corpus, hold_out
from ..training.course import Course
from .report import RESUME
from .terminal import complain, counted, say


def cost(teacher: Teacher, corpus: Corpus, as_json: bool = False) -> list[str]:
    """Which types are rare shows only once the texts are labelled, so the second figure takes all to be."""
    labelling = teacher.estimate([passage.document for passage in corpus.passages])
    writing = teacher.estimate_writing(teaching.sentences_for(teacher, teaching.rare_types(teacher, [])))
    if as_json:
        return [json.dumps({"labelling": asdict(labelling), "further_sentences": asdict(writing)})]
    done = f" ({labelling.already_done:,} more already done)" if labelling.already_done else ""
    return [
        f"To label {counted(labelling.documents, 'text')}{done}: {expense(labelling)}.",
        f"At most, to write and label further sentences if every type stays rare: {expense(writing)}.",
    ]


def teach(teacher: Teacher, corpus: Corpus, course: Course) -> None:
    for line in cost(teacher, corpus):
        say(line)
    try:
        teaching.label_texts(teacher, corpus, course.progress)
        learned, _ = hold_out(corpus, course.hold_out, course.seed)
        if rare := teaching.rare_types(teacher, learned):
            say(f"Rare types, with their events: {', '.join(f'{name} ({count})' for name, count in rare.items())}.")
            teaching.add_sentences(teacher, corpus, rare, course.progress)
    except KeyboardInterrupt:
        complain(f"interrupted after {counted(teacher.finished, 'text')}. {RESUME}")
        raise
    except ModelUnavailable as error:
        raise ModelUnavailable(f"{str(error).rstrip('.')}. {RESUME}") from error
