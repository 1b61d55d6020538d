"""What training says at its end: the scores for each type, and what to make of them."""

from collections import Counter
from collections.abc import Iterator

from ..evaluation.naming import first_few, same_name
from ..evaluation.scoring import Score
from ..evaluation.tables import Table
from .corpus import Corpus
from .course import TrainingResult
from .examples import out_of_reach
from .happenings.student import LEAST_ARTICLES

FEW_EVENTS = 100
FEW_OF_A_TYPE = 20
FEW_HELD_OUT = 30
_MEANINGS = {"TC": "triggers", "AC": "arguments", "AV": "values"}


def table(outcome: TrainingResult, teacher: str | None = None) -> Table:
    """F1 for each method side by side."""
    results, learned = outcome.results, _learned(outcome)
    metrics = [metric for metric in _MEANINGS if metric in results[0].scores]
    header = ["Type", "Learned from", "Held out"]
    header += [f"{_MEANINGS[metric].capitalize()}, {result.name}" for metric in metrics for result in results]

    def row(name: str, count: int, scores: list[dict[str, Score]]) -> list[str]:
        held_out = scores[0]["TC"].labelled if scores[0] else 0
        return [name, f"{count:,}", f"{held_out:,}", *(_f1(own.get(metric)) for metric in metrics for own in scores)]

    rows = [
        row(name, count, [result.types.get(same_name(name, result.types) or "", {}) for result in results])
        for name, count in learned.items()
    ]
    rows.append(row("All", learned.total(), [result.scores for result in results]))
    measure = "agreement with the teacher (F1)" if teacher else "F1"
    return Table(f"Events, and {measure} on the held-out articles", header, rows)


def findings(outcome: TrainingResult, corpus: Corpus) -> Iterator[str]:
    learned = _learned(outcome)
    if learned.total() < FEW_EVENTS:
        yield f"Too little data: it learned from {learned.total()} events, and a student needs {FEW_EVENTS} or more."
    if unseen := [name for name, count in learned.items() if not count]:
        yield f"It will never find {first_few(unseen)}: there was no labelled event to learn from."
    if rare := [f"{name} ({count})" for name, count in learned.items() if 0 < count < FEW_OF_A_TYPE]:
        yield f"Too little data for {first_few(rare)}: a type needs {FEW_OF_A_TYPE} events or more."
    if (share := out_of_reach(outcome.learned, outcome.student.card.ontology)) >= 0.05:
        yield f"{share:.0%} of the labelled arguments lie outside their trigger's sentence, where it does not look."
    if not outcome.knows_happenings:
        yield (
            f"It has not learned happenings, which takes {LEAST_ARTICLES} texts whose news has a known subject. "
            "The ranker for every schema will name its rows."
        )
    if corpus.failures:
        yield f"Texts left out because the teacher failed on them: {len(corpus.failures):,}. One: {corpus.failures[0]}."
    if not outcome.results:
        yield "No article was held out, so it has no scores and its confidence is not calibrated."
        return
    if (count := outcome.results[0].scores["TC"].labelled) < FEW_HELD_OUT:
        yield f"The scores rest on only {count} held-out events, so they are rough."
    if corpus.is_from_store and (count := sum(passage.id not in corpus.reviewed for passage in outcome.held_out)):
        yield f"Nobody reviewed {count:,} of the held-out articles: there the scores show agreement with a model."
    if len(outcome.results) > 1:
        yield from _comparison(outcome)
    if corpus.teacher:
        scores = outcome.results[0].scores
        labelled = [metric for metric in ("TC", "AC") if scores[metric].labelled]
        figures = " and ".join(f"{scores[metric].f1:.1f} on {_MEANINGS[metric]}" for metric in labelled)
        yield (
            f"Its agreement with the teacher, {corpus.teacher}, on the held-out texts is F1 {figures}. "
            "Where the teacher is wrong, agreeing is wrong too."
        )


def _comparison(outcome: TrainingResult) -> Iterator[str]:
    student, zero_shot = outcome.results
    for metric in ("TC", "AC"):
        ours, theirs = student.scores[metric], zero_shot.scores[metric]
        if not ours.labelled:
            continue
        figures = f"on {_MEANINGS[metric]}: F1 {ours.f1:.1f} against {theirs.f1:.1f}"
        low, high = zero_shot.difference[metric].interval or (0, 0)
        doubt = ", though the difference may be chance" if low <= 0 <= high else ""
        if ours.f1 > theirs.f1:
            yield f"The student is better than the zero-shot method {figures}{doubt}."
        else:
            relation = "worse than" if ours.f1 < theirs.f1 else "no better than"
            yield f"The student is {relation} the zero-shot method {figures}{doubt}. Label more before you use it."
    behind = [
        name
        for name, scores in student.types.items()
        if scores["TC"].labelled and name in zero_shot.types and scores["TC"].f1 < zero_shot.types[name]["TC"].f1
    ]
    if behind and student.scores["TC"].f1 > zero_shot.scores["TC"].f1:
        yield f"It is worse at finding {first_few(behind)}."


def _learned(outcome: TrainingResult) -> Counter[str]:
    counts = Counter({event_type.name: 0 for event_type in outcome.student.card.ontology.types})
    counts.update(label.event_type for text in outcome.learned for label in text.labels)
    return counts


def _f1(score: Score | None) -> str:
    return f"{score.f1:.1f}" if score and score.labelled else "-"
