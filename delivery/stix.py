"""A STIX 2.1 bundle for the `casie` types. The same records always give the same bytes."""

import hashlib
import json
import re
import uuid
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, TextIO

import structlog

from ..incidents.names import read_name
from ..schemas.event import Event
from ..schemas.record import Record
from ..text.windows import sentence_around

Object = dict[str, Any]

_NAMESPACE = uuid.UUID("5d0c7f6e-3b8a-4f0e-9a57-6e1c2b94d7a3")
_OBSERVABLES = uuid.UUID("00abedb4-aa42-466c-9c01-fed23315a9b7")  # fixed by the standard, for observable objects
_PRODUCER = "the producer"
_UNDATED = "1970-01-01T00:00:00.000Z"
_CVE = re.compile(r"CVE[-\u2010-\u2015 ](\d{4})[-\u2010-\u2015 ](\d{4,})", re.IGNORECASE)
_KINDS_OF_ACTOR = {
    "actor", "actors", "affiliate", "affiliates", "apt", "collective", "crew", "cybercrime", "espionage", "extortion",
    "gang", "group", "hacker", "hackers", "hacking", "operation", "operators", "ransomware", "threat",
}  # fmt: skip

_SUBJECTS = {
    "Databreach": "incident",
    "Phishing": "incident",
    "Ransom": "incident",
    "DiscoverVulnerability": "vulnerability",
    "PatchVulnerability": "course-of-action",
}
# Role: the object that it becomes, and how the event's own object relates to that.
_ROLES = {
    "victim": ("identity", "targets"),
    "attacker": ("threat-actor", "attributed-to"),
    "trusted_entity": ("identity", "impersonates"),
    "tool": ("tool", "uses"),
    "attack_pattern": ("attack-pattern", "uses"),
    "discoverer": ("identity", "related-to"),
    "releaser": ("identity", "related-to"),
    "vulnerable_system_owner": ("identity", "related-to"),
    "vulnerable_system": ("software", "related-to"),
}

log = structlog.get_logger()


def write_bundle(records: Iterable[Record], out: TextIO) -> None:
    """One bundle, with a report for each document that states an actual event of a `casie` type."""
    written: set[str] = set()
    foreign: set[str] = set()
    content = hashlib.sha256()
    # The standard forbids an empty list of objects, and stix2 3.0 cannot load a bundle without the list.
    producer = _object("identity", _PRODUCER, name="Eventwire", identity_class="system")
    out.write('{"type": "bundle", "objects": [\n' + json.dumps(producer))
    for record in records:
        foreign.update(event.event_type for event in record.events if event.event_type not in _SUBJECTS)
        for item in _objects(record, written):
            if item["id"] not in written:
                encoded = json.dumps(item)
                out.write(",\n" + encoded)
                written.add(item["id"])
                content.update(encoded.encode())
        out.flush()
    out.write(f'\n], "id": "{_id("bundle", content.hexdigest())}"}}\n')
    if foreign:
        log.warning("STIX covers only the casie types; use jsonl or csv for the rest", left_out=sorted(foreign))


def _objects(record: Record, written: set[str]) -> list[Object]:
    stamp = _timestamp(record.published)
    groups: dict[tuple[str, str], list[Event]] = {}
    for event in record.events:
        # STIX cannot say that something did not happen, so anything else would read as a fact.
        if event.modality == "actual" and event.event_type in _SUBJECTS:
            key = event.incident_id or f"{record.id}:{event.trigger.start}:{event.id}"
            groups.setdefault((event.event_type, key), []).append(event)
    found = [item for (_, key), events in groups.items() for item in _happening(record, key, events, stamp)]
    if not found:
        return []
    reference = {"source_name": "eventwire", "external_id": record.id}
    if record.url and re.match(r"https?://", record.url, re.IGNORECASE):
        reference["url"] = record.url
    made_by = {"source_name": "eventwire snapshot", "external_id": record.snapshot, "description": record.profile}
    # A document has a record under each of its profiles.
    key = f"{record.id}:{record.profile}" if _id("report", record.id) in written else record.id
    report = _object("report", key, stamp, name=record.title or found[0]["name"], published=stamp)
    references = list(dict.fromkeys(item["id"] for item in found))
    report |= {
        "created_by_ref": _id("identity", _PRODUCER),
        "external_references": [reference, *([made_by] if record.snapshot else [])],
    }
    return [*found, report | {"object_refs": references}]


