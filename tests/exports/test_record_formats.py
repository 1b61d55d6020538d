import csv
import io
import json

import pytest
import stix2

from eventwire.exports.records import COLUMNS, write_records
from eventwire.schemas.record import Record
from support.stories import CASIE, MONDAY, NEWS, story

EVERY_TYPE = (
    "{attacker Grey Heron} [Databreach robbed] {victim Acme} with {tool PickLock} by {attack_pattern SQL injection}. |"
    "{attacker Hackers} [Phishing posed as] {trusted_entity Globex}. |They [Ransom extorted] {victim Acme Corp.} |"
    "{discoverer Initech} [DiscoverVulnerability found] {cve cve-2026-1111} in {vulnerable_system Hüb 2}. |"
    "They [DiscoverVulnerability found] {vulnerability a hole}. |"
    "{releaser Umbra} [PatchVulnerability fixed] {cve CVE-2026-1111}. |{victim Hooli} was not [Databreach breached]."
)


def record(marked, schema=CASIE, **fields):
    text, events = story(marked, schema)
    return Record(
        **{"id": "a", "source": "wire", "status": "done", "published": MONDAY} | fields, text=text, events=events
    )


def written(format, *records):
    out = io.StringIO()
    write_records(iter(records), format, out)
    return out.getvalue()


def test_json_lines_round_trip_and_hold_nothing_that_a_terminal_obeys():
    original = record("Acme\u2028\x85\x9b\x1b 😀 was [Databreach breached].")
    [line] = written("jsonl", original).splitlines()
    assert line.isprintable() and Record.model_validate_json(line) == original


def test_csv_has_a_row_for_each_event_and_for_a_document_without_any():
    records = record("{victim Acme; -Co} was [Databreach breached]."), record("Text.", status="failed", error="why")
    event, failed = csv.DictReader(io.StringIO(written("csv", *records)))
    assert json.loads(event["arguments"])["victim"][0]["text"] == "Acme; -Co"
    assert (failed["status"], failed["error"], failed["event_type"]) == ("failed", "why", "")
    assert written("csv") == ",".join(COLUMNS) + "\n"


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1+1", "@SUM(1)", "\t=1", "\r\n=1", " =1", "＝1", "a;=1", 'a;"=1', "x" * 40000]
)
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_is_a_formula_or_too_long(text, separator):
    output = written("csv", record(f"[Databreach {text}]", title=text, source_id=text, url=text))
    cells = (
        [cell for row in csv.reader(io.StringIO(output), delimiter=separator) for cell in row] if len(text) < 99 else []
    )
    assert not [cell for cell in cells if cell.lstrip(' "').startswith(("=", "+", "-", "@", "＝"))]
    [row] = csv.DictReader(io.StringIO(output))
    assert max(map(len, row.values())) < 32767


def test_stix_loads_strictly_and_refers_only_to_itself():
    records = record(EVERY_TYPE, url="https://news.example/a"), record(EVERY_TYPE, id="b", published=None, title="T")
    output = written("stix", *records)
    objects = stix2.parse(output, allow_custom=False).objects
    ids = [each.id for each in objects]
    references = {each[key] for each in objects for key in ("source_ref", "target_ref") if key in each}
    references |= {reference for each in objects for reference in each.get("object_refs", ())}
    assert len(ids) == len(set(ids)) and references <= set(ids)
    names = {kind: {each.name for each in objects if each.type == kind} for kind in ("identity", "threat-actor")}
    assert names == {"identity": {"Eventwire", "Acme", "Globex", "Initech", "Umbra"}, "threat-actor": {"Grey Heron"}}
    assert [each.name for each in objects if each.type == "vulnerability"].count("CVE-2026-1111") == 1
    assert stix2.Software(name="Hüb 2").id in ids
    assert output == written("stix", *records)


def test_stix_without_anything_to_say_still_loads():
    output = written("stix", record("{buyer Acme} [Acquisition bought] it.", NEWS))
    assert [each.name for each in stix2.parse(output, allow_custom=False).objects] == ["Eventwire"]
