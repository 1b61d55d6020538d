"""Reading a store from Python, as rows that `pandas.DataFrame` takes."""

import os
import warnings
from collections.abc import Sequence
from typing import Any

from ..schemas.event import Modality
from ..schemas.queries import DatedBy, RecordFilter
from ..schemas.record import Status
from ..settings.all import Settings
from ..settings.loading import load_settings
from ..store.database import Store
from ..workers.logs import log_through_stdlib
from .exports import table_rows
from .filters import Moment, check_choices, incident_filter, read_time, with_events
from .profiles import check_known
from .records import all_records, snapshots_with_schema

Names = str | Sequence[str] | None
Location = str | os.PathLike[str] | None


def read_incidents(
    db: Location = None,
    *,
    all: bool = False,
    type: Names = None,
    since: Moment | None = None,
    until: Moment | None = None,
    by: DatedBy = "reported",
    entity: str | None = None,
    watchlist: str | None = None,
    named: bool = False,
    modality: Names = None,
    min_confidence: float = 0.0,
    search: str = "",
    profile: Names = None,
) -> list[dict[str, Any]]:
    """The rows and columns of `eventwire incidents --format csv`: the news, or `all`, the last reported first.

    Numbers, dates and times have their Python types. The filters are that command's; `db` is a path or a URL.
    """
    settings = _settings(db)
    with Store(settings.db, create=False) as store:
        wanted, remarks = incident_filter(
            store,
            types=_listed(type),
            since=since,
            until=until,
            by=by,
            entity=entity,
            watchlist=watchlist,
            named=named,
            modalities=_listed(modality),
            min_confidence=min_confidence,
            words=search,
            profiles=_listed(profile),
            all=all,
        )
        for remark in remarks:
            warnings.warn(remark, stacklevel=2)
        return table_rows(store, wanted, settings.page_address)


def read_records(
    db: Location = None,
    *,
    status: Names = None,
    source: str | None = None,
    schema: Location = None,
    since: Moment | None = None,
    type: Names = None,
    modality: Names = None,
    min_confidence: float = 0.0,
    profile: Names = None,
) -> list[dict[str, Any]]:
    """One row for each record, with the fields of `eventwire export`; `published` is a `datetime`.

    The filters are that command's; `db` is a path or a URL.
    """
    check_choices("status", _listed(status), Status)
    check_choices("modality", _listed(modality), Modality)
    stored_since = read_time("since", since) if since else None
    with Store(_settings(db).db, create=False) as store:
        check_known(store, _listed(profile))
        snapshots = snapshots_with_schema(store, os.fspath(schema)) if schema else []
        if schema and not snapshots:
            return []
        records = all_records(store, RecordFilter(_listed(status), source, _listed(profile), snapshots, stored_since))
        return [
            record.model_dump() for record in with_events(records, _listed(type), _listed(modality), min_confidence)
        ]


def _settings(db: Location) -> Settings:
    log_through_stdlib()
    return load_settings(db=os.fspath(db) if db else None)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())
