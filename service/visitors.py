"""Storing what a web server's visitors send. They choose a profile or a schema, and never a model or a prompt."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from ..agents.strategies.choice import strategy_for
from ..engine.context import Context
from ..engine.sweeping import sweep
from ..exports.wording import spaced
from ..producers.feeds.subscriptions import FeedOptions
from ..profiles.snapshots import process_model, resolve_choices
from ..profiles.targets import named_profile, target_of, use_implicit_profile
from ..schemas.document import Document
from ..schemas.errors import ConfigurationError, EventwireError, InputError, SchemaError
from ..schemas.loading import builtin_names
from ..schemas.ontology import Schema
from ..schemas.work import BULK, LIVE, Submitted
from ..settings.all import Settings
from ..settings.profile import Choices, Profile
from ..settings.snapshot import Target
from ..store.database import Connection, Store
from ..store.documents import documents
from ..store.profiles import profiles
from ..store.work import trials
from ..store.work.trials import SOURCE as SOURCE
from ..workers.broker import broker_kind
from .intake import LIVE_UP_TO
from .profiles import ExtractionRequest, add_profile

PATIENCE = 5.0
"""Seconds that a visitor waits for the store."""

SchemaChoice = str | Schema
"""A built-in schema's name, or a schema."""


class Reception:
    """One for each web server."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.worker: Context | None = None
        """This process's own, if it has one."""
        self._store = store
        self._request = ExtractionRequest(settings)
        # A server that does its own work names no address, so that its work follows a corrected one.
        self._names_server = broker_kind(settings) != "memory"
        self._process = process_model(settings, with_server=self._names_server)
        self._choices = self._as_served(self._request.profiles(store, save=False)[0])
        self.snapshot = resolve_choices(self._choices)
        """Of the server's own schema, or its first profile."""
        self.model = None if strategy_for(self.snapshot).in_process else self.snapshot.models["planning"]

    @property
    def profile_names(self) -> list[str]:
        """Those that the server was started with."""
        return self._request.names

    @property
    def schema_names(self) -> list[str]:
        """The server's own first."""
        return list(dict.fromkeys([self.snapshot.ontology.name, *builtin_names()]))

    def named_schema(self, name: str) -> SchemaChoice:
        """A name from a request never reaches the file system."""
        if name == self.snapshot.ontology.name:
            return self._choices.ontology or name
        if name.lower() in builtin_names():
            return name.lower()
        raise SchemaError(f"there is no schema named {name[:80]!r}; name one of {', '.join(self.schema_names)}")

    def submit(self, batch: Sequence[Document], profile: str | None, schema: SchemaChoice | None) -> list[Submitted]:
        """All or none. A document is new if it is new work under any of the server's profiles."""
        priority = LIVE if len(batch) <= LIVE_UP_TO else BULK

        def store(connection: Connection) -> list[Submitted]:
            targets = [target_of(name, choices) for name, choices in self._profiles(connection, profile, schema)]
            results = [documents.submit(connection, batch, target, priority=priority) for target in targets]
            return [max(each_way, key=lambda result: result.is_new) for each_way in zip(*results, strict=True)]

        submitted = self._store.run(store, PATIENCE)
        self._wake()
        return submitted

    def stored_profiles(self) -> dict[str, Profile]:
        with self._store.reading() as connection:
            return {profile.name: profile for profile in profiles.all_profiles(connection)}

    def readers(self) -> dict[str, str]:
        """What a form offers to read articles with, by its value: the server's own first, then schemas and profiles."""
        own = {"": " and ".join(self.profile_names)} if self.profile_names else {}
        stored = self.stored_profiles()
        schemas = [name for name in self.schema_names if name not in stored or stored[name].implicit]
        offered = {("schema", name): Choices(ontology=self.named_schema(name)) for name in schemas}
        offered |= {("profile", name): stored[name].choices for name in stored if name not in schemas}
        return own | {
            f"{kind} {name}": f"{name}: {_first_types(choices.event_schema())}"
            for (kind, name), choices in offered.items()
            if name not in own.values()
        }

    def targets(self, reader: str) -> list[Target]:
        """For a value of `readers`."""
        profile, schema = self._meant_by(reader)
        chosen = self._store.run(lambda connection: self._profiles(connection, profile, schema), PATIENCE)
        return [target_of(name, choices) for name, choices in chosen]

    def feed_options(self, reader: str) -> FeedOptions:
        """Likewise. A server that polls its own feeds leaves them to follow its model, as `watch` does."""
        profile, schema = self._meant_by(reader)
        if not schema and (profile or self.profile_names):
            return FeedOptions([profile] if profile else self.profile_names, Choices())
        choices = self._with_schema(schema) if schema else self._choices
        resolve_choices(choices)
        return FeedOptions([], choices if self._names_server else choices.leaving_the_model_open())

    def save_profile(self, name: str, schema: SchemaChoice) -> None:
        """A new one takes the server's method, and leaves its model to whichever process submits."""
        new = self._with_schema(schema).model_copy(update={"models": {}, "server": None})
        add_profile(self._store, name, new, Choices(ontology=schema))

    def start_trial(self, text: str, published: datetime | None, schema: SchemaChoice, form: dict[str, str]) -> str:
        """Returns the extraction's id."""
        target = target_of(trials.NO_PROFILE, self._with_schema(schema))
        extraction_id = self._store.run(
            lambda connection: trials.submit_trial(connection, text, published, form, target.snapshot, target.server),
            PATIENCE,
        )
        self._wake()
        return extraction_id

    def _wake(self) -> None:
        """What a visitor waits for need not wait for the next sweep."""
        if self.worker:
            with suppress(EventwireError):
                sweep(self.worker)

    def _meant_by(self, reader: str) -> tuple[str | None, SchemaChoice | None]:
        kind, _, name = reader.partition(" ")
        return (None, self.named_schema(name)) if kind == "schema" else (name or reader or None, None)

    def _profiles(
        self, connection: Connection, profile: str | None, schema: SchemaChoice | None
    ) -> list[tuple[str, Choices]]:
        if profile and schema:
            raise InputError("profile", "a profile has its own schema, so send `profile` or `schema`")
        if schema or not (profile or self.profile_names):
            choices = self._with_schema(schema) if schema else self._choices
            return [(use_implicit_profile(connection, choices).name, choices)]
        try:
            stored = [named_profile(connection, name) for name in ([profile] if profile else self.profile_names)]
        except ConfigurationError as error:
            raise InputError("profile", str(error)) from None
        return [(found.name, found.choices.with_default_model(self._process)) for found in stored]

    def _with_schema(self, schema: SchemaChoice) -> Choices:
        if schema == self._choices.ontology:
            return self._choices
        return self._choices.changed_by(Choices(ontology=schema)).without_unfit_student()

    def _as_served(self, profile: Profile) -> Choices:
        keeps_server = self._names_server or self.profile_names
        return profile.choices if keeps_server else profile.choices.model_copy(update={"server": None})


def _first_types(schema: Schema) -> str:
    return ", ".join(spaced(kind.name).lower() for kind in schema.types[:3]) + ("…" if schema.types[3:] else "")
