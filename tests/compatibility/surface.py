"""The public surface as lines of text, each of which is a promise."""

import dataclasses
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import typer
from jinja2 import Environment, meta
from prometheus_client.parser import text_string_to_metric_families

import eventwire
from eventwire.cli.main import app
from eventwire.settings.all import Settings

_DESCRIBE_CELERY = """
import json
from celery.app.utils import find_app
app = find_app("eventwire.workers.app")
app.loader.import_default_modules()
names = [name for name in app.tasks if name.startswith("eventwire")]
print(json.dumps({name: app.amqp.router.route({}, name)["queue"].name for name in names}))
"""
_KEYED_BY_DATA = (
    ".records",
    "arguments",
    "facts",
    "postponed",
    "paused",
    "agents",
    "usage_by_agent",
    "dropped",
    "sources",
)


def commands(command=None, path="eventwire"):
    command = command or typer.main.get_command(app)
    yield f"command {path}"
    positions = iter(range(1, 100))
    for parameter in command.params:
        is_option = parameter.param_type_name == "option"
        for name in [*parameter.opts, *parameter.secondary_opts] if is_option else [f"argument {next(positions)}"]:
            line = f"command {path} {name}"
            yield f"{line}: {'a switch' if getattr(parameter, 'is_flag', False) else 'takes a value'}"
            if not parameter.required:
                yield f"{line}: optional"
            if parameter.multiple or parameter.nargs == -1:
                yield f"{line}: repeatable"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{path} {name}")


def settings():
    for field in dataclasses.fields(Settings):
        yield f"setting {field.name}"
        yield from (f"setting {field.name}: may be {choice}" for choice in _choices(field.type))


def _choices(annotation):
    if isinstance(annotation, str):
        return [annotation]
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def python_names():
    for name in eventwire.__all__:
        value = getattr(eventwire, name)
        yield f"python {name}"
        if inspect.isfunction(value):
            for position, parameter in enumerate(inspect.signature(value).parameters.values(), 1):
                place = f" {position}" if parameter.kind is parameter.POSITIONAL_OR_KEYWORD else ""
                yield f"python {name}: {parameter.kind.description} parameter{place} {parameter.name}"
        else:
            public_bases = [base for base in value.__mro__[1:] if base.__name__ in (*eventwire.__all__, "BaseModel")]
            yield from (f"python {name}: is a {base.__name__}" for base in public_bases)
            yield from (f"python {name}.{field}" for field in getattr(value, "model_fields", ()))


def celery_tasks():
    """As `celery -A eventwire.workers.app` finds them. It connects to nothing."""
    environment = os.environ | {"EVENTWIRE_BROKER": "redis://broker.invalid"}
    printed = subprocess.run([sys.executable, "-c", _DESCRIBE_CELERY], env=environment, capture_output=True, text=True)
    assert printed.returncode == 0, printed.stderr
    return (f"task {task} on queue {queue}" for task, queue in json.loads(printed.stdout).items())


def templates():
    for path in Path(eventwire.__file__).parent.glob("agents/**/*.jinja"):
        variables = meta.find_undeclared_variables(Environment().parse(path.read_text(encoding="utf-8")))
        yield f"template {path.stem}"
        yield from (f"template {path.stem} {variable}" for variable in variables)


def routes(client):
    """From the OpenAPI document, whose own names for schemas are no promise."""
    document = client.get("/api/v1/openapi.json").json()
    schemas = document["components"]["schemas"]
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            for parameter in operation.get("parameters", ()):
                yield from _described(parameter["schema"], f"{route} {parameter['in']} {parameter['name']}", schemas)
            bodies = {"takes": operation.get("requestBody", {})}
            bodies |= {f"answers {status}": answer for status, answer in operation["responses"].items()}
            for name, body in bodies.items():
                for content in body.get("content", {}).values():
                    yield from _described(content.get("schema", {}), f"{route} {name} ", schemas)


def _described(schema, path, schemas):
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    if "type" in schema:
        yield f"{path.rstrip()}: {schema['type']}"
    yield from (f"{path}: may be {choice}" for choice in schema.get("enum", ()))
    for part in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        if isinstance(part, dict):
            yield from _described(part, path, schemas)
    for name, part in schema.get("properties", {}).items():
        yield from _described(part, f"{path}.{name}", schemas)


def metrics(client):
    for family in text_string_to_metric_families(client.get("/metrics").text):
        if family.name.startswith("eventwire") and not family.name.endswith("_created"):
            yield f"metric {family.name}: {family.type}"
            yield from (f"metric {family.name} {label}" for sample in family.samples for label in sample.labels)


def fields(value, path):
    """The keys of printed JSON, at every depth."""
    if isinstance(value, list):
        for item in value:
            yield from fields(item, path)
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{'*' if path.rstrip().endswith(_KEYED_BY_DATA) else key}"
            yield f"field {inner}"
            yield from fields(item, inner)


def printed_fields(answers):
    return (line for name, answer in answers.items() for line in fields(answer, f"{name} "))
