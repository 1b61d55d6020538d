"""The repository root is the package, which takes one link and one build entry per folder."""

import tomllib
from pathlib import Path

import eventwire

ROOT = Path(__file__).resolve().parents[2]


def test_every_package_is_built_and_linked():
    built = set(tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["only-include"])
    packages = {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"ops", "tests"}
    links = {path.name for path in (ROOT / ".dev/eventwire").iterdir() if path.resolve() == ROOT / path.name}
    assert packages <= built == links


def test_the_public_names_resolve():
    assert [getattr(eventwire, name).__name__ for name in eventwire.__all__] == eventwire.__all__
