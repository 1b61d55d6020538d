"""Which student a profile uses, and where a worker finds it."""

from functools import cache

from ..schemas.errors import ConfigurationError
from ..schemas.loading import builtin_names, load_schema
from ..schemas.ontology import Schema
from ..schemas.student import Student, StudentRef, builtin_students, read_student, schema_changes
from ..settings.profile import Choices
from ..store.database import Store
from ..store.profiles.students import stored_student

_MAX_CHANGES = 5


def student_for(choices: Choices, schema: Schema, is_local: bool) -> StudentRef | None:
    """The one that is named. With no model named either, the built-in one of a built-in schema."""
    if choices.method.get("zero_shot"):
        return None
    is_default_strategy = choices.method.get("strategy", "eventwire") == "eventwire"
    source = choices.models.get("student")
    if source is None:
        is_open = is_local and is_default_strategy and not choices.models and not choices.prompts
        return _builtin(schema.name) if is_open and _is_builtin(schema, schema.name) else None
    if not is_default_strategy:
        raise ConfigurationError(f"a student cannot run with --strategy {choices.method['strategy']}; leave one out")
    if _is_builtin(schema, source):
        return _builtin(source)
    student = read_student(source)
    trained = student.card.ontology
    if changes := schema_changes(trained, schema):
        more = f", and {len(changes) - _MAX_CHANGES} more" if len(changes) > _MAX_CHANGES else ""
        raise ConfigurationError(
            f"the student {source} was trained for another schema ({trained.name}) than this one ({schema.name}): "
            f"{', '.join(changes[:_MAX_CHANGES])}{more}. Train it again, or use the schema that it was trained for."
        )
    return _reference(student, source)


def schema_of_student(source: str) -> str | Schema:
    """For a command that names a student and no schema."""
    schema = read_student(source).card.ontology
    is_builtin = schema.name in builtin_names() and not schema_changes(schema, load_schema(schema.name))
    return schema.name if is_builtin else schema


def fetch_student(reference: StudentRef, store: Store | None) -> Student:
    """From the store, which has a copy of every student that work was queued for, or else from its folder."""
    if store:
        with store.reading() as connection:
            if stored := stored_student(connection, reference):
                return stored
    return reference.read()


def _is_builtin(schema: Schema, name: str) -> bool:
    """Whether this is the schema of a built-in student, or a part of it, as `eval --types` makes."""
    if name not in builtin_students():
        return False
    whole = load_schema(name)
    return all(
        (original := whole.event_type(kind.name))
        and (kind.name, kind.description) == (original.name, original.description)
        and set(kind.roles) <= set(original.roles)
        for kind in schema.types
    )


@cache
def _builtin(name: str) -> StudentRef:
    return _reference(read_student(name), name)


def _reference(student: Student, source: str) -> StudentRef:
    return StudentRef(id=student.id, source=source, encoder=student.card.encoder)
