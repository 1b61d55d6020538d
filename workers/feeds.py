"""Feeds and the model of the process that polls them."""

import dataclasses

from ..schemas.model import AGENTS
from ..settings.all import Settings
from ..settings.snapshot import Snapshot
from ..tasks.snapshots import make_snapshot


def names_model(settings: Settings) -> bool:
    return bool(settings.model or settings.local_model or any(getattr(settings, f"{agent}_model") for agent in AGENTS))


def with_model(settings: Settings, stored: Snapshot) -> Snapshot:
    """A feed's snapshot with this process's model, if it was given one: `feeds add`, then `watch --model`."""
    if not names_model(settings):
        return stored
    chosen = make_snapshot(dataclasses.replace(settings, **dataclasses.asdict(stored.method)), stored.ontology)
    # A local model has templates of its own, so the feed's are of use only to a model of the same kind.
    prompts = stored.prompts if chosen.local == stored.local else chosen.prompts
    return Snapshot(**{name: getattr(chosen, name) for name in Snapshot.model_fields} | {"prompts": prompts})
