"""What a watchlist's form says. Only what was changed in it applies, so two people can edit one list at once."""

from collections.abc import Sequence

from fastapi import UploadFile
from pydantic import BaseModel, Json

from ...alerts import watchlists
from ...producers.files.name_lists import NameList, as_typed, read_names, typed_names
from ...schemas.errors import ConfigurationError, InputError
from ...schemas.value import digest
from ...schemas.watchlist import DIGEST_AT, WatchedName, Watchlist


class Shown(BaseModel):
    """What a form held when it was opened."""

    watchlist: Watchlist
    names: str
    """Their fingerprints, since a form has no room for the names twice."""


class WatchlistForm(BaseModel):
    """As it was typed, so that it can be shown again beside a complaint."""

    name: str = ""
    names: str = ""
    file: UploadFile | str | None = None
    types: list[str] = []
    roles: str = ""
    modalities: list[str] = []
    profiles: list[str] = []
    min_confidence: str = ""
    notify_env: str = ""
    digest_at: str = ""
    digest_on: str = ""
    any_role: bool = False
    no_possible_matches: bool = False
    replaces: bool = False
    shown: Json[Shown] | None = None

    def take_file(self) -> NameList | None:
        """Its names go into the form's own field, so that they outlast a refusal, and replace those that were shown."""
        if self.file is None or isinstance(self.file, str) or not self.file.filename:
            return None
        try:
            listed, shown = read_names(self.file.file.read(), self.file.filename), self._shown_names()
        except InputError as error:
            raise InputError(error.where, f"{error.cause}. Then choose the file again") from None
        added = "\n".join(line for line in self.names.splitlines() if _fingerprint(line) not in shown)
        self.names = as_typed(listed.names) + "\n" + added
        if added.strip():  # read apart, since a typed table or a line of names with commas has a form of its own
            self.names = as_typed([*listed.names, *typed_names(added).names])
        return listed

    def settings(self, stored: Watchlist | None) -> Watchlist:
        typed = self._typed_settings()
        if not (stored and self.shown):
            return typed
        shown = form_of(self.shown.watchlist, [])._typed_settings()
        changes = {field: value for field, value in typed if value != getattr(shown, field)}
        return stored.model_copy(update=changes)

    def names_beside(self, stored: Sequence[WatchedName]) -> list[WatchedName]:
        """The form's names, with those that others have added since it was opened, and without those they removed."""
        if not (stored and self.shown):
            return typed_names(self.names).names
        shown, theirs = self._shown_names(), {_fingerprint(line): line for line in as_typed(stored).splitlines()}
        ours = [(_fingerprint(line), line) for line in as_typed(typed_names(self.names).names).splitlines()]
        kept = [line for key, line in ours if key in theirs or key not in shown]
        return typed_names("\n".join([*kept, *(line for key, line in theirs.items() if key not in shown)])).names

    def _shown_names(self) -> set[str]:
        return set(self.shown.names.split()) if self.shown else set()

    def _typed_settings(self) -> Watchlist:
        try:
            confidence = float(self.min_confidence or 0) / 100
        except ValueError:
            raise ConfigurationError("the confidence is a number from 0 to 100") from None
        return watchlists.defined(
            name=self.name.strip(),
            types=sorted(self.types),
            roles=[role.strip() for role in self.roles.replace(";", ",").split(",") if role.strip()],
            modalities=sorted(self.modalities or ([] if self.replaces else ["actual"])),
            profiles=sorted(self.profiles),
            min_confidence=confidence,
            notify_env=self.notify_env or None,
            digest_at=self.digest_at or (DIGEST_AT if self.digest_on else None),
            digest_on=self.digest_on or None,
            any_role=self.any_role,
            possible_matches=not self.no_possible_matches,
        )


def form_of(watchlist: Watchlist, names: Sequence[WatchedName]) -> WatchlistForm:
    form = WatchlistForm(
        name=watchlist.name,
        names=as_typed(names),
        types=list(watchlist.types),
        roles=", ".join(watchlist.roles),
        modalities=list(watchlist.modalities),
        profiles=list(watchlist.profiles),
        min_confidence=f"{100 * watchlist.min_confidence:g}",
        notify_env=watchlist.notify_env or "",
        digest_at="" if watchlist.digest_at is None else f"{watchlist.digest_at:%H:%M}",
        digest_on=watchlist.digest_on or "",
        any_role=watchlist.any_role,
        no_possible_matches=not watchlist.possible_matches,
        replaces=True,
    )
    form.shown = Shown(watchlist=watchlist, names=" ".join(map(_fingerprint, form.names.splitlines())))
    return form


def _fingerprint(line: str) -> str:
    return digest(line.strip())[:10]
