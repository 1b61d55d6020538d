"""Adding, reading and removing profiles, and choosing those that a command works under."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..agents.strategies.choice import strategy_for
from ..profiles.snapshots import model_choices, process_model, read_choices, resolve_choices
from ..profiles.targets import implicit_profile, named_profile, target_of, use_implicit_profile
from ..schemas.errors import ConfigurationError, SchemaError
from ..schemas.loading import SchemaSource, load_schema
from ..schemas.queries import WorkFilter
from ..schemas.source import schema_source
from ..schemas.work import BULK, SHARED
from ..settings.all import Settings
from ..settings.profile import MODEL_SETTINGS, Choices, Profile, check_name
from ..settings.snapshot import Snapshot, Target
from ..store.database import Connection, Store
from ..store.dialect import chunks
from ..store.feeds import feeds
from ..store.profiles import profiles, snapshots
from ..store.work import extractions, reruns
from ..store.work.queueing import will_do
from .database import reads
from .work import cancel

SHORTEST_ID = 6


profile_names = reads(profiles.profile_names)


@dataclass(frozen=True, slots=True)
class Summary:
    profile: Profile
    feeds: int
    records: dict[str, int]
    """By snapshot, the one last used first."""


def named_profiles(settings: Settings, schema: SchemaSource | None = None) -> list[str]:
    """The profiles that a command names. A flag outranks a variable, whichever of `schema` and `profile` it is."""
    has_schema = schema is not None or "schema" in settings.flags
    if has_schema and "profile" in settings.flags:
        raise ConfigurationError(
            "a profile has its own schema, so give --profile or --schema; `profiles add` changes a profile"
        )
    return [] if has_schema else list(dict.fromkeys(settings.profile))


class ExtractionRequest:
    """What a command is asked to extract. Making one reports faulty choices, before any store is opened."""

    def __init__(self, settings: Settings, schema: SchemaSource | None = None) -> None:
        self.names = named_profiles(settings, schema)
        if self.names:
            self._flags = read_choices(settings, flags_only=True)
            self._choices = process_model(settings, with_server=True)
        else:
            self._choices = read_choices(settings, schema)
            resolve_choices(self._choices)

    def profiles(self, store: Store, save: bool = True) -> list[Profile]:
        """With the choices that hold for this run: flags stand above a profile's own, and a variable's model below."""
        if not self.names and save:
            return [store.run(partial(use_implicit_profile, choices=self._choices))]
        with store.reading() as connection:
            if not self.names:
                return [implicit_profile(connection, self._choices)]
            stored = [named_profile(connection, name) for name in self.names]
        return [
            profile.model_copy(
                update={"choices": profile.choices.changed_by(self._flags).with_default_model(self._choices)}
            )
            for profile in stored
        ]

    def targets(self, store: Store, save: bool = True) -> list[Target]:
        return [target_of(profile.name, profile.choices) for profile in self.profiles(store, save)]


def under_profile(settings: Settings) -> tuple[Settings, Choices]:
    """For a command that takes one profile at most: the settings with its model and method, and all its choices."""
    request = ExtractionRequest(settings)
    if not request.names:
        return settings, read_choices(settings)
    if len(request.names) > 1:
        raise ConfigurationError("this command takes one --profile")
    with Store(settings.db) as store:
        choices = request.profiles(store)[0].choices
    method = dataclasses.asdict(resolve_choices(choices).method)
    changes: dict[str, Any] = {name: choices.models.get(name) for name in MODEL_SETTINGS} | {
        name: method[name] for name in choices.method
    }
    changes |= {"base_url": address_for(settings, choices.server), "profile": ()}
    return dataclasses.replace(settings, **changes, given=settings.given | choices.method.keys()), choices


def address_for(settings: Settings, server: str | None) -> str | None:
    """The address that a command uses for a server. Its own may hold a query, which the store does not."""
    own = process_model(settings, with_server=True).server
    return settings.base_url if server in (None, "", own) else server


def add_profile(store: Store, name: str, given: Choices, changes: Choices) -> tuple[str, Target, int]:
    """A new profile gets `given`, and one that is there only the `changes`.

    Returns `added`, `changed` or `kept`, its target, and how many unfinished documents moved to its new choices.
    """

    def save(connection: Connection) -> tuple[Profile | None, Profile]:
        before = profiles.find_profile(connection, name)
        choices = before.choices.changed_by(changes) if before else Choices(ontology="news").changed_by(given)
        resolve_choices(choices)
        profile = Profile(name=name if before else check_name(name), choices=choices)
        profiles.save_profile(connection, profile)
        profiles.follow_profile(connection, name)
        return before, profile

    before, profile = store.run(save)
    outcome = "added" if before is None else "kept" if before.choices == profile.choices else "changed"
    return outcome, target_of(name, profile.choices), _move_unfinished(store, profile) if outcome == "changed" else 0


def _move_unfinished(store: Store, profile: Profile) -> int:
    """Nobody should pay, or wait for ever, for work under choices that have been corrected."""
    with store.reading() as connection:
        waiting = reruns.unfinished_records(connection, profile.name)
        queued_with = {route: snapshots.load_snapshot(connection, route.snapshot_id) for route in waiting}
    moved = 0
    for route, document_ids in waiting.items():
        as_queued = Choices(models=model_choices(queued_with[route]), server=route.server or None)
        target = target_of(profile.name, profile.choices.with_default_model(as_queued))
        if target.server != route.server or not will_do(queued_with[route], target):
            for chunk in chunks(document_ids):
                queue = partial(
                    reruns.queue_again, document_ids=chunk, target=target, purpose="record", priority=BULK, lane=SHARED
                )
                moved += len(store.run(queue))
    return moved


def summaries(store: Store) -> list[Summary]:
    with store.reading() as connection:
        counts = snapshots.record_counts(connection)
        followed = [profile.name for listed in profiles.subscribed(connection).values() for profile in listed]
        return [
            Summary(profile, followed.count(profile.name), counts.get(profile.name, {}))
            for profile in profiles.all_profiles(connection)
        ]


def check_known(store: Store, names: Sequence[str]) -> None:
    """A misspelt name would otherwise match nothing, in silence."""
    with store.reading() as connection:
        for name in set(names) - set(profiles.profile_names(connection) if names else ()):
            named_profile(connection, name)


def snapshot_of(profile: Profile) -> Snapshot:
    """What this release makes of a profile, for a command that names no model."""
    return resolve_choices(profile.choices.with_default_model(Choices()))


def find_snapshot(store: Store, reference: str) -> Snapshot | None:
    """By its id, or the start of it."""
    with store.reading() as connection:
        found = snapshots.snapshot_ids(connection, prefix=reference) if len(reference) >= SHORTEST_ID else []
        if len(found) > 1:
            raise ConfigurationError(f"{reference} could be the snapshot {' or '.join(found[:5])}")
        return snapshots.load_snapshot(connection, found[0]) if found else None


def changed_schema_file(profile: Profile) -> str | None:
    """The file that a profile's schema was read from, if it is on this machine and now says something else."""
    file = profile.choices.schema_file
    try:
        return file if file and load_schema(file) != profile.choices.ontology else None
    except SchemaError:
        return None


