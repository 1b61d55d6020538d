"""A schema as its author wrote it, unchecked, with the place of each part for error messages."""

from dataclasses import dataclass, field

from ..ontology import RoleType

EXTENTS = ("trigger_extent", "argument_extent")


@dataclass
class RoleSpec:
    name: str
    where: str
    description: str = ""
    type: RoleType = "text"
    choices: list[str] = field(default_factory=list)
    many: bool = False
    nullable: bool = False
    required: bool = False
    pattern: str | None = None
    kind: str | None = None
    """None leaves it to inference; `none` says that the role has no kind."""
    identifies: bool | None = None
    entity: str | None = None


@dataclass
class TypeSpec:
    name: str
    where: str
    description: str = ""
    mention: str = ""
    bases: list[str] = field(default_factory=list)
    imported_bases: dict[str, "TypeSpec"] = field(default_factory=dict)
    """Those of `bases` that another file defines. They only lend their roles."""
    abstract: bool | None = None
    """Whether it only lends its roles to others. None: it does if another type inherits from it."""
    roles: list[RoleSpec] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    counter_examples: list[str] = field(default_factory=list)


@dataclass
class SchemaSpec:
    name: str
    where: str
    description: str = ""
    extents: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Those of `EXTENTS` that are set, each with its value and its place."""
    types: list[TypeSpec] = field(default_factory=list)
