"""The STIX 2.1 objects for one incident, and for a document that reports it."""

import json
import re
import uuid
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from ..incidents.entities.names import name_words
from ..schemas.entity import Participant
from ..schemas.incident import Incident
from ..schemas.incident_detail import IncidentDetail, Quote
from .wording import ascii_link, evidence_of, one_line, roles_of, values_in

Object = dict[str, Any]

NAMESPACE = uuid.UUID("5d0c7f6e-3b8a-4f0e-9a57-6e1c2b94d7a3")
SUBJECTS = {
    "Databreach": "incident",
    "Phishing": "incident",
    "Ransom": "incident",
    "Cyberattack": "incident",
    "DiscoverVulnerability": "vulnerability",
    "PatchVulnerability": "course-of-action",
}

_OBSERVABLES = uuid.UUID("00abedb4-aa42-466c-9c01-fed23315a9b7")  # fixed by the standard, for observable objects
_UNDATED = "1970-01-01T00:00:00.000Z"
_CVE = re.compile(r"CVE[-\u2010-\u2015 ](\d{4})[-\u2010-\u2015 ](\d{4,})", re.IGNORECASE | re.ASCII)
_BRACKETED = re.compile(r"([^()]{1,200})\(([^()]{1,200})\)")
_KINDS_OF_ACTOR = {
    "actor", "actors", "affiliate", "affiliates", "apt", "collective", "crew", "cybercrime", "espionage", "extortion",
    "gang", "group", "hacker", "hackers", "hacking", "operation", "operators", "ransomware", "threat",
}  # fmt: skip
_BY_ROLE = {"attacker": "threat-actor", "tool": "tool", "vulnerable_system": "software"}
_BY_KIND = {"person": "identity", "organization": "identity", "malware": "malware"}
# How an incident relates to each. OpenCTI takes no `impersonates` from an incident, so that is `related-to`.
_RELATIONS = {"threat-actor": "attributed-to", "tool": "uses", "malware": "uses"}


def producer() -> Object:
    return _object("identity", "the producer", name="Eventwire", identity_class="system")


def objects_of(detail: IncidentDetail) -> Iterator[Object]:
    """What stands for the happening, then whom and what it names, each with its relationship."""
    incident, modified = detail.incident, _timestamp(detail.changed)
    kind = SUBJECTS.get(incident.event_type, "incident")
    flaws = [
        _object("vulnerability", cve, name=cve, external_references=[{"source_name": "cve", "external_id": cve}])
        for cve in cves_of(incident)
    ]
    details = [f"{role.name}: {'; '.join(values)}" for role in roles_of(detail) if (values := values_in(detail, role))]
    own = _object(
        kind,
        incident.id,
        modified,
        name=one_line(incident.title),
        description="\n".join([incident.sentence, *details, *evidence_of(detail, [incident.sentence])]),
        labels=[incident.event_type],
        confidence=min(100, max(0, round(100 * incident.confidence))),
    )
    if kind == "incident":
        own["created"] = _created(incident.id)
        own["modified"] = max(own["created"], modified)
    subjects = flaws if kind == "vulnerability" and flaws else [own]
    yield from subjects
    for other, role in [*([] if subjects is flaws else ((flaw, "cve") for flaw in flaws)), *_involved(detail)]:
        yield other
        for subject in subjects:
            relation = _relation(kind, other["type"], role)
            ends = {"relationship_type": relation, "source_ref": subject["id"], "target_ref": other["id"]}
            yield _object("relationship", " ".join([*ends.values(), role]), description=role, **ends)


def report_of(
    key: str, source: Quote, sentences: Iterable[str], about: Sequence[Object], modified: datetime, *references: Object
) -> Object:
    """Its description has the sentences, for the tools that read reports and drop incidents."""
    reference = {"source_name": "eventwire", "external_id": source.document_id}
    if link := ascii_link(source.url):
        reference["url"] = link
    return _object(
        "report",
        key,
        _timestamp(modified),
        name=one_line(source.title or "") or about[0]["name"],
        description="\n".join(dict.fromkeys(sentences)),
        report_types=["threat-report"],
        published=_timestamp(source.reported),
        created_by_ref=producer()["id"],
        external_references=[reference, *references],
        object_refs=list(dict.fromkeys(item["id"] for item in about)),
    )


