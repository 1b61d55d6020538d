"""Reports and incidents in the form that fitted grouping compares. None is regrouped or changes its title.

Those of release 0.1.0 also get the entities that their names stand for.
"""

import json
from datetime import datetime
from functools import reduce
from itertools import islice
from typing import Any

import sqlalchemy as sa
from alembic import op

from eventwire.schemas.entity import entity_id
from eventwire.schemas.ontology import name_key
from eventwire.schemas.value import digest
from eventwire.text.wording import LONGEST, summed, wording_of
from eventwire.text.words import plain

revision = "0015"
down_revision = "0014"

Json = dict[str, Any]

_BODIES = sa.text(
    "SELECT b.number, b.summary, i.profile FROM incident_bodies b JOIN incidents i ON i.number = b.number "
    "WHERE b.number > :after ORDER BY b.number LIMIT 100"
)
_REPORTS = sa.text(
    f"SELECT r.document_id, r.profile, r.summary, d.title, d.published, substr(t.text, 1, {LONGEST}) AS text "
    "FROM reports r LEFT JOIN documents d ON d.id = r.document_id LEFT JOIN extractions e ON e.id = r.extraction_id "
    "LEFT JOIN texts t ON t.document_id = e.document_id AND t.revision = e.revision "
    "WHERE r.incident = :number AND r.summary IS NOT NULL"
)
_WRITES = {
    "bodies": "UPDATE incident_bodies SET summary = :summary WHERE number = :number",
    "reports": "UPDATE reports SET summary = :summary "
    "WHERE document_id = :document AND profile = :profile AND incident = :number",
    "keys": "INSERT INTO incident_keys (key, day, incident) VALUES (:key, :day, :number) ON CONFLICT DO NOTHING",
    "entities": "INSERT INTO incident_entities (entity, incident, roles) VALUES (:id, :number, :roles)",
    "names": "INSERT INTO entity_names (entity_id, alias_id, text, kind, relation, reports) "
    "VALUES (:id, :id, :name, 'other', 'name', 1) ON CONFLICT (entity_id, alias_id, text, kind, relation) "
    "DO UPDATE SET reports = entity_names.reports + 1",
}


def upgrade() -> None:
    for table in ("reports", "incident_bodies"):
        op.execute(f"ALTER TABLE {table} RENAME COLUMN account TO summary")
    connection = op.get_bind()
    filed = set(connection.scalars(sa.text("SELECT DISTINCT incident FROM incident_keys")))
    op.execute("DELETE FROM incident_keys")
    after = -1
    while bodies := connection.execute(_BODIES, {"after": after}).all():
        rows: dict[str, list[Json]] = {name: [] for name in _WRITES}
        for after, stored, profile in bodies:
            for name, row in _rows(connection, after, json.loads(stored), profile, after in filed):
                rows[name].append(row | {"number": after})
        for name, values in rows.items():
            if values:
                connection.execute(sa.text(_WRITES[name]), values)


def _rows(connection: sa.Connection, number: int, old: Json, profile: str, is_filed: bool) -> list[tuple[str, Json]]:
    rows, reports = [], []
    for row in connection.execute(_REPORTS, {"number": number}).all():
        stored = json.loads(row.summary)
        report: Json = _mended(stored) | {"dated": row.published is not None}
        whole = row.text and not report["incident"]["background"] and stored["profile"].get("headline_words", True)
        report["wording"] = _wording(report["incident"], f"{row.title or ''}\n{row.text}" if whole else None)
        if _lacks_entities(stored):
            named = {entity["id"]: entity["name"] for entity in report["incident"]["entities"]}
            report["spellings"] = [[key, key, name, "other", "name"] for key, name in named.items()]
            rows += [("names", {"id": key, "name": name}) for key, name in named.items()]
        rows.append(("reports", {"document": row.document_id, "profile": row.profile, "summary": _json(report)}))
        reports.append(report)
    body: Json = _mended(old) | {"reports": len(reports) or 1, "dated": any(report["dated"] for report in reports)}
    incident = body["incident"]
    if reports or is_filed:  # one that a revision withdrew may return
        body["wording"] = reduce(summed, [report["wording"] for report in reports] or [_wording(incident, None)])
    if _lacks_entities(old) and reports:
        roles: dict[str, str] = {}
        for entity in incident["entities"]:
            roles[entity["id"]] = roles.get(entity["id"], " ") + name_key(entity["role"]) + " "
        rows += [("entities", {"id": key, "roles": held}) for key, held in roles.items()]
    return [*rows, ("bodies", {"summary": _json(body)}), *(("keys", key) for key in _keys(body, profile))]


def _mended(old: Json) -> Json:
    incident, features = dict(old["incident"]), old["profile"]
    if _lacks_entities(old):
        incident["entities"] = _entities(incident, features)
    subject = incident["subject"]
    incident["entities"] = sorted(incident["entities"], key=lambda entity: entity["name"] not in (subject or ""))
    # A subject that is no one name, such as "Acme, Globex", gives way to the first new report's.
    is_a_name = any(entity["name"] == subject for entity in incident["entities"])
    votes = 1000 if features.get("reviewed_words") else 2 * features.get("reports", 1) if is_a_name else 1
    return {name: value for name, value in old.items() if name != "profile"} | {
        "incident": incident,
        "recalled": features.get("recalled", False),
        "subjects": {subject: votes} if subject else {},
        "times": features.get("times") or ({incident["occurred"]: 1} if incident.get("occurred") else {}),
        "disclosures": features.get("disclosures", {}),
        "headline_words": features.get("headline_words", []),
    }


def _lacks_entities(old: Json) -> bool:
    return not (old["incident"].get("entities") or old["profile"].get("terms") or old["profile"].get("title_roles"))


def _entities(incident: Json, features: Json) -> list[Json]:
    """Each name in an identifying role, spelt as the fact that holds it spells it."""
    found = {}
    for role, namings in features.get("names", {}).items():
        written = [word for fact in incident.get("facts", {}).get(role, []) for word in fact["text"].split()]
        spelt = {name_key(plain(word)): word.strip(",;:") for word in reversed(written)}
        for words, form in (name for naming in namings for name in naming):
            if form in ("proper", "owner"):
                name = " ".join(spelt.get(name_key(word), word.title()) for word in words)
                key = entity_id("".join(words).replace("-", ""))
                found[key, role] = {"id": key, "name": name, "kind": "other", "role": role}
    return list(found.values())[:40]


def _wording(incident: Json, passage: str | None) -> Json:
    if incident["modality"] == "generic":
        return {}
    return wording_of(passage or incident["sentence"], [entity["name"] for entity in incident["entities"][:2]])


def _keys(body: Json, profile: str) -> list[Json]:
    incident, wording = body["incident"], body.get("wording")
    if not wording:
        return []
    entities = incident["entities"]
    codes = [entity for entity in entities[2:] if any(map(str.isdigit, entity["name"]))]
    terms = [entity["id"] for entity in entities[:2] + codes[:2]]
    terms += islice(wording.get("names") or wording.get("words", ()), 5)
    day = datetime.fromisoformat(incident["first_reported"]).toordinal()
    kind = incident.get("profile", profile), incident["event_type"], incident["modality"]
    return [{"key": digest(*kind, term)[:12], "day": day} for term in terms]


def _json(summary: Json) -> str:
    kept = {name: value for name, value in summary.items() if value not in ({}, [])}
    return json.dumps(kept, ensure_ascii=False, separators=(",", ":"))
