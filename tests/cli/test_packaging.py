"""The repository root is the package, which takes one link and one build entry per folder."""

import re
import runpy
import tomllib
from pathlib import Path

import eventwire

ROOT = Path(__file__).resolve().parents[2]


def test_every_package_is_built_and_linked():
    built = set(tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["only-include"])
    packages = {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"benchmarks", "tests"}
    links = {path.name for path in (ROOT / ".dev/eventwire").iterdir() if path.resolve() == ROOT / path.name}
    assert packages <= built == links


def test_the_public_names_resolve():
    assert [getattr(eventwire, name).__name__ for name in eventwire.__all__] == eventwire.__all__


def test_the_settings_page_is_current():
    script = runpy.run_path(str(ROOT / "docs/settings_page.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run docs/settings_page.py"


def test_links_between_docs_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("ops/*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
