import contextlib
import io
import json
from types import SimpleNamespace

import pytest

from eventwire.cli.main import app
from support.students import SCHEMA, labelled_sentence, write_encoder


def command(*arguments):
    """Run a command in this process, and return what it printed."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        app([str(argument) for argument in arguments], standalone_mode=False)
    return printed.getvalue()


@pytest.fixture(scope="package")
def workshop(tmp_path_factory):
    """A schema, an encoder and a cache for it, and a `train` that fits small heads in a second."""
    pytest.importorskip("torch")
    from eventwire.training import fitting, network

    home = tmp_path_factory.mktemp("students")
    (home / "plant.yaml").write_text(SCHEMA)
    write_encoder(home / "encoder")

    def labels(name, rows):
        (home / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return home / name

    def train(*arguments):
        return command("train", *arguments, "--encoder", home / "encoder", "--no-compare")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("eventwire.llm.local.catalog.user_cache_path", lambda *_, **__: home / "cache")
        for name, value in {
            "MEMBERS": 2,
            "LEAST_STEPS": 120,
            "ADAM_RATE": 0.02,
            "MUON_RATE": 0.03,
            "_NOISE": 1 << 16,
        }.items():
            patch.setattr(fitting, name, value)
        patch.setattr(network, "DROPOUT", 0.1)
        patch.setattr(network, "WIDTH", 32)
        patch.setattr(network, "HIDDEN", 16)
        yield SimpleNamespace(home=home, schema=home / "plant.yaml", labels=labels, train=train, command=command)


@pytest.fixture(scope="package")
def student(workshop):
    file = workshop.labels("labels.jsonl", map(labelled_sentence, range(150)))
    folder = workshop.home / "student"
    printed = workshop.train(file, "--schema", workshop.schema, "-o", folder)
    return SimpleNamespace(folder=folder, printed=printed, labels=file)
