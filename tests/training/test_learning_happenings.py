"""A student learns whom its news happened to, from a key or from its labels' reports."""

from unittest.mock import Mock

import pytest

import eventwire
from eventwire.schemas.loading import load_schema
from eventwire.training.course import Course
from eventwire.training.examples import texts_of
from eventwire.training.happenings.student import happenings_of
from support.students import labelled_sentence


def told(with_reports):
    """Labels, and a key that says the same as their reports would."""
    rows, key = [labelled_sentence(number) for number in range(90)], []
    for row in rows:
        for event in row["events"]:
            firm = event["arguments"].get("company") or event["arguments"]["employer"]
            is_news, start = event["event_type"] == "Recall", row["text"].index(firm)
            key.append(
                {"types": [event["event_type"]], "names": [firm], "main" if is_news else "recalled": [row["id"]]}
            )
            report = {"subject": {"text": firm, "start": start, "end": start + len(firm)}, "main": is_news}
            event |= {"happening": "1", "report": report} if with_reports else {}
    return rows, key


def test_a_key_teaches_the_happenings_that_reports_do(workshop, monkeypatch):
    def taught(*arguments):
        monkeypatch.setattr(Course, "run", run := Mock(side_effect=InterruptedError))
        with pytest.raises(InterruptedError):
            workshop.train(*arguments, "--schema", workshop.schema, "-o", "student")
        (corpus,) = run.call_args.args
        texts = texts_of(corpus.passages, load_schema(workshop.schema))
        return [(line.types, line.names, line.main) for text in texts for line in happenings_of(text, corpus.key)]

    rows, key = told(with_reports=False)
    from_key = taught(workshop.labels("bare.jsonl", rows), "--happenings", workshop.labels("key.jsonl", key))
    assert len(from_key) == 60 and from_key == taught(workshop.labels("told.jsonl", told(with_reports=True)[0]))


def test_it_learns_the_subject_that_it_is_taught(workshop, tmp_path, monkeypatch):
    monkeypatch.setattr("eventwire.training.happenings.fitting.STEPS", 40)
    monkeypatch.setattr("eventwire.training.happenings.student.LEAST_ARTICLES", 20)
    labels = workshop.labels("told.jsonl", told(with_reports=True)[0])
    printed = workshop.train(labels, "--schema", workshop.schema, "-o", tmp_path / "s")
    assert "not learned happenings" not in printed
    texts = ["Harlow voluntarily recalled 731 toy cars that smoke. 555 Norvale drivers walked out."]
    reports = [event.report for record in eventwire.extract(texts, student=tmp_path / "s") for event in record.events]
    assert [(report.subject.text, report.main) for report in reports] == [("Harlow", True), ("Norvale", False)]


def test_without_them_it_says_so_and_leaves_its_rows_to_the_ranker(student):
    assert "It has not learned happenings" in student.printed
    [event] = eventwire.extract("Harlow voluntarily recalled 731 ladders that snap.", student=student.folder)[0].events
    assert event.report is None and event.incident_id
