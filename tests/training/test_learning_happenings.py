"""A student learns whom its news happened to, from a key or from its labels' reports."""

import pytest

import eventwire
from support.students import labelled_sentence


@pytest.mark.parametrize("from_a_key", [True, False])
def test_it_learns_the_subject_that_it_is_taught(workshop, tmp_path, monkeypatch, from_a_key):
    monkeypatch.setattr("eventwire.training.happenings.fitting.STEPS", 40)
    rows, key = [labelled_sentence(number) for number in range(90)], []
    for row in rows:
        for event in row["events"]:
            firm = event["arguments"].get("company") or event["arguments"]["employer"]
            is_news, start = event["event_type"] == "Recall", row["text"].index(firm)
            key.append(
                {"types": [event["event_type"]], "names": [firm], "main" if is_news else "recalled": [row["id"]]}
            )
            report = {"subject": {"text": firm, "start": start, "end": start + len(firm)}, "main": is_news}
            event |= {} if from_a_key else {"happening": "1", "report": report}
    monkeypatch.setattr("eventwire.training.happenings.student.LEAST_ARTICLES", 20)
    flags = ["--happenings", workshop.labels("key.jsonl", key)] * from_a_key
    printed = workshop.train(
        workshop.labels("told.jsonl", rows), "--schema", workshop.schema, "-o", tmp_path / "s", *flags
    )
    assert "not learned happenings" not in printed
    texts = ["Harlow voluntarily recalled 731 toy cars that smoke. 555 Norvale drivers walked out."]
    reports = [event.report for record in eventwire.extract(texts, student=tmp_path / "s") for event in record.events]
    assert [(report.subject.text, report.main) for report in reports] == [("Harlow", True), ("Norvale", False)]


def test_without_them_it_says_so_and_leaves_its_rows_to_the_ranker(student):
    assert "It has not learned happenings" in student.printed
    [event] = eventwire.extract("Harlow voluntarily recalled 731 ladders that snap.", student=student.folder)[0].events
    assert event.report is None and event.incident_id
