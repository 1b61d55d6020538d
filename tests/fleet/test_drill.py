import json
import subprocess
import sys
from pathlib import Path

from support.services import unavailable

DRILL = Path(__file__).resolve().parents[2] / "ops/drill.py"


def test_a_small_drill_loses_nothing(tmp_path):
    # So few calls are made that those in flight at a kill and a freeze can be over 2% of them.
    options = "--documents 100 --workers 2 --concurrency 3 --kills 1 --lease 2 --outage 0.5 --repeated 5"
    run = subprocess.run([sys.executable, DRILL, *options.split(), "--logs", tmp_path], capture_output=True, text=True)
    if "is not installed" in run.stderr:
        unavailable(run.stderr.splitlines()[-1])
    assert run.returncode == 0, run.stdout + run.stderr
    figures = json.loads(run.stdout)
    assert figures["decisions"] >= 2 and figures["watched_firms"] == 15
    assert figures["steps_taken_over"] >= 2 and set(figures["refused_calls"]) == {"429", "503"}
