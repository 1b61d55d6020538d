"""Stored profiles, and the feeds' subscriptions to them."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from ...settings.profile import Choices, Profile
from ..dialect import upsert
from ..tables.profiles import profiles, subscriptions


def save_profile(connection: Connection, profile: Profile) -> None:
    values = {
        "schema_name": profile.choices.event_schema().name,
        "implicit": profile.implicit,
        "removed": False,
        "choices": profile.choices.model_dump_json(exclude_defaults=True),
    }
    statement = upsert(connection.dialect.name, profiles).values(name=profile.name, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=values))


def find_profile(connection: Connection, name: str) -> Profile | None:
    row = connection.execute(select(profiles).where(profiles.c.name == name, ~profiles.c.removed)).first()
    return _profile(row) if row else None


def all_profiles(connection: Connection) -> list[Profile]:
    return [_profile(row) for row in connection.execute(select(profiles).where(~profiles.c.removed).order_by("name"))]


def profiles_named_after(connection: Connection, schema_name: str) -> list[Profile]:
    """Those that a command with this schema and no profile might mean. One that was removed comes back as implicit."""
    rows = connection.execute(
        select(profiles)
        .where(profiles.c.schema_name == schema_name, profiles.c.implicit | (profiles.c.name == schema_name))
        .order_by("name")
    )
    return [_profile(row) for row in rows]


def profile_names(connection: Connection) -> list[str]:
    """Removed ones too, since their results stay."""
    return list(connection.scalars(select(profiles.c.name).order_by("name")))


def remove_profile(connection: Connection, name: str) -> None:
    connection.execute(update(profiles).where(profiles.c.name == name).values(removed=True))
    connection.execute(delete(subscriptions).where(subscriptions.c.profile == name))


def own_choices(connection: Connection, feed_id: str) -> dict[str, Choices | None]:
    """A feed's profiles, each with the choices that the feed has of its own, if any."""
    rows = connection.execute(select(subscriptions).where(subscriptions.c.feed_id == feed_id).order_by("profile"))
    return {row.profile: Choices.model_validate_json(row.choices) if row.choices else None for row in rows}


def subscribed(connection: Connection, feed_id: str | None = None) -> dict[str, list[Profile]]:
    """By feed, the profiles that its entries are extracted under, with the choices that hold for that feed."""
    query = select(subscriptions.c.feed_id, subscriptions.c.choices.label("own"), profiles).join_from(
        subscriptions, profiles, profiles.c.name == subscriptions.c.profile
    )
    if feed_id is not None:
        query = query.where(subscriptions.c.feed_id == feed_id)
    parsed: dict[tuple[str, str | None], Profile] = {}
    found: dict[str, list[Profile]] = {}
    for row in connection.execute(query.order_by(profiles.c.name)):
        if (row.name, row.own) not in parsed:
            parsed[row.name, row.own] = _profile(row, row.own)
        found.setdefault(row.feed_id, []).append(parsed[row.name, row.own])
    return found


def set_subscriptions(connection: Connection, feed_id: str, wanted: Mapping[str, Choices | None]) -> None:
    connection.execute(delete(subscriptions).where(subscriptions.c.feed_id == feed_id))
    for name, choices in wanted.items():
        body = choices and choices.model_dump_json(exclude_defaults=True)
        connection.execute(insert(subscriptions).values(feed_id=feed_id, profile=name, choices=body))


def follow_profile(connection: Connection, name: str) -> None:
    """Make the feeds that were added with a schema of this name take the profile's choices."""
    for row in connection.execute(select(subscriptions).where(subscriptions.c.profile == name)).all():
        own = Choices.model_validate_json(row.choices or "{}")
        if own.ontology:
            kept = Choices(last_models=own.models or own.last_models).model_dump_json(exclude_defaults=True)
            this = (subscriptions.c.feed_id == row.feed_id) & (subscriptions.c.profile == name)
            connection.execute(update(subscriptions).where(this).values(choices=kept))


def _profile(row: Any, own: str | None = None) -> Profile:
    choices = Choices.model_validate_json(row.choices)
    if own:
        of_feed = Choices.model_validate_json(own)
        choices = of_feed if of_feed.ontology else choices.changed_by(of_feed)
    return Profile(name=row.name, choices=choices, implicit=row.implicit)
