"""Incidents as MISP events: one file to import, or the files of a feed."""

import json
import uuid
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any, TextIO

from ..schemas.incident_detail import IncidentDetail
from ..text.times import days_of
from .stix_objects import NAMESPACE, attackers_of, cves_of
from .wording import ascii_link, one_line, outlet, roles_of, spaced, values_in

Json = dict[str, Any]

# Name: the UUID, version and category of MISP's template for it.
_TEMPLATES = {
    "victim": ("a8806e40-39ad-435f-be02-ac2a13d6fc7d", 10, "misc"),
    "intrusion-set": ("bfe96eae-e37a-4ecf-8012-1cdb478571a5", 1, "misc"),
    "vulnerability": ("81650945-f186-437b-8945-9f31715d32da", 12, "vulnerability"),
    "report": ("70a68471-df22-4e3f-aa1a-5a3be19f82df", 8, "misc"),
}
_CATEGORIES = {"target-org": "Targeting data", "vulnerability": "External analysis", "link": "External analysis"}
_IN_MANIFEST = ("Orgc", "Tag", "info", "date", "analysis", "threat_level_id", "timestamp")
_UNDEFINED_THREAT, _INITIAL_ANALYSIS = "4", "0"


def write_events(details: Iterable[IncidentDetail], out: TextIO, page: str) -> None:
    """In the form in which MISP itself exports several events."""
    out.write('{"response": [')
    for number, event in enumerate(_events(details, page)):
        out.write(("," if number else "") + "\n" + json.dumps({"Event": event}))
    out.write("\n]}\n")


def feed_files(details: Iterable[IncidentDetail], page: str) -> Iterator[tuple[str, str]]:
    """Names and contents, the manifest last. Unlike an import, a feed updates the events that MISP already has."""
    manifest = {}
    for event in _events(details, page):
        manifest[event["uuid"]] = {key: event[key] for key in _IN_MANIFEST}
        yield f"{event['uuid']}.json", json.dumps({"Event": event})
    yield "manifest.json", json.dumps(manifest)


def _events(details: Iterable[IncidentDetail], page: str) -> Iterator[Json]:
    """An event reads as a fact, so only actual incidents become one."""
    return (_MispEvent(detail).written(page) for detail in details if detail.incident.modality == "actual")


class _MispEvent:
    def __init__(self, detail: IncidentDetail) -> None:
        self._detail = detail
        self._timestamp = str(max(1, int(detail.changed.timestamp())))

    def written(self, page: str) -> Json:
        detail, incident = self._detail, self._detail.incident
        days = days_of(incident.occurred or "")
        day = days[0] if days and days[0] == days[1] else incident.first_reported.date()
        attributes = [self._attribute("link", f"{page}/incidents/{incident.id}", "page") | {"comment": "In Eventwire"}]
        for role in roles_of(detail):
            comment = spaced(role.name) + (", on which sources disagree" if role.name in incident.disputed else "")
            if values := dict.fromkeys(filter(None, map(one_line, values_in(detail, role)))):
                attributes.append(
                    self._attribute("text", "; ".join(values), f"role {role.name}") | {"comment": comment}
                )
        return {
            "uuid": self._uuid(),
            "info": one_line(incident.title, 250),
            "date": max(day, date(1970, 1, 1)).isoformat(),
            "timestamp": self._timestamp,
            "threat_level_id": _UNDEFINED_THREAT,
            "analysis": _INITIAL_ANALYSIS,
            "published": False,
            "Orgc": {"name": "Eventwire", "uuid": str(uuid.uuid5(NAMESPACE, "misp organisation"))},
            "Tag": [{"name": f'eventwire:type="{incident.event_type}"'}],
            "Attribute": attributes,
            "Object": list({item["uuid"]: item for item in self._objects()}.values()),
        }

    def _objects(self) -> Iterator[Json]:
        detail = self._detail
        victims = dict.fromkeys(entity.name for entity in detail.incident.entities if entity.role == "victim")
        for place, name in enumerate(victims):
            yield self._object("victim", str(place), name=("target-org", name))
        for place, name in enumerate(dict.fromkeys(entity.name for entity in attackers_of(detail))):
            yield self._object("intrusion-set", str(place), name=("text", name))
        for place, cve in enumerate(cves_of(detail.incident)):
            yield self._object("vulnerability", str(place), id=("vulnerability", cve))
        for quote in detail.quotes:
            yield self._object(
                "report",
                quote.document_id,
                title=("text", quote.title or outlet(quote)),
                summary=("text", quote.sentence or detail.incident.sentence),
                link=("link", ascii_link(quote.url)),
            )

    def _object(self, template: str, key: str, **fields: tuple[str, str | None]) -> Json:
        template_uuid, version, category = _TEMPLATES[template]
        attributes = [
            self._attribute(kind, text, f"{template} {key} {relation}") | {"object_relation": relation}
            for relation, (kind, value) in fields.items()
            if (text := value if kind == "link" else one_line(value or ""))
        ]
        return {
            "uuid": self._uuid(template, key),
            "name": template,
            "meta-category": category,
            "description": f"From Eventwire: {template}",
            "template_uuid": template_uuid,
            "template_version": str(version),
            "timestamp": self._timestamp,
            "Attribute": attributes,
        }

    def _attribute(self, kind: str, value: str, key: str) -> Json:
        """Nothing here is an indicator to block, and free text such as "Friday" must not tie events together."""
        return {
            "uuid": self._uuid(key),
            "type": kind,
            "category": _CATEGORIES.get(kind, "Other"),
            "value": value,
            "to_ids": False,
            "disable_correlation": kind in ("text", "link") and not key.startswith("intrusion-set "),
            "timestamp": self._timestamp,
        }

    def _uuid(self, *parts: str) -> str:
        """From a place in the event and never from a value: MISP updates what it knows, and removes nothing."""
        return str(uuid.uuid5(NAMESPACE, " ".join(["misp", self._detail.incident.id, *parts])))
