"""Stories: the incidents of one subject, of different types or profiles, that are the news of one article."""

from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from ..text.words import plain

Node = TypeVar("Node", bound=Hashable)


class _Subject(NamedTuple):
    """Whom one report is about."""

    kind: tuple[str, str]
    words: list[str]
    ids: set[str]
    aliases: set[str]
    """The ids of its other names in the article."""
    entities: set[str]
    """The ids of all that the report names."""


def linked(reports: Mapping[int, Mapping[str, Any]]) -> list[set[int]]:
    """Which of one article's reports tell one story. They are given as stored, so that an upgrade can ask too."""
    subjects = {
        key: _subject_of(report)
        for key, report in reports.items()
        if report["incident"].get("subject") and not report["incident"].get("background")
    }
    return connected(
        (one, other)
        for (one, ours), (other, theirs) in combinations(subjects.items(), 2)
        if ours.kind != theirs.kind and _are_one(ours, theirs)
    )


def connected(links: Iterable[tuple[Node, Node]]) -> list[set[Node]]:
    """The groups that these links make."""
    groups: dict[Node, set[Node]] = {}
    for link in links:
        smaller, larger = sorted((groups.setdefault(node, {node}) for node in link), key=len)
        if smaller is not larger:
            larger |= smaller
            groups |= dict.fromkeys(smaller, larger)
    return list({id(group): group for group in groups.values()}.values())


def _subject_of(report: Mapping[str, Any]) -> _Subject:
    incident = report["incident"]
    name, entities = incident["subject"], incident.get("entities", ())
    ids = {entity["id"] for entity in entities if entity["name"] == name}
    aliases = {alias_id for entity_id, alias_id, *_ in report.get("spellings", ()) if entity_id in ids}
    kind = incident.get("profile", incident["schema_name"]), incident["event_type"]
    return _Subject(kind, plain(name).split(), ids, aliases, {entity["id"] for entity in entities})


def _are_one(ours: _Subject, theirs: _Subject) -> bool:
    # A flaw may go by its product, and its patch by the flaw's code or the vendor.
    hold_each_other = ours.ids & theirs.entities and theirs.ids & ours.entities
    if ours.words == theirs.words or hold_each_other or ours.ids & theirs.aliases or theirs.ids & ours.aliases:
        return True
    short, full = sorted((ours, theirs), key=lambda subject: len(subject.words))
    # A reader that names both "Norvane" and "Norvane Labs" has told them apart.
    are_told_apart = short.ids & full.entities or full.ids & short.entities
    return bool(short.ids and full.ids) and full.words[: len(short.words)] == short.words and not are_told_apart
