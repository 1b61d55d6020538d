"""Resolving profiles: which one a command means, and what work under it is submitted for."""

import itertools

from ..agents.strategies.choice import strategy_for
from ..schemas.errors import ConfigurationError
from ..settings.profile import Choices, Profile, is_version_of
from ..settings.snapshot import Target
from ..store.database import Connection
from ..store.dialect import lock_intake
from ..store.profiles import profiles
from .snapshots import resolve_choices


def target_of(name: str, choices: Choices, exact: bool = False) -> Target:
    snapshot = resolve_choices(choices)
    server = "" if strategy_for(snapshot).in_process else choices.server or ""
    return Target(name, snapshot, server, exact)


def named_profile(connection: Connection, name: str) -> Profile:
    if profile := profiles.find_profile(connection, name):
        return profile
    known = ", ".join(profile.name for profile in profiles.all_profiles(connection)[:20])
    advice = f"this store has {known}" if known else "check --db, or add it with `eventwire profiles add`"
    raise ConfigurationError(f"there is no profile named {name[:100]!r}; {advice}")


def implicit_profile(connection: Connection, choices: Choices) -> Profile:
    """The profile of a command that names none. It is called after the schema, with a number if that name is taken."""
    choices = choices.model_copy(update={"ontology": choices.ontology or "news"})
    schema = choices.event_schema()
    namesakes = profiles.profiles_named_after(connection, schema.name)
    versions = [profile for profile in namesakes if is_version_of(choices, profile.choices)]
    # A profile that the user made is shared only by the very same schema.
    versions = [profile for profile in versions if profile.implicit or profile.choices.event_schema() == schema]
    if versions:
        closest = max(versions, key=lambda profile: profile.choices.event_schema() == schema)
        return closest.model_copy(update={"choices": choices})
    taken = set(profiles.profile_names(connection))
    names = itertools.chain([schema.name], (f"{schema.name}-{number}" for number in itertools.count(2)))
    return Profile(name=next(name for name in names if name not in taken), choices=choices, implicit=True)


def use_implicit_profile(connection: Connection, choices: Choices) -> Profile:
    """Likewise, and stored. It needs a transaction."""
    lock_intake(connection)  # two schemas of one name must not both find it free
    profile = implicit_profile(connection, choices)
    if profile.implicit and profiles.find_profile(connection, profile.name) != profile:
        profiles.save_profile(connection, profile)
    return profile
