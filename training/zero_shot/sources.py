"""The labelled data that the weights are fitted on."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...evaluation import naming, reading
from ...evaluation.labels import Passage
from ...profiles.snapshots import make_snapshot
from ...schemas.loading import load_schema
from ...settings.all import Settings
from ...settings.snapshot import Snapshot

OWN = Path(__file__).parents[1] / "data" / "zero_shot"


@dataclass(frozen=True)
class LabelledSet:
    name: str
    snapshot: Snapshot
    passages: list[Passage]
    is_own: bool


def read_sources(named: Sequence[str]) -> list[LabelledSet]:
    """The project's own sentences, without those that are held out, and each FILE:SCHEMA[:SAMPLE]."""
    sources = []
    for path in sorted(OWN.glob("*.jsonl")):
        beside = [schema for suffix in (".py", ".yaml") if (schema := path.with_suffix(suffix)).exists()]
        sources.append(_source(path, str(beside[0]) if beside else path.stem.split("-")[0]))
    for spec in named:
        file, schema_name, *size = spec.split(":")
        sources.append(_source(Path(file), schema_name, *map(int, size)))
    return sources


def _source(path: Path, schema_name: str, size: int = sys.maxsize) -> LabelledSet:
    schema = load_schema(schema_name)
    dataset = reading.read_labels(path, naming.role_lookup(schema))
    reading.sample(dataset, size, 0)
    if (types := path.with_name("ontology.json")).exists():
        schema = naming.restrict(schema, naming.read_types(str(types)))
    names = [event_type.name for event_type in schema.types]
    for passage in dataset.passages:
        known = ((label, naming.same_name(label.event_type, names)) for label in passage.events)
        passage.events = [replace(label, event_type=name) for label, name in known if name]
    is_own = path.parent == OWN
    return LabelledSet(
        path.stem if is_own else path.parent.name,
        make_snapshot(Settings(zero_shot=True), schema),
        dataset.passages,
        is_own,
    )
