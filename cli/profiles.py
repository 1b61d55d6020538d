"""`eventwire profiles`."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..schemas.errors import ConfigurationError
from ..settings.all import Settings
from ..settings.method import MethodSettings
from ..settings.model import ModelSettings
from ..settings.runtime import StoreSettings
from .options import AsJson, Yes, store_of, uses
from .output import opened
from .terminal import confirm, counted, plain, say

if TYPE_CHECKING:
    from ..service.profiles import Summary
    from ..settings.snapshot import Target

app = typer.Typer(help="Name a schema with its models and settings.", no_args_is_help=True, rich_markup_mode=None)

Name = Annotated[str, typer.Argument(metavar="NAME")]


@app.command()
@uses("schema", "prompts", ModelSettings, MethodSettings, StoreSettings)
def add(name: Name, settings: Settings) -> None:
    """Add a profile, or change what is given of one that is there.

    A change applies to new and unfinished documents. `rerun` applies it to finished ones.
    """
    from ..profiles.snapshots import read_choices
    from ..service.profiles import add_profile

    with store_of(settings) as store:
        outcome, target, moved = add_profile(
            store, name, read_choices(settings), read_choices(settings, flags_only=True)
        )
    say(f"{outcome.capitalize()} {name}: {described(target, with_profile=False)}.")
    if moved:
        say(f"Queued {counted(moved, 'unfinished document')} again with these choices.")
    if outcome == "changed":
        say(f"Finished documents keep their results until `eventwire rerun --profile {name}`.")


@app.command("list")
@uses(StoreSettings)
def list_(settings: Settings, as_json: AsJson = False) -> None:
    """Show each profile's schema, model, feeds and records."""
    from ..service.profiles import summaries
    from .drawing import console, print_table

    with store_of(settings) as store:
        listed = [_listed(summary) for summary in summaries(store)]
    if as_json:
        print(json.dumps(listed))
    elif listed:
        rows = [
            [
                item["name"],
                item["schema_name"],
                _models(item),
                f"{item['feeds']:,}",
                f"{sum(item['records'].values()):,}",
                "implicit" * item["implicit"],
            ]
            for item in listed
        ]
        print_table(console(), "", ["Name", "Schema", "Model", "Feeds", "Records", ""], rows)
    else:
        say("No profiles yet. Add one with `eventwire profiles add NAME --schema FILE`.")


@app.command()
@uses(StoreSettings)
def show(
    reference: Annotated[str, typer.Argument(metavar="NAME|SNAPSHOT", help="A profile, or a record's `snapshot`.")],
    settings: Settings,
    as_json: AsJson = False,
) -> None:
    """Print a snapshot: its schema, models and their revisions, settings and Eventwire's version.

    For a profile, that is the snapshot which new documents get, with a list of those that made its records.
    """
    from ..service import profiles

    with store_of(settings) as store:
        summary = next((found for found in profiles.summaries(store) if found.profile.name == reference), None)
        snapshot = profiles.snapshot_of(summary.profile) if summary else profiles.find_snapshot(store, reference)
    if snapshot is None:
        raise ConfigurationError(f"no profile or snapshot is called {reference!r}; see `eventwire profiles list`")
    details = profiles.snapshot_details(snapshot)
    listed = _listed(summary) if summary else {}
    with opened(settings) as out:
        if as_json:
            print(json.dumps(listed | {"snapshot": details} if summary else details), file=out)
            return
        for label, value in [*(_profile_rows(listed) if summary else []), *_snapshot_rows(details)]:
            print(plain(f"{label:<10} {value}"), file=out)
        print(f"\n{details['schema']}", end="", file=out)


@app.command()
@uses(StoreSettings)
def remove(name: Name, settings: Settings, yes: Yes = False) -> None:
    """Remove a profile from its feeds, and cancel its unfinished work. Its results stay."""
    from ..service.profiles import removal_cost, remove_profile

    with store_of(settings) as store:
        feeds, unfinished = removal_cost(store, name)
        confirm(f"Remove {name} from {counted(feeds, 'feed')}, and cancel {counted(unfinished, 'document')}?", yes)
        remove_profile(store, name)
    say(f"Removed {name}. Its results stay: `eventwire export --profile {name}`.")


def described(target: "Target", with_profile: bool = True) -> str:
    from ..service.profiles import model_of

    schema = target.snapshot.ontology.name
    place = f" at {target.server}" if target.server else ""
    profile = f", profile {target.profile}" if with_profile and target.profile != schema else ""
    return f"{model_of(target.snapshot)}{place}, schema {schema}{profile}"


def _listed(summary: "Summary") -> dict[str, Any]:
    profile, choices = summary.profile, summary.profile.choices
    return {
        "name": profile.name,
        "implicit": profile.implicit,
        "schema_name": choices.event_schema().name,
        "schema_file": choices.schema_file,
        "models": choices.models or choices.last_models,
        "server": choices.server,
        "settings": choices.method,
        "feeds": summary.feeds,
        "records": summary.records,
    }


def _models(listed: dict[str, Any]) -> str:
    return ", ".join(dict.fromkeys(listed["models"].values())) or "the command's, or local"


def _profile_rows(listed: dict[str, Any]) -> list[tuple[str, str]]:
    rows = [
        ("Profile", listed["name"] + " (implicit)" * listed["implicit"]),
        ("File", listed["schema_file"]),
        ("Server", listed["server"]),
        ("Feeds", f"{listed['feeds']:,}"),
        *(("Records", f"{count:,} from snapshot {key}") for key, count in listed["records"].items()),
    ]
    return [(label, value) for label, value in rows if value]


def _snapshot_rows(details: dict[str, Any]) -> list[tuple[str, str]]:
    settings = ", ".join(f"{name}={json.dumps(value)}" for name, value in details["settings"].items())
    prompts = ", ".join(name + " (own)" * (name in details["own_prompts"]) for name in details["prompts"])
    return [
        ("Snapshot", details["id"]),
        ("Eventwire", details["version"]),
        *(("Model", f"{name} for {agent}") for agent, name in details["models"].items()),
        *(("Student", f"{student['id']} from {student['source']}") for student in [details["student"]] if student),
        *(("Revision", f"{name} at {revision}") for name, revision in details["revisions"].items()),
        ("Settings", settings),
        ("Prompts", prompts),
        ("Schema", details["schema_name"]),
    ]
