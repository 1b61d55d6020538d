"""`eventwire train` on files, with a tiny random encoder."""

import json

import numpy as np
import pytest

import eventwire
from eventwire.agents.strategies.student.lattice import OUTSIDE
from eventwire.agents.strategies.student.tagging import distances
from eventwire.evaluation.labels import Label
from eventwire.evaluation.pairing import Pair, Run
from eventwire.evaluation.scoring import score
from eventwire.llm.local.networks import Networks
from eventwire.llm.local.packing import pack
from eventwire.schemas.errors import ConfigurationError
from eventwire.schemas.loading import load_schema
from eventwire.schemas.student import Student, read_student
from eventwire.training import corpus, examples, verdict
from eventwire.training.course import TrainingResult
from support.students import WIDTH, labelled_sentence


def said(event):
    return {role: [value.text if value.value is None else value.value for value in values] for role, values in event}


def test_it_learns_spans_numbers_choices_flags_and_roles_that_overlap(student):
    texts = [
        "Harlow was ordered and recalled 731 toy cars that smoke.",
        "Ostrea voluntarily recalled 902 ladders that snap. Quillon sold 640 kettles. 555 Norvale drivers walked out.",
    ]
    records = eventwire.extract(texts, student=student.folder)
    assert [said(event.arguments.items()) for record in records for event in record.events] == [
        {"company": ["Harlow"], "product": ["toy cars"], "units": [731], "hazard": ["fire"], "forced": [True]},
        {"company": ["Ostrea"], "product": ["ladders"], "units": [902], "hazard": ["injury"], "forced": [False]},
        {"strikers": ["Norvale drivers"], "employer": ["Norvale"]},
    ]
    assert [record.usage.calls for record in records] == [0, 0]


def test_it_prints_each_types_scores_and_that_the_data_is_too_little(student):
    rows = {line.split()[0]: line.split()[1:] for line in student.printed.splitlines() if line.strip()}
    assert int(rows["Recall"][0]) + int(rows["Recall"][1]) == 50 and float(rows["All"][2]) > 90
    assert "Too little data: it learned from 85 events" in student.printed
    assert sorted(path.name for path in student.folder.iterdir()) == ["heads.safetensors", "student.json"]


def test_a_seed_gives_the_same_student_and_another_seed_another(workshop, tmp_path, monkeypatch):
    monkeypatch.setattr("eventwire.training.fitting.LEAST_STEPS", 1)
    file = workshop.labels("few.jsonl", map(labelled_sentence, range(12)))
    arguments = (file, "--schema", workshop.schema, "-o", tmp_path / "s", "--json", "--seed")
    first, again, other = (json.loads(workshop.train(*arguments, seed))["id"] for seed in (1, 1, 2))
    assert first == again != other


def test_the_running_heads_compute_what_the_trained_ones_do_with_any_padding(student):
    import torch

    from eventwire.training.network import HeadPair

    card, rng = read_student(str(student.folder)).card, np.random.default_rng(0)
    torch.manual_seed(0)
    member = HeadPair(card, WIDTH)
    tensors = {f"0.{name}": tensor for name, tensor in member.exported().items()}
    tensors |= {"centre": np.zeros(WIDTH, np.float32), "spread": np.ones(WIDTH, np.float32)}
    networks = Networks(Student(card, pack(tensors)), "test")
    words, topic = (rng.normal(size=shape).astype(np.float32) for shape in ((1, 9, WIDTH), (1, WIDTH)))
    mask = (np.arange(9) < 6)[None].astype(np.float32)
    triggers, memory = networks.tag_triggers(words, topic, mask)
    arguments, classes = networks.tag_arguments(memory, mask, distances([(2, 3)], 9), [1])

    unpadded, whole, keep = torch.tensor(words[:, :6]), torch.ones(1, 6), lambda values, share: values
    with torch.no_grad():
        expected, memory = member.tag_triggers(unpadded, torch.tensor(topic), whole, keep)
        places = torch.tensor(distances([(2, 3)], 6))
        expected = (expected, *member.tag_arguments(memory, whole, places, torch.tensor([1]), keep))
    for found, wanted in zip((triggers[:, :6], arguments[:, :6], classes), expected, strict=True):
        assert found == pytest.approx(wanted.numpy(), abs=0.02)


