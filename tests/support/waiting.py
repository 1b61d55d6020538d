"""Articles that wait for `resolve`, with no agent run."""

from sqlalchemy import delete, select, update

from eventwire.engine.context import Context
from eventwire.resolving.jobs import Assembled, with_reports
from eventwire.schemas.document import Document
from eventwire.service.profiles import ExtractionRequest
from eventwire.settings.loading import load_settings
from eventwire.store.dialect import NOW
from eventwire.store.documents import documents
from eventwire.store.tables.core import extractions, steps
from eventwire.store.work.steps import create
from support.fleet import admit


class Backlog:
    """`articles` have `text`, `title`, `published` and `events`. `window` of them are under way at a time."""

    def __init__(self, store, articles, window):
        settings = load_settings(schema="casie", model="m", base_url="http://127.0.0.1:9")
        self.store, self.sent = store, []
        self.context = Context(settings, store, lambda *message: self.sent.append(message) or True)
        self.context.capacities = [window]
        (target,) = ExtractionRequest(settings).targets(store)
        batch = [
            Document(source="news", source_id=str(at), text=row["text"], title=row["title"], published=row["published"])
            for at, row in enumerate(articles)
        ]
        submitted = store.run(lambda connection: documents.submit(connection, batch, target))
        self._events = {one.extraction_id: row["events"] for one, row in zip(submitted, articles, strict=True)}
        store.run(lambda connection: admit(connection, window))

    def read(self):
        """End the agents' steps of those under way. Returns their `resolve` steps' ids."""
        started = steps.c.due_at.is_not(None) & (steps.c.stage == "retrieve")
        with self.store.reading() as connection:
            ids = list(connection.scalars(select(steps.c.extraction_id).where(started)))
        rows = [{"id": f"{key}.r", "extraction_id": key, "stage": "resolve", "job": self._job(key)} for key in ids]
        if rows:
            with self.store.transaction() as connection:
                connection.execute(delete(steps).where(started))
                connection.execute(update(extractions).where(extractions.c.id.in_(ids)).values(started_at=NOW))
                create(connection, rows)
        return [row["id"] for row in rows]

    def _job(self, extraction_id):
        document = self.context.document_text(extraction_id)
        schema = self.context.snapshot(document.snapshot_id).ontology
        assembled = Assembled(status="done", events=self._events[extraction_id])
        return with_reports(assembled, document, document.profile, schema).model_dump_json(exclude_defaults=True)