def cves_of(incident: Incident) -> list[str]:
    texts = [fact.text for fact in incident.facts.get("cve", [])]
    texts += [entity.name for entity in incident.entities if entity.kind == "cve"]
    return sorted({f"CVE-{year}-{number}" for year, number in _CVE.findall(" ".join(texts))})


def attackers_of(detail: IncidentDetail) -> list[Participant]:
    """Of "Ashfall (Grey Heron) Ransomware Group", only Ashfall: the rest is its other name, and its kind."""
    named = {
        entity: " ".join(_actor_words(name_words(entity.name)))
        for entity in detail.incident.entities
        if entity.role == "attacker"
    }
    other_names: set[str] = set()
    for fact in detail.incident.facts.get("attacker", []):
        for before, inside in _BRACKETED.findall(fact.text):
            first, second = (" ".join(_actor_words(name_words(words))) for words in (before, inside))
            own = {name for name in named.values() if f" {first}".endswith(f" {name}")}
            if own - other_names:
                other_names |= {name for name in named.values() if f" {name} " in f" {second} "} - own
    return [
        entity
        for entity, name in named.items()
        if name not in other_names and not _KINDS_OF_ACTOR.issuperset(name_words(entity.name))
    ]


def stix_id(kind: str, key: str) -> str:
    return f"{kind}--{uuid.uuid5(NAMESPACE, f'{kind}:{key}')}"


def _involved(detail: IncidentDetail) -> Iterator[tuple[Object, str]]:
    """Only what has a name: one threat actor called "hackers" would tie unrelated incidents together."""
    parties = {role.name for role in roles_of(detail) if role.kind == "party"} | {"victim", "trusted_entity"}
    attackers = attackers_of(detail)
    for entity in detail.incident.entities:
        role = entity.role or "subject"
        if role == "attacker" and entity not in attackers:
            continue
        kind = _BY_ROLE.get(role) or ("identity" if role in parties else _BY_KIND.get(entity.kind))
        if entity.kind == "malware" and (kind != "threat-actor"):
            kind = "malware"
        if kind and entity.kind != "cve":
            yield _named(kind, entity), role


def _named(kind: str, entity: Participant) -> Object:
    name, words = one_line(entity.name), name_words(entity.name)
    if kind == "software":
        canonical = json.dumps({"name": name}, ensure_ascii=False, separators=(",", ":"))
        return {
            "type": kind,
            "spec_version": "2.1",
            "id": f"{kind}--{uuid.uuid5(_OBSERVABLES, canonical)}",
            "name": name,
        }
    found = _object(kind, " ".join(_actor_words(words) if kind == "threat-actor" else words), name=name)
    if kind == "identity":
        found["identity_class"] = {"person": "individual", "organization": "organization"}.get(entity.kind, "unknown")
    return found | {"is_family": True} if kind == "malware" else found


def _relation(subject: str, other: str, role: str) -> str:
    if subject == "incident":
        return "targets" if role == "victim" and other == "identity" else _RELATIONS.get(other, "related-to")
    return "remediates" if (subject, other) == ("course-of-action", "vulnerability") else "related-to"


def _actor_words(words: tuple[str, ...]) -> list[str]:
    """One spelling for "APT 97" and "APT97", and for "Mistral Owl" and "the Mistral Owl ransomware gang"."""
    kept = list(words)
    while len(kept) > 1 and kept[-1] in _KINDS_OF_ACTOR:
        kept.pop()
    return re.sub(r"(?<=[a-z]) (?=\d)", "", " ".join(kept)).split()


def _object(kind: str, key: str, modified: str = _UNDATED, **properties: object) -> Object:
    """An id's `created` must never change, and every date of an incident can: an earlier report may turn up."""
    common = {"type": kind, "spec_version": "2.1", "id": stix_id(kind, key), "created": _UNDATED, "modified": modified}
    return common | properties


def _created(incident_id: str) -> str:
    """A moment of 1970 that follows from the id. OpenCTI takes incidents of one name and `created` for the same."""
    milliseconds = uuid.uuid5(NAMESPACE, incident_id).int % (365 * 86_400_000)
    return _timestamp(datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=milliseconds))


def _timestamp(moment: datetime) -> str:
    if not 1970 <= moment.year < 9999:
        return _UNDATED
    return max(_UNDATED, moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"))