def removal_cost(store: Store, name: str) -> tuple[int, int]:
    """The feeds that would stop following a profile, and its unfinished documents. Raises if it cannot be removed."""
    with store.reading() as connection:
        named_profile(connection, name)
        followed = {
            feed_id: [profile.name for profile in listed] for feed_id, listed in profiles.subscribed(connection).items()
        }
        for feed in feeds.all_feeds(connection):
            if followed.get(feed.id) == [name]:
                advice = "remove the feed, or give it another with `eventwire feeds add FEED --profile NAME`"
                raise ConfigurationError(f"{name} is the only profile of the feed {feed.source}; {advice}")
        unfinished = extractions.unfinished_work(connection, WorkFilter(profiles=[name]))
    return sum(name in names for names in followed.values()), len(unfinished)


def remove_profile(store: Store, name: str) -> None:
    """Its unfinished work is cancelled. Its results stay."""
    store.run(partial(profiles.remove_profile, name=name))
    cancel(store, WorkFilter(profiles=[name]))


def snapshot_details(snapshot: Snapshot) -> dict[str, Any]:
    """What `profiles show --json` prints of a snapshot."""
    return {
        "id": snapshot.id,
        "version": snapshot.version,
        "schema_name": snapshot.ontology.name,
        "schema": schema_source(snapshot.ontology),
        "models": snapshot.models,
        "student": snapshot.student and snapshot.student.model_dump(include={"id", "source"}),
        "revisions": snapshot.downloads,
        "settings": dataclasses.asdict(snapshot.method),
        "own_prompts": list(snapshot.chosen.prompts),
        "prompts": snapshot.prompts,
    }


def model_of(snapshot: Snapshot) -> str:
    """How messages name a snapshot's model."""
    is_local = strategy_for(snapshot).in_process
    if student := snapshot.student:
        name = f"the built-in student {student.source}" if student.is_builtin else f"the {student.name}"
        return name if is_local else f"{name} and {snapshot.models['planning']}"
    return "the local model" if is_local else snapshot.models["planning"]
