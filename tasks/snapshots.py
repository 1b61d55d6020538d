"""From the user's settings to the snapshot that is stored with the work."""

import dataclasses
from pathlib import Path

import structlog

from ..agents.prompting.templates import builtin_templates, load_templates
from ..agents.strategies.choice import strategy_for
from ..agents.strategies.local import REVISION
from ..llm.local.catalog import DEFAULT_MODEL
from ..schemas.errors import ConfigurationError
from ..schemas.loading import load_schema
from ..schemas.model import AGENTS
from ..schemas.ontology import Schema
from ..settings.all import Settings
from ..settings.method import MethodSettings
from ..settings.snapshot import Snapshot

log = structlog.get_logger()


def make_snapshot(settings: Settings, schema: Schema | None = None) -> Snapshot:
    """`schema`, if given, stands in for `settings.schema`."""
    own = {agent: getattr(settings, f"{agent}_model") for agent in AGENTS}
    local = not settings.model and not all(own.values())
    if local and (named := [agent for agent in AGENTS if own[agent]]):
        raise ConfigurationError(f"--{named[0]}-model needs --model too, for the other agents")
    method = {field.name: getattr(settings, field.name) for field in dataclasses.fields(MethodSettings)}
    default = _local_name(settings.local_model) if local else settings.model
    snapshot = Snapshot(
        ontology=schema or load_schema(settings.schema),
        method=MethodSettings(**method),
        models={agent: own[agent] or default for agent in AGENTS},
        local=local,
        prompts={},
        revision=REVISION if local else 0,
    )
    prompts = load_templates(settings.prompts)
    used = {name: prompts[name] for name in strategy_for(snapshot).templates}
    if unused := [name for name in prompts.keys() - used.keys() if prompts[name] != builtin_templates()[name]]:
        log.warning("this model and strategy do not use some templates of --prompts", templates=sorted(unused))
    return snapshot.model_copy(update={"prompts": used})


def _local_name(name: str | None) -> str:
    folder = Path(name or "").expanduser()
    return str(folder.resolve()) if name and folder.is_dir() else name or DEFAULT_MODEL
