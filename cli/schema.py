"""`eventwire schema`."""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from ..settings.output import OutputSettings
from .options import AsJson
from .output import opened
from .terminal import counted, plain

if TYPE_CHECKING:
    from ..schemas.ontology import Role, Schema

app = typer.Typer(help="List, show and check schemas.", no_args_is_help=True, rich_markup_mode=None)

SchemaName = Annotated[
    str | None, typer.Argument(metavar="[NAME|FILE]", help="A built-in schema or a file. Default: the schema setting.")
]
Flag = Annotated[str | None, typer.Option("--schema", hidden=True)]


@app.command("list")
def list_schemas(as_json: AsJson = False) -> None:
    """List the built-in schemas."""

    from ..schemas.loading import builtin_names, load_schema
    from .drawing import console, print_table

    schemas = [load_schema(name) for name in builtin_names()]
    if as_json:
        print(json.dumps({schema.name: [event_type.name for event_type in schema.types] for schema in schemas}))
    else:
        rows = [[event_type.name, str(len(event_type.types)), event_type.description] for event_type in schemas]
        print_table(console(), "", ["Name", "Types", "Subject"], rows)


@app.command()
def show(source: SchemaName = None, flag: Flag = None, as_json: AsJson = False) -> None:
    """Print a schema as a Python file that you can edit."""
    from ..schemas.source import schema_source

    schema = _load(source or flag)
    with opened(OutputSettings()) as out:
        out.write(schema.model_dump_json(indent=2) + "\n" if as_json else schema_source(schema))


@app.command()
def check(source: SchemaName = None, flag: Flag = None) -> None:
    """Check a schema, and show how each role was understood."""
    from .drawing import console, print_table

    schema = _load(source or flag)
    rows = []
    for event_type in schema.types:
        rows.append([event_type.name, "", event_type.description])
        rows += [[f"  {role.name}", _values(role), role.description] for role in event_type.roles]
    with opened(OutputSettings()) as out:
        print_table(console(out), "", ["Type and roles", "Values", "Definition"], rows)
        roles = sum(len(event_type.roles) for event_type in schema.types)
        verdict = f"{schema.name} is valid: {counted(len(schema.types), 'event type')}, {counted(roles, 'role')}."
        print("", *map(plain, (verdict, *_advice(schema))), sep="\n", file=out)


def _load(source: str | None) -> "Schema":
    from ..schemas.loading import load_schema
    from ..settings.loading import load_settings

    return load_schema(source or load_settings().schema)


def _values(role: "Role") -> str:
    amount = ("one or more" if role.required else "any") if role.many else "one" if role.required else "at most one"
    parts = [f"{amount}: {' | '.join(role.choices) or role.type}"]
    parts += [f"matching {role.pattern}"] * bool(role.pattern) + [role.kind or ""] + ["identifies"] * role.identifies
    return ", ".join(filter(None, parts))


def _advice(schema: "Schema") -> list[str]:
    roles = {f"{event_type.name}.{role.name}": role for event_type in schema.types for role in event_type.roles}
    names = {event_type.name for event_type in schema.types}
    findings = {
        "No definition, so the model has only the name to go by": [e.name for e in schema.types if not e.description],
        "Required, so an event whose text does not state it fails the type check": [
            name for name, role in roles.items() if role.required
        ],
        "Only parents of other types, and not extracted themselves": sorted(
            {event_type.parent for event_type in schema.types if event_type.parent} - names
        ),
    }
    return [f"{finding}: {', '.join(found)}." for finding, found in findings.items() if found]
