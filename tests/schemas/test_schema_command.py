import pytest
from typer.testing import CliRunner

from eventwire.cli.schema import app
from eventwire.schemas.errors import SchemaError
from eventwire.schemas.loading import load_schema


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_list():
    assert ["fewevent", "100"] in [line.split()[:2] for line in run("list").splitlines()]


@pytest.mark.parametrize(("name", "options"), [("news.py", ()), ("news.json", ("--json",))])
def test_what_show_prints_is_a_schema_file(tmp_path, name, options):
    (tmp_path / name).write_text(run("show", *options), encoding="utf-8")
    assert load_schema(tmp_path / name) == load_schema("news")


def test_check_says_how_roles_were_understood(tmp_path):
    (tmp_path / "mine.py").write_text("class Sale:\n    buyer: str  # who [red]buys\n")
    printed = run("check", "mine.py")
    assert "one: text, party, identifies" in printed
    assert "who [red]buys" in printed
    assert "fails the type check: Sale.buyer" in printed
    (tmp_path / "mine.py").write_text("class Sale:\n    buyer: Firm\n")
    with pytest.raises(SchemaError, match=r"mine\.py:2"):
        run("check", "mine.py")