def test_whole_articles_are_held_out_and_a_repeated_text_is_on_one_side_only(workshop):
    mention = {"event_type": "Strike", "trigger": {"start": 0, "end": 1}}
    rows = [
        {
            "doc_id": f"d{number // 3}",
            "wnd_id": f"w{number}",
            "tokens": ["Out", str(number)],
            "event_mentions": [mention],
        }
        for number in range(60)
    ]
    file = workshop.labels("windows.jsonl", rows)
    learned, held = corpus.hold_out(corpus.from_files([file, file], load_schema(workshop.schema), None), 0.2, 0)
    assert (len(learned), len(held)) == (48, 12)
    assert not {passage.group for passage in learned} & {passage.group for passage in held}


def test_a_partly_reviewed_article_teaches_only_its_marked_words(workshop, student):
    events = [
        {"event_type": "Recall", "trigger": "recalled", "mark": "right"},
        {"event_type": "Recall", "trigger": "sold", "mark": "wrong"},
        {"event_type": "Strike", "trigger": "walked out"},
    ]
    text = "Harlow recalled kettles. Quillon sold ladders. Its drivers walked out."
    schema = load_schema(workshop.schema)
    partly = corpus.from_files([workshop.labels("marks.jsonl", [{"text": text, "events": events}])], schema, None)
    card = read_student(str(student.folder)).card
    right, wrong = (
        found.tags for found in examples.examples_of(examples.texts_of(partly.passages, schema), card, set())
    )
    assert right[1] > OUTSIDE and wrong[1] == OUTSIDE
    assert {*np.delete(right, 1), *np.delete(wrong, 1)} == {examples.UNKNOWN}
    with pytest.raises(ConfigurationError, match="only partly reviewed, so nothing shows which words are no events"):
        corpus.hold_out(partly, 0.2, 0)


def test_unknown_words_add_nothing_to_the_gradient(workshop):
    import torch

    from eventwire.training.fitting import _tagging_loss

    scores = torch.zeros(1, 3, 5, requires_grad=True)
    _tagging_loss(scores, np.ones((1, 3), np.float32), [np.array([examples.UNKNOWN, 4, OUTSIDE])]).backward()
    assert (scores.grad[0].abs().sum(dim=1) > 0).tolist() == [False, True, True]


def test_it_says_when_the_student_is_worse(workshop, student):
    schema = load_schema(workshop.schema)
    labelled = corpus.from_files([student.labels], schema, None)
    poor = Run("student", [Pair(passage, [Label("Strike", (0, 1))]) for passage in labelled.passages])
    good = Run("zero-shot", [Pair(passage, passage.events) for passage in labelled.passages])
    recalls = examples.texts_of(labelled.passages[::3], schema)
    outcome = TrainingResult(read_student(str(student.folder)), recalls, labelled.passages, False, score([poor, good]))
    findings = "\n".join(verdict.findings(outcome, labelled))
    assert "worse than the zero-shot method on triggers: F1 0.0 against 100.0. Label more" in findings
    assert "It will never find Strike" in findings
    assert verdict.table(outcome).rows[0][:5] == ["Recall", "50", "50", "0.0", "100.0"]


def test_faults_are_refused_before_any_training(workshop, student, tmp_path):
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/thesis.txt").write_text("mine")
    empty = workshop.labels("empty.jsonl", [labelled_sentence(2)])
    for arguments, message in [
        ((student.labels, "-o", "papers"), "it holds other files"),
        ((student.labels, "-o", "papers/thesis.txt"), "Not a directory"),
        ((empty, "-o", "new"), "there is no event to learn from"),
        ((student.labels, "-o", "new", "--schema", "casie"), "has none of its types"),
        (("-o", "new"), "the store has no article of the schema plant"),
    ]:
        with pytest.raises(ConfigurationError, match=message):
            workshop.train("--schema", workshop.schema, *arguments)
    assert not (tmp_path / "new").exists()
