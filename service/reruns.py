"""Extracting articles again under a profile's present choices, to replace its results or to compare with them."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from ..llm.prices import Prices
from ..profiles.snapshots import model_choices, process_model, read_choices
from ..profiles.targets import named_profile, target_of
from ..schemas.errors import ConfigurationError, InputError
from ..schemas.loading import SchemaSource
from ..schemas.record import Record
from ..schemas.work import BULK, SHARED, Purpose, Submitted
from ..settings.all import Settings
from ..settings.profile import Choices, Profile
from ..settings.snapshot import Target
from ..store.database import Store
from ..store.dialect import chunks
from ..store.documents import records
from ..store.profiles import snapshots
from ..store.work import extractions, reruns
from ..store.work.queueing import will_do
from .estimates import Estimate, Estimator
from .extraction import Extraction, Result

_BATCH = 200


@dataclass(frozen=True, slots=True)
class RerunPlan:
    profile: Profile
    target: Target
    compares: bool
    """Whether the results are only to be compared with the records, which then stay."""
    chosen: list[reruns.StoredRecord]
    up_to_date: int
    """Records in the period that this snapshot has already made."""


def plan_rerun(
    store: Store,
    settings: Settings,
    compares: bool,
    since: datetime | None,
    until: datetime | None,
    limit: int | None,
    schema: SchemaSource | None = None,
) -> RerunPlan:
    """`since` and `until` bound the time of publication, or else of storing; `until` itself is left out."""
    if len(settings.profile) != 1:
        raise ConfigurationError("rerun takes one --profile; `eventwire profiles list` shows them")
    flags = read_choices(settings, schema, flags_only=True)
    with store.reading() as connection:
        profile = named_profile(connection, settings.profile[0])
        stored = list(reruns.stored_records(connection, profile.name))
        made_with = {key: snapshots.load_snapshot(connection, key) for key in {record.snapshot_id for record in stored}}
    if flags.ontology and flags.ontology != profile.choices.ontology and not compares:
        advice = f"change it with `eventwire profiles add {profile.name} --schema ...`, or add --diff to try another"
        raise ConfigurationError(f"rerun uses the profile's own schema; {advice}")
    choices = profile.choices.changed_by(flags).with_default_model(process_model(settings, with_server=True))
    if stored:  # a hosted model's results must not give way to the local model's just because none was named
        choices = choices.with_default_model(Choices(models=model_choices(made_with[stored[-1].snapshot_id])))
    target = target_of(profile.name, choices, exact=True)

    current = {key for key, snapshot in made_with.items() if will_do(snapshot, target)}
    in_period = [
        record
        for record in stored
        if (not since or record.reported >= since) and (not until or record.reported < until)
    ]
    wanted = [record for record in in_period if record.snapshot_id not in current or record.status != "done"]
    up_to_date = len(in_period) - len(wanted)
    if compares:
        wanted = [
            record for record in wanted if record.status in ("done", "partial") and record.snapshot_id not in current
        ]
    if limit is not None:  # ids are hashes, so the first in their order are a sample, and the same one next time
        sample = set(sorted(record.document_id for record in wanted)[:limit])
        wanted = [record for record in wanted if record.document_id in sample]
    return RerunPlan(profile, target, compares, wanted, up_to_date)


def estimate_rerun(store: Store, plan: RerunPlan, prices: Prices) -> Estimate:
    estimator = Estimator(store, plan.target, prices)
    estimator.estimate.already_done = plan.up_to_date
    for record in plan.chosen:
        with store.reading() as connection:
            subject = extractions.document_text(connection, record.extraction_id)
        if subject:
            estimator.add_text(subject.text)
    return estimator.estimate


def run(extraction: Extraction, plan: RerunPlan) -> Iterator[Result | InputError]:
    return extraction.follow([plan.target], lambda lane: ([*batch] for batch in queue(extraction.store, plan, lane)))


def queue(store: Store, plan: RerunPlan, lane: str = SHARED) -> Iterator[list[Submitted]]:
    """Yields each batch once it is committed."""
    purpose: Purpose = "trial" if plan.compares else "rerun"
    again = partial(reruns.queue_again, target=plan.target, purpose=purpose, priority=BULK, lane=lane)
    for batch in chunks([record.document_id for record in plan.chosen], _BATCH):
        yield store.run(partial(again, document_ids=batch))


def record_before(store: Store, trial: Record) -> Record | None:
    """What to compare a trial with, unless it failed. It has the model's own events, since decisions apply to both."""
    if trial.status not in ("done", "partial"):
        return None
    with store.reading() as connection:
        key = records.current_extraction(connection, trial.id, trial.profile or "") or ""
        found = records.records_of(connection, [key])
        events = records.extracted_events(connection, key)
    return found[key][0].model_copy(update={"events": events}) if found else None
