"""The runbook's way to make room, run as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support.office import FIRMS, THEFT, report

RUNBOOK = Path(__file__).parents[2] / "ops/runbook.md"


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_it_shrinks_a_sqlite_store_and_writes_to_its_disk_only_after_freeing_it(office, tmp_path):
    office.profile("thefts", THEFT)
    office.run("extract", office.articles(FIRMS[:2]), "--profile", "thefts")
    office.sql("UPDATE texts SET text = text || :padding", padding=" and so on" * 100_000)
    for table, column in (("extractions", "finished_at"), ("documents", "updated_at"), ("records", "submitted_at")):
        office.sql(f"UPDATE {table} SET {column} = 1")
    office.run("extract", office.write("new.txt", report(FIRMS[2])), "--profile", "thefts")
    office.store.close()
    store, spare = Path(office.store.name), tmp_path / "spare"
    spare.mkdir()
    size = store.stat().st_size

    (steps,) = re.findall(r"## A full disk.*?```sh\n(.*?)```", RUNBOOK.read_text(), re.DOTALL)
    assert "$STORE" not in "".join(re.findall(r"eventwire .*", steps.partition("rm ")[0]))
    script = f'eventwire() {{ "{sys.executable}" -m eventwire "$@"; }}\n{steps}'
    subprocess.run(["bash", "-ec", script], env=os.environ | {"STORE": str(store), "SPARE": str(spare)}, check=True)
    assert store.stat().st_size < size - 1_500_000
    assert [row["text"] for row in office.rows("export")] == [report(FIRMS[2])]
