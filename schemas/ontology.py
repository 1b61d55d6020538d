"""Event types as data: what a Python or YAML schema becomes, and what is stored with the work."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from .entity import EntityKind
from .value import Value

RoleType = Literal["text", "int", "float", "bool", "choice"]
RoleKind = Literal["time", "amount", "count", "place", "party", "identifier"]


def name_key(name: str) -> str:
    """What is left of a name without case and separators, so that `Attack-Pattern` finds `attack_pattern`."""
    return "".join(character for character in name.casefold() if character.isalnum())


class Role(Value):
    """One argument slot of an event type."""

    name: str
    description: str = ""
    type: RoleType = "text"
    choices: tuple[str, ...] = ()
    many: bool = True
    required: bool = False
    pattern: str | None = None
    """A regular expression that the whole value must match."""
    kind: RoleKind | None = None
    """What the text denotes. Times, amounts and counts get a resolved `value`; a party is a person or organisation."""
    identifies: bool = False
    """Mentions that name different things in this role are never one incident."""
    entity: EntityKind | Literal["none"] | None = Field(default=None, exclude_if=lambda value: value is None)
    """What the names in this role are, or `none` if it holds no names. Left out, the article decides."""


class EventType(Value):
    """A kind of happening, with the definition that the model reads."""

    name: str
    description: str = ""
    mention: str = ""
    """What the user says about the trigger, such as which words to quote."""
    parent: str | None = None
    roles: tuple[Role, ...] = ()
    examples: tuple[str, ...] = ()
    """The user's own sentences that state this event."""
    counter_examples: tuple[str, ...] = ()
    """The user's own sentences that look like this event and are not."""

    def __hash__(self) -> int:
        """Types are the keys of caches, and pydantic would hash every role each time."""
        return hash(self.name)

    def role(self, name: str) -> Role | None:
        return self._roles.get(name) or self._roles.get(name_key(name))

    @cached_property
    def _roles(self) -> dict[str, Role]:
        return {name_key(role.name): role for role in self.roles} | {role.name: role for role in self.roles}


class Schema(Value):
    """A named set of event types."""

    name: str
    description: str = ""
    trigger_extent: Literal["word", "phrase"] = "word"
    """Whether a trigger is one word (`accessed`) or its whole verb or noun group (`have been accessed`)."""
    argument_extent: Literal["phrase", "head"] = "phrase"
    """Whether an argument is its whole noun group (`the armed rebels`) or only the name or head noun (`rebels`)."""
    types: tuple[EventType, ...]

    def event_type(self, name: str) -> EventType | None:
        return self._types.get(name) or self._types.get(name_key(name))

    @cached_property
    def _types(self) -> dict[str, EventType]:
        return {name_key(kind.name): kind for kind in self.types} | {kind.name: kind for kind in self.types}
