import csv
import io
import json
import threading

import pytest

from eventwire.schemas.document import Document
from eventwire.schemas.errors import InputError
from eventwire.schemas.queries import RecordFilter
from eventwire.service import records, retention
from eventwire.service.extraction import Extraction
from eventwire.service.profiles import ExtractionRequest
from eventwire.settings.loading import load_settings
from eventwire.store.documents import documents
from eventwire.store.documents.records import page_of_records
from support.office import FIRMS, THEFT, report
from support.web import Served, eventually

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


def batch(names, text="Nothing happened."):
    return [Document(source="wire", source_id=name, text=text) for name in names]


def test_a_cursor_meets_each_record_once_while_batches_commit_and_revise(office):
    (target,) = ExtractionRequest(load_settings(model="m")).targets(office.store)

    def submit(submitted):
        office.store.run(lambda connection: documents.submit(connection, submitted, target))

    def read(cursor):
        with office.store.reading() as connection:
            page = page_of_records(connection, RecordFilter(), cursor, 10)
        seen.extend(record.source_id for _, record in page)
        return page[-1][0]

    seen = []
    submit(batch(["a"]))
    late = threading.Thread(target=submit, args=(batch(["c"]),))
    with office.store.transaction() as connection:
        documents.submit(connection, batch(["b"]), target)
        late.start()
        late.join(0.3)
        cursor = read(0)
    late.join()
    submit(batch(["a"], "It was corrected."))
    read(cursor)
    assert seen == ["a", "b", "c"]


@sqlite_only
def test_long_texts_are_read_a_few_at_a_time(office, monkeypatch):
    monkeypatch.setattr("eventwire.store.documents.records.MAX_CHARACTERS_READ", 100)
    office.profile("thefts", THEFT)
    assert [row["source_id"] for row in office.rows("extract", office.articles(FIRMS), "--profile", "thefts")] == FIRMS
    assert len(records.page_of_records(office.store, RecordFilter(), 0, 100)[0]) == 2
    assert len(office.rows("export")) == len(FIRMS)


@sqlite_only
def test_a_rows_other_columns_stay_on_its_record(office):
    office.profile("thefts", THEFT)
    file = office.write("news.csv", f"id,outlet,text\n1,The Orrin Post,{report('Norvane')}\n")
    assert office.rows("extract", file, "--profile", "thefts")[0]["metadata"] == {"outlet": "The Orrin Post"}
    (row,) = csv.DictReader(io.StringIO(office.run("export", "--format", "csv")))
    assert json.loads(row["metadata"]) == {"outlet": "The Orrin Post"}


@sqlite_only
def test_a_running_extract_keeps_its_records_from_prune_and_names_one_that_was_deleted(office):
    office.profile("thefts", THEFT)
    settings = load_settings(profile=["thefts"])
    inputs = [Document(source="wire", source_id=firm, text=report(firm)) for firm in FIRMS[:3]]
    with Extraction(settings, office.store) as extraction:
        results = extraction.run(inputs, ExtractionRequest(settings).targets(office.store))
        eventually(lambda: office.status()["documents"]["done"] == 3)
        assert retention.prune(office.store, 0) == 0
        retention.delete(office.store, [inputs[1].id])
        assert [isinstance(result, InputError) for result in results] == [False, True, False]


@sqlite_only
def test_a_trial_is_no_record(office):
    finished = []
    with Served(office.store, office.model) as web, office.worker() as runtime:
        runtime.context.on_finished.append(finished.append)
        page = web.client.post("/try", data={"text": report("Norvane"), "choice": "(own)", "definition": THEFT})
        eventually(lambda: "Theft</span>" in web.client.get(page.headers["location"]).text)
        eventually(lambda: not runtime.context.running)
    assert (finished, office.rows("export"), office.incidents()) == ([], [], [])
    assert office.run("profiles", "list", "--json") == "[]\n"
