"""What changes about an article while a worker or `rebuild` has it in hand is not lost."""

import pytest

from eventwire.resolving.rebuilding import rebuild
from eventwire.schemas.document import Document
from eventwire.schemas.queries import WorkFilter
from eventwire.schemas.work import SHARED
from eventwire.service.profiles import ExtractionRequest
from eventwire.service.work import retry
from eventwire.store.documents import documents
from eventwire.workers.runtime import Runtime
from support.fleet import backlog, configured, stored, until
from support.labels import Labels, invented_article
from support.wire import breach, open_wire


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_worker_that_has_read_a_text_sees_its_corrected_date(store, model):
    article, settings = invented_article(0), configured(model)
    model.respond = Labels([article], drafts=True)
    [target] = ExtractionRequest(settings).targets(store)
    with Runtime(settings, store, service=True):
        for published, friday in (("2026-03-16", "2026-03-13"), ("2026-03-23", "2026-03-20")):
            batch = [Document(source="news", source_id="a", text=article["text"], published=published)]
            store.run(lambda connection, batch=batch: documents.submit(connection, batch, target))
            until(lambda: not backlog(store))
            assert stored(store)["a"].events[0].arguments["time"][0].value == friday


def test_a_retry_that_ends_during_a_rebuild_keeps_its_events(store, db_url):
    with open_wire(store, db_url) as wire:
        wire.refusing = "Tidewell"
        wire.tell("one", f"{breach('Norvane')}\n\n{breach('Tidewell')}")
        assert len(wire.incidents()) == 1
        wire.refusing = None

        def retry_once(*_):
            if len(wire.incidents()) == 1:
                retry(store, WorkFilter(), SHARED, "")
                wire.work()

        rebuild(store, retry_once)
        assert sorted(incident.subject for incident in wire.incidents()) == ["Norvane", "Tidewell"]