def _happening(record: Record, key: str, events: list[Event], stamp: str) -> Iterator[Object]:
    kind, trigger = _SUBJECTS[events[0].event_type], events[0].trigger
    values: dict[str, list[str]] = {}
    for event in events:
        for role, arguments in event.arguments.items():
            values[role] = list(dict.fromkeys([*values.get(role, []), *(argument.text for argument in arguments)]))
    cves = sorted({f"CVE-{year}-{number}" for year, number in _CVE.findall(" ".join(values.get("cve", [])))})
    flaws = [
        _object("vulnerability", cve, name=cve, external_references=[{"source_name": "cve", "external_id": cve}])
        for cve in cves
    ]
    about = next(iter(cves + values.get("victim", []) + values.get("vulnerable_system", [])), trigger.text)
    start, end = sentence_around(record.text, trigger.start, trigger.end)
    details = [f"{role}: {'; '.join(texts)}" for role, texts in values.items() if texts]
    own = _object(
        kind,
        key,
        stamp,
        name=f"{events[0].event_type}: {about}",
        description="\n".join([record.text[start:end], *details]),
        labels=[events[0].event_type],
        confidence=min(100, max(0, round(100 * max(event.confidence for event in events)))),
    )
    subjects = flaws if kind == "vulnerability" and flaws else [own]
    yield from subjects
    links = [(flaw, "remediates", "cve") for flaw in flaws if kind == "course-of-action"]
    for role, (target, relation) in _ROLES.items():
        links += [(each, relation, role) for text in values.get(role, []) if (each := _thing(target, text))]
    for other, relation, role in links:
        yield other
        for subject in subjects:
            ends = {"relationship_type": relation, "source_ref": subject["id"], "target_ref": other["id"]}
            yield _object("relationship", " ".join([*ends.values(), role]), stamp, description=role, **ends)


def _thing(kind: str, text: str) -> Object | None:
    """The object for a name. "Hackers" is no threat actor: as one, it would tie unrelated incidents together."""
    name = read_name(text)
    if name is None or not (name.named or kind == "attack-pattern"):
        return None
    if kind == "software":
        canonical = json.dumps({"name": text}, ensure_ascii=False, separators=(",", ":"))
        return {
            "type": kind,
            "spec_version": "2.1",
            "id": f"{kind}--{uuid.uuid5(_OBSERVABLES, canonical)}",
            "name": text,
        }
    words = _actor_words(name.words) if kind == "threat-actor" else name.words
    return _object(kind, " ".join(words), name=text)


def _actor_words(words: tuple[str, ...]) -> list[str]:
    """One spelling for "APT 97" and "APT97", and for "Mistral Owl" and "the Mistral Owl ransomware gang"."""
    kept = list(words)
    while len(kept) > 1 and kept[-1] in _KINDS_OF_ACTOR:
        kept.pop()
    return re.sub(r"(?<=[a-z]) (?=\d)", "", " ".join(kept)).split()


def _object(kind: str, key: str, stamp: str = _UNDATED, **properties: object) -> Object:
    common = {"type": kind, "spec_version": "2.1", "id": _id(kind, key), "created": stamp, "modified": stamp}
    return common | properties


def _id(kind: str, key: str) -> str:
    return f"{kind}--{uuid.uuid5(_NAMESPACE, f'{kind}:{key}')}"


def _timestamp(moment: datetime | None) -> str:
    if moment is None or not 1970 <= moment.year < 9999:
        return _UNDATED
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
