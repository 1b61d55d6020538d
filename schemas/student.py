"""A student as data: its card, its folder, and what its networks can be asked."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Protocol, TypeAlias

from pydantic import Field, PositiveInt, ValidationError

from .errors import ConfigurationError
from .event import Modality
from .local import Floats
from .ontology import EventType, Role, Schema
from .value import Value, digest

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Integers: TypeAlias = "NDArray[np.int64]"

CARD, WEIGHTS = "student.json", "heads.safetensors"
MAX_BYTES = 100_000_000
"""Of either file."""

REACH = 20
"""The argument head tells distances from the trigger apart up to this many words."""

BUILTIN = Path(__file__).parent / "builtin" / "students"


class Encoder(Value):
    name: str
    """On the Hugging Face hub, or a folder."""
    revision: str | None = Field(default=None, pattern=r"^[0-9a-f]{40}$")
    layers: tuple[Annotated[tuple[PositiveInt, ...], Field(min_length=1)], ...] = Field(min_length=1)
    """A word's vector joins the means of these groups of layers, counted from 1. Later layers are not run."""


class Calibration(Value):
    """A score's log odds, times the slope and plus the shift, are the log odds that a labeller agrees."""

    slope: float = Field(default=1.0, gt=0, le=100)
    shift: float = Field(default=0.0, ge=-100, le=100)


class Tier(Value):
    """Roles of one type that are tagged in one pass. Roles whose spans overlap are in different tiers."""

    event_type: str
    roles: tuple[str, ...]


class ModelCard(Value):
    """All that a student is, besides its weights."""

    format: Literal[1] = 1
    ontology: Schema
    encoder: Encoder
    tiers: tuple[Tier, ...]
    modalities: tuple[Modality, ...] = ()
    """Those that it had enough labels to learn. Grammar decides the others."""
    triggers: Calibration = Calibration()
    arguments: Calibration = Calibration()
    learned_from: str = ""
    weights_sha256: str = ""

    @cached_property
    def roles(self) -> list[str]:
        """The labels of the argument head. Types share a role of the same name."""
        return list(dict.fromkeys(role for tier in self.tiers for role in tier.roles))

    @cached_property
    def tiers_of(self) -> dict[str, list[int]]:
        """Each type's places in `tiers`."""
        return {
            kind.name: [number for number, tier in enumerate(self.tiers) if tier.event_type == kind.name]
            for kind in self.ontology.types
        }

    @cached_property
    def classes(self) -> list[tuple[str, str | bool]]:
        """The classifier's outputs after the modalities: each choice or flag role with each of its values."""
        roles = [role for event_type in self.ontology.types for role in event_type.roles]
        return list(dict.fromkeys((role.name, value) for role in roles for value in classes_of(role)))

    @property
    def class_count(self) -> int:
        """The classifier's outputs. It has one even if there is nothing to classify."""
        return max(1, len(self.modalities) + len(self.classes))


class StudentRef(Value):
    """Which student a snapshot uses."""

    id: str
    source: str
    """A built-in student's name, or the folder that it was read from."""
    encoder: Encoder

    @property
    def name(self) -> str:
        return f"student {self.id[:12]}"

    @property
    def is_builtin(self) -> bool:
        return self.source in builtin_students()

    def read(self) -> "Student":
        student = read_student(self.source)
        if student.id != self.id:
            raise ConfigurationError(f"the student in {self.source} has just been replaced; run the command again")
        return student


@dataclass(frozen=True)
class Student:
    card: ModelCard
    weights: bytes

    @cached_property
    def id(self) -> str:
        return digest(self.card.model_dump(mode="json", exclude_defaults=True))


