"""From settings to what the user chose, and from those choices to the snapshot that this release makes of them."""

import dataclasses
from functools import cache
from importlib.metadata import version
from pathlib import Path

import structlog

from ..agents.prompting.templates import builtin_templates, load_templates
from ..agents.strategies.choice import resolved, strategy_for
from ..agents.strategies.local import REVISION
from ..llm.endpoint import named_server
from ..llm.local.catalog import DEFAULT_MODEL
from ..schemas.errors import ConfigurationError
from ..schemas.loading import SchemaSource, builtin_names, load_schema
from ..schemas.model import AGENTS
from ..schemas.student import student_source
from ..settings.all import Settings
from ..settings.method import MethodSettings
from ..settings.profile import MODEL_SETTINGS, Choices
from ..settings.snapshot import Chosen, Snapshot
from .students import schema_of_student, student_for

log = structlog.get_logger()


def read_choices(settings: Settings, schema: SchemaSource | None = None, flags_only: bool = False) -> Choices:
    """What the settings give, and none of their defaults. `schema` stands in for `settings.schema`."""

    def given(name: str) -> bool:
        return name in settings.flags if flags_only else settings.chose(name)

    method = {
        field.name: getattr(settings, field.name) for field in dataclasses.fields(MethodSettings) if given(field.name)
    }
    templates = load_templates(settings.prompts) if given("prompts") else {}
    choices = Choices(
        models={name: model for name, model in process_model(settings).models.items() if given(name)},
        server=named_server(settings.base_url) if given("base_url") or not flags_only else None,
        method={name: list(value) if isinstance(value, tuple) else value for name, value in method.items()},
        prompts={name: source for name, source in templates.items() if source != builtin_templates()[name]},
    )
    if settings.student and settings.zero_shot and {"student", "zero_shot"} <= settings.flags:
        raise ConfigurationError("--zero-shot uses no student, so give it or --student")
    if settings.student and "student" in settings.flags:  # a flag outranks a variable and the file
        choices.method.pop("zero_shot", None)
    source = settings.schema if schema is None and given("schema") else schema
    if source is None and "student" in choices.models and not flags_only:
        source = schema_of_student(choices.models["student"])
    return choices if source is None else choices.model_copy(update=_schema_choice(source))


def process_model(settings: Settings, with_server: bool = False) -> Choices:
    """The model that a process was given, for work that names none. Without its server, each worker uses its own."""
    models = {name: getattr(settings, name) for name in MODEL_SETTINGS if getattr(settings, name)}
    if "student" in models:
        models["student"] = student_source(models["student"])
    return Choices(models=models, server=named_server(settings.base_url) if with_server else None)


def resolve_choices(choices: Choices) -> Snapshot:
    """Fill in this release's defaults and built-in prompts. Raises ConfigurationError for choices that conflict."""
    own = {agent: choices.models.get(f"{agent}_model") for agent in AGENTS}
    local = "model" not in choices.models and not all(own.values())
    if local and (named := [agent for agent in AGENTS if own[agent]]):
        raise ConfigurationError(f"--{named[0]}-model needs --model too, for the other agents")
    default = DEFAULT_MODEL if local else choices.models.get("model", "")
    method = {name: tuple(value) if isinstance(value, list) else value for name, value in choices.method.items()}
    schema = choices.event_schema()
    student = student_for(choices, schema, local)
    default = student.name if student and local else default
    outline = Snapshot(
        ontology=schema,
        method=MethodSettings(**method),  # type: ignore[arg-type]
        models={agent: own[agent] or default for agent in AGENTS},
        local=local,
        prompts={},
        revision=REVISION if local and not student else 0,
        student=student,
        version=_version(),
    )
    outline = resolved(outline, choices.prompts, own_coding_model="coding_model" in choices.models)
    strategy = strategy_for(outline)
    own_prompts = sorted(choices.prompts.keys() & set(strategy.templates))
    if unused := choices.prompts.keys() - set(own_prompts):
        log.warning("this model and strategy do not use some templates of --prompts", templates=sorted(unused))
    own_student = student is not None and "student" in choices.models
    chosen = Chosen(
        own_schema=not isinstance(choices.ontology, str | None),
        own_model=bool(choices.models.keys() - {"student"} or own_student),
        own_student=own_student,
        method=tuple(sorted(method)),
        prompts=tuple(own_prompts),
    )
    prompts = {name: choices.prompts.get(name) or builtin_templates()[name] for name in strategy.templates}
    downloads = {use.name: use.revision for use in strategy.models() if use.revision}
    return outline.model_copy(update={"prompts": prompts, "downloads": downloads, "chosen": chosen})


def make_snapshot(settings: Settings, schema: SchemaSource | None = None) -> Snapshot:
    return resolve_choices(read_choices(settings, schema))


def model_choices(snapshot: Snapshot) -> dict[str, str]:
    """The model settings that would give a snapshot's models."""
    if not snapshot.chosen.own_model:
        return {}
    names = list(snapshot.models.values())
    usual = max(names, key=names.count)
    student = {"student": snapshot.student.source} if snapshot.student else {}
    if strategy_for(snapshot).in_process:
        return student
    others = {f"{agent}_model": name for agent, name in snapshot.models.items() if name != usual}
    return {"model": usual} | others | student


def _schema_choice(source: SchemaSource) -> dict[str, object]:
    if isinstance(source, str) and source.lower() in builtin_names():
        return {"ontology": source.lower()}
    schema = load_schema(source)
    file = str(Path(source).expanduser().resolve()) if isinstance(source, str | Path) else None
    return {"ontology": schema, "schema_file": file}


@cache
def _version() -> str:
    return version("eventwire")
