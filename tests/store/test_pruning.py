from sqlalchemy import insert, text

from eventwire.schemas.queries import WorkFilter
from eventwire.service import retention, work
from eventwire.store.tables.feeds import versions
from eventwire.store.work import status
from eventwire.workers.runtime import Runtime
from support.fleet import admit, backlog, configured, stored, submit_articles, until
from support.labels import Labels, invented_article

ARTICLES = [invented_article(number) for number in range(8)]


def count(store, table):
    return store.run(lambda connection: connection.scalar(text(f"SELECT count(*) FROM {table}")))


def test_pruning_removes_old_finished_documents_and_still_knows_them(store, model, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    model.respond, settings = Labels(ARTICLES), configured(model)
    done = submit_articles(store, settings, ARTICLES[:6])
    with Runtime(settings, store, service=True):
        until(lambda: not backlog(store))
    submit_articles(store, settings, ARTICLES[6:])
    submit_articles(store, configured(model, model="other"), ARTICLES[4:5])  # finished once, and queued again
    with store.transaction() as connection:
        admit(connection, 1)
        connection.execute(text("UPDATE documents SET updated_at = 1"))
        connection.execute(text("UPDATE extractions SET submitted_at = 1"))
        aged = "UPDATE extractions SET finished_at = 2 WHERE finished_at > 0 AND id != :recent"
        connection.execute(text(aged), {"recent": done[5].extraction_id})
        told = dict.fromkeys(("document_id", "original", "profile", "feed_id"), done[0].document_id)
        connection.execute(
            insert(versions).values(**told, revision=1, newest=True, unsettled=False, exact=1, stored_at=1)
        )

    assert retention.prune(store, days=1) == 4
    left = {key: record.status for key, record in stored(store).items()}
    assert left == {"4": "running", "5": "done", "6": "running", "7": "queued"}
    assert count(store, "incidents") == len(ARTICLES[4]["events"] + ARTICLES[5]["events"])
    for table in ("steps", "calls"):
        assert not count(store, f"{table} WHERE extraction_id NOT IN (SELECT id FROM extractions)")
    assert store.run(status.status)["calls"] == len(model.requests)

    assert count(store, "texts") == 5  # one is still in the index of copies
    store.run(lambda connection: connection.execute(versions.delete()))
    assert (retention.prune(store, days=1), count(store, "texts")) == (0, 4)

    again = submit_articles(store, settings, [ARTICLES[0], ARTICLES[1] | {"text": "It was corrected."}])
    assert [each.is_new for each in again] == [False, True]
    assert stored(store)["1"].revision == 2


def test_work_that_was_cancelled_halfway_is_pruned(store, model):
    submit_articles(store, configured(model), ARTICLES[:2])
    store.run(lambda connection: admit(connection, 2))
    assert (work.cancel(store, WorkFilter()), count(store, "steps")) == (2, 2)
    assert retention.prune(store, days=-1) == 2
    assert [count(store, table) for table in ("extractions", "steps", "texts")] == [0, 0, 0]