class StudentNetworks(Protocol):
    """Thread-safe. Arrays have a row for each sentence and a column for each word; `mask` is 0 over padding."""

    @property
    def card(self) -> ModelCard: ...

    @property
    def ranker(self) -> Mapping[str, Floats]:
        """The weights of its heads for happenings. Empty if it has not learned them."""

    def prepare(self) -> None:
        """Download and convert the encoder, if it is missing."""

    def encode(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """A vector for each word of these consecutive sentences."""

    def tag_triggers(self, words: Floats, topic: Floats, mask: Floats) -> tuple[Floats, Floats]:
        """Each word's tag scores, and the memory of it that `tag_arguments` takes."""

    def tag_arguments(
        self, memory: Floats, mask: Floats, distances: Integers, tiers: Sequence[int]
    ) -> tuple[Floats, Floats]:
        """With a row for each trigger and tier: each word's tag scores, and the classifier's scores."""


def classes_of(role: Role) -> tuple[str | bool, ...]:
    """Empty for a role that is tagged in the text."""
    return (True, False) if role.type == "bool" else role.choices if role.type == "choice" else ()


def builtin_students() -> list[str]:
    return sorted(card.parent.name for card in BUILTIN.glob(f"*/{CARD}"))


def student_source(written: str) -> str:
    """What `--student` names, in the form that is stored. A folder outranks a built-in student of its name."""
    path = Path(written).expanduser()
    if written.lower() in builtin_students() and not (path / CARD).exists():
        return written.lower()
    return str((path.parent if path.name in (CARD, WEIGHTS) else path).resolve())


def read_student(source: str) -> Student:
    folder = BUILTIN / source if source in builtin_students() else Path(source)
    if not folder.is_dir():
        raise ConfigurationError(f"--student {source}: there is no such folder; `eventwire train -o FOLDER` makes one")
    return parse_student(source, _read(source, folder / CARD), _read(source, folder / WEIGHTS))


def parse_student(source: str, written_card: bytes | str, weights: bytes) -> Student:
    try:
        card = ModelCard.model_validate_json(written_card)
    except ValidationError as failure:
        error = failure.errors()[0]
        if error["loc"] == ("format",):
            raise ConfigurationError(f"the student {source} is from a newer Eventwire; upgrade to use it") from None
        place = ".".join(map(str, error["loc"]))[:80]
        raise damaged(source, ": ".join(filter(None, [CARD, place, error["msg"]]))) from None
    if hashlib.sha256(weights).hexdigest() != card.weights_sha256:
        raise damaged(source, f"{WEIGHTS} is not the file that {CARD} describes")
    if not _tiers_fit(card):
        raise damaged(source, f"{CARD}: its tiers do not fit its schema")
    return Student(card, weights)


def damaged(source: str, cause: str) -> ConfigurationError:
    return ConfigurationError(f"the student {source} is damaged: {cause}. Copy it again, or train it again.")


def schema_changes(trained: Schema, given: Schema) -> list[str]:
    """What a student of the first schema could not answer for the second. It reads no definition, so those are free."""
    before, now = ({kind.name: kind for kind in schema.types} for schema in (trained, given))
    changes = [f"the type {name} is new" for name in now if name not in before]
    changes += [f"the type {name} is gone" for name in before if name not in now]
    return changes + [change for name in now if name in before for change in _role_changes(before[name], now[name])]


def _role_changes(trained: EventType, given: EventType) -> list[str]:
    before, now = ({role.name: role for role in kind.roles} for kind in (trained, given))
    changes = [f"the role {given.name}.{name} is new" for name in now if name not in before]
    changes += [f"the role {given.name}.{name} is gone" for name in before if name not in now]
    return changes + [
        f"the role {given.name}.{name} takes other values"
        for name, role in now.items()
        if name in before and (role.type, set(role.choices)) != (before[name].type, set(before[name].choices))
    ]


def _tiers_fit(card: ModelCard) -> bool:
    tagged = {(tier.event_type, role) for tier in card.tiers for role in tier.roles}
    declared = {(kind.name, role.name) for kind in card.ontology.types for role in kind.roles if not classes_of(role)}
    types = {kind.name for kind in card.ontology.types}
    return tagged == declared and {tier.event_type for tier in card.tiers} == types


def _read(source: str, path: Path) -> bytes:
    try:
        if not path.is_file():
            raise damaged(source, f"it has no {path.name}")
        if path.stat().st_size > MAX_BYTES:
            raise damaged(source, f"{path.name} is larger than {MAX_BYTES:,} bytes")
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf" if path.name == CARD else b"")
    except OSError as error:
        raise ConfigurationError(f"the student {source} cannot be read: {path.name}: {error.strerror}") from None
