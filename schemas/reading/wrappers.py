"""Classes that only gather event types, as libraries for structured output ask for: `recalls: list[Recall]`."""

import re
from collections.abc import Collection, Mapping

_WRAPPER_NAME = re.compile(
    r"^All[A-Z]|(?:List|Results?|Response|Extraction|Output|Events|Wrapper|Container|Collection|Batch|Document|Article"
    r"|Schema|Answer|Reply|Analysis|Root)(?:Model)?$|^Extracted"
)
_LIST_FIELD = re.compile(r"(?:\w+_)?events?|items|results?|root|data|mentions|extractions|incidents")
_REMARK_FIELD = re.compile("reason|thought|explan|summary|note|count|total|confidence|error|title|url|language")
_TRIGGER_FIELDS = {"mention", "trigger"}


def is_wrapper(name: str, fields: Mapping[str, Mapping[str, Collection[str]]]) -> bool:
    """`fields` gives the classes that each field holds, each with the names of its own fields.

    An event type with a role such as `companies: list[Company]` has the same shape, so names tell the two apart.
    """
    held = {inner: own for classes in fields.values() for inner, own in classes.items()}
    if not held or name in held or not _TRIGGER_FIELDS.isdisjoint(fields):
        return False
    if all(not _TRIGGER_FIELDS.isdisjoint(own) for own in held.values()):
        return True
    if any(name in (f"{inner}s", f"{inner}es", f"{inner[:-1]}ies") for inner in held):
        return True
    if not all(classes or _REMARK_FIELD.search(field) for field, classes in fields.items()):
        return False  # it has roles of its own
    has_list_names = all(_LIST_FIELD.fullmatch(field) for field, classes in fields.items() if classes)
    return has_list_names or bool(_WRAPPER_NAME.search(name))


def nested_class_advice(role: str, inner: str) -> str:
    return (
        f"role {role} holds the class {inner}. If {inner} is an event type, delete the class that holds it; "
        f"if it is part of an event, make each of its fields a role of that event"
    )
