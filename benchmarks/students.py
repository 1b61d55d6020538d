"""The figures of docs/accuracy.md on students.

Usage: make bench ARGS="students hand-over STUDENT LABELS ANSWERS"   # ANSWERS: a hosted model's, from `eval --save`
       make bench ARGS="students screen STUDENT"
"""

import itertools
import sys
from functools import cache, partial
from pathlib import Path

from eventwire.agents.chain import Chain
from eventwire.agents.strategies.choice import REMOTE_MIN_CONFIDENCE, strategy_for
from eventwire.agents.strategies.student.agents import StudentAgents
from eventwire.agents.strategies.student.answers import answer
from eventwire.agents.strategies.student.strategy import SCREEN_EMPTINESS
from eventwire.agents.values import Window
from eventwire.evaluation.pairing import Run, pair
from eventwire.evaluation.reading import Dataset, read_labels, read_predictions
from eventwire.evaluation.scoring import score
from eventwire.llm.local.networks import open_student
from eventwire.profiles.snapshots import make_snapshot
from eventwire.settings.all import Settings
from eventwire.text.windows import sentences
from eventwire.training.trial import predict

CERTAINTIES = (0, 0.5, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9, 1.01)
PASSING_MENTIONS = 100


class Reader:
    def __init__(self, source: str) -> None:
        snapshot = make_snapshot(Settings(student=source))
        self._answer = cache(partial(answer, open_student(snapshot.student, snapshot.student.read), snapshot.ontology))
        self.chain = Chain(strategy_for(snapshot), StudentAgents(self._answer), dict, list)

    def __call__(self, text: str):
        return self._answer(Window(text, 0, len(text)))


def hand_over(read: Reader, labels_file: str, answers_file: str) -> None:
    """Each text is one window, so it is either the student's or one call."""
    labels = read_labels(Path(labels_file))
    own = pair(labels, Dataset("student", [predict(read.chain, passage) for passage in labels.passages]), "student")
    hosted = pair(labels, read_predictions(Path(answers_file)), "hosted", REMOTE_MIN_CONFIDENCE)
    print("Certainty  Calls saved  TC  AC")
    for least in CERTAINTIES:
        kept = [read(passage.text).certainty >= least for passage in labels.passages]
        pairs = [
            ours if is_kept else theirs for is_kept, ours, theirs in zip(kept, own.pairs, hosted.pairs, strict=True)
        ]
        scores = score([Run("both", pairs)])[0].scores
        print(f"{least:<10} {sum(kept) / len(kept):>11.0%}  {scores['TC'].f1:.1f}  {scores['AC'].f1:.1f}")
    print("Confidence  Events  Labelled")
    outcomes = [
        (
            event.confidence,
            any((event.trigger, event.event_type) == (label.trigger, label.event_type) for label in wanted),
        )
        for wanted, predicted in ((both.passage.events, both.predicted) for both in own.pairs)
        for event in predicted
    ]
    for low, high in itertools.pairwise((0, 0.5, 0.7, 0.9, 1.01)):
        band = [is_right for confidence, is_right in outcomes if low <= confidence < high]
        print(f"{low} to {high:<5} {len(band):>6}  {sum(band) / max(1, len(band)):.0%}")


def screen(read: Reader) -> None:
    """As the benchmark's `screen`, but on CASIE's test texts, since the student has learned from the others."""
    from benchmarks import corpus
    from eventwire.agents.retrieval.screen import Screen
    from eventwire.agents.values import Examples
    from eventwire.llm.local.embedder import open_embedder

    schema = read.chain.strategy.snapshot.ontology
    embedded = Screen(schema, open_embedder(), lambda: {event_type.name: Examples() for event_type in schema.types})
    screens = {
        "embedder": lambda text: embedded(Window(text, 0, len(text))),
        "student": lambda text: read(text).emptiness < SCREEN_EMPTINESS,
    }
    passages = read_labels(corpus.SHARED / "data/casie/paper_test.jsonl").passages
    unrelated = [row["text"] for row in corpus.other_news([{"text": passage.text} for passage in passages])]
    mentions = [
        (passage.text[start:end], count)
        for passage in passages
        for start, end in sentences(passage.text)
        if (count := sum(start <= passage.characters(label.trigger)[0] < end for label in passage.events))
    ]
    mentions = [mentions[number * len(mentions) // PASSING_MENTIONS] for number in range(PASSING_MENTIONS)]
    for name, passes in screens.items():
        skipped = [text for text in unrelated if not passes(text)]
        print(f"{name}: skips {len(skipped)} of {len(unrelated)} unrelated articles")
        buried = [(f"{around}\n\n{text}", count) for around, (text, count) in zip(itertools.cycle(skipped), mentions)]
        whole = [(passage.text, len(passage.events)) for passage in passages]
        for kind, texts in (("in their own texts", whole), ("in one sentence after an article that it skips", buried)):
            kept, total = sum(count for text, count in texts if passes(text)), sum(count for _, count in texts)
            print(f"{name}: keeps {kept} of {total} events {kind}")
    print(f"student: finds {sum(len(read(text).plan.mentions) for text in unrelated)} events in the unrelated articles")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["hand-over", student, labels, answers]:
            hand_over(Reader(student), labels, answers)
        case ["screen", student]:
            screen(Reader(student))
        case _:
            sys.exit(__doc__)
