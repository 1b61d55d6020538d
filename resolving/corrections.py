"""What has been decided about an article, for whatever publishes or shows its events, or takes its place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..incidents.corrections.carrying import carried
from ..incidents.corrections.replay import Review, replay
from ..schemas.event import Event
from ..schemas.ontology import Schema
from ..schemas.work import DocumentInfo
from ..store.database import Connection
from ..store.documents import records
from ..store.feeds import copies
from ..store.incidents import incidents
from ..store.review import rulings
from ..store.review.rulings import Filed
from ..store.work import extractions


@dataclass(frozen=True, slots=True)
class Overrides:
    """How a decision publishes an article again. Both give incidents' ids, by the events' `origin`."""

    held: Mapping[str, str] = field(default_factory=dict)
    """These go there, unless they are pinned elsewhere, so that one decision regroups nothing else."""
    former: Mapping[str, str] = field(default_factory=dict)
    """Where each was. A report that fits no other incident keeps the id of one that it leaves empty."""


def review_of(
    connection: Connection,
    document: DocumentInfo,
    schema: Schema,
    text: str,
    extracted: Sequence[Event],
    filed: Sequence[Filed],
) -> Review:
    standing = [item.ruling for item in filed if item.undone_by is None]
    earlier = {ruling.revision for ruling in standing} - {document.revision}
    texts = {revision: rulings.text_of(connection, document.document_id, revision) for revision in earlier}
    in_this_text = []
    for ruling in standing:
        if ruling.revision == document.revision:
            in_this_text.append(ruling)
        elif (old := texts[ruling.revision]) and (moved := carried(ruling, old, text)):
            in_this_text.append(moved)
    return replay(extracted, in_this_text, schema)


def inherit_rulings(connection: Connection, document: DocumentInfo) -> None:
    """The original that a document replaces shows its events, and can be reviewed, until that one has been read."""
    for giver in copies.reviewed_copies(connection, document.profile, document.document_id):
        pass_on_rulings(connection, document.profile, giver, document.document_id)


def pass_on_rulings(connection: Connection, profile: str, giver: str, heir: str) -> None:
    """When a document becomes the original in another's place, decisions hold in its text as in a revision."""
    if not rulings.last_touched(connection, (giver, profile)):
        return
    incidents.lock(connection, profile)
    found = extractions.document_info(connection, records.current_extraction(connection, heir, profile) or "")
    if found is None:
        return
    revision = found[0].revision
    text = rulings.text_of(connection, heir, revision) or ""
    known = {item.decision for item in rulings.of_article(connection, (heir, profile))}
    for item in rulings.of_article(connection, (giver, profile)):
        if item.undone_by or item.decision in known:
            continue
        old = rulings.text_of(connection, giver, item.ruling.revision)
        if old and (moved := carried(item.ruling, old, text)):
            inherited = Filed((heir, profile), moved.model_copy(update={"revision": revision}))
            rulings.add(connection, item.decision, [inherited])
