"""A schema as its author wrote it, unchecked, with the place of each part for error messages."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..errors import SchemaError
from ..ontology import RoleType

MAX_BYTES = 1_000_000
MAX_TYPES = 1000
MAX_ROLES = 100
MAX_CHOICES = 500
MAX_EXAMPLES = 50
MAX_NAME = 100
MAX_TEXT = 5000
MAX_PATTERN = 500
MAX_DEPTH = 20
MAX_NODES = 200_000

EXTENTS = ("trigger_extent", "argument_extent")


@dataclass
class RoleDraft:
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


@dataclass
class TypeDraft:
    name: str
    where: str
    description: str = ""
    mention: str = ""
    bases: list[str] = field(default_factory=list)
    abstract: bool | None = None
    """Whether it only lends its roles to others. None: it does if another type inherits from it."""
    roles: list[RoleDraft] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    counter_examples: list[str] = field(default_factory=list)


@dataclass
class SchemaDraft:
    name: str
    where: str
    description: str = ""
    extents: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Those of `EXTENTS` that are set, each with its value and its place."""
    types: list[TypeDraft] = field(default_factory=list)


def fault(where: str, cause: str) -> SchemaError:
    return SchemaError(f"{where}: {cause}")


def quoted(text: str) -> str:
    """A piece of the user's file, short and without control characters."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    known = list(known)
    if nearest := difflib.get_close_matches(word[:MAX_NAME], known, n=1):
        return f"did you mean {nearest[0]!r}?"
    return "use one of " + ", ".join(known)
