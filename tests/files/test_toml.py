import pytest

from eventwire.schemas.errors import ConfigurationError
from eventwire.settings.loading import load_settings

TOML = '# Desk\nschema = "schémas/recall.py"\nconcurrency = 8\nfull_text = false\nallow_host = ["a", "b"]\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("EVENTWIRE_CONFIG", raising=False)

    def load(content):
        (tmp_path / "eventwire.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_settings()

    return load


@pytest.mark.parametrize(
    "content",
    [
        *(TOML.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        TOML.replace("\n", "\r"),
        TOML.replace(" ", "\xa0"),
        f"```toml\n{TOML}```\n",
        f"[eventwire]\n{TOML}",
        f"[tool.eventwire]\n{TOML}",
        TOML.replace("full_text", "Full-Text").replace("8", '"8"') + 'model = ""',
    ],
    ids=range(10),
)
def test_every_way_of_saving_gives_the_same_settings(load, content):
    found = load(content)
    assert (found.schema, found.concurrency, found.full_text) == ("schémas/recall.py", 8, False)
    assert (found.allow_host, found.model) == (("a", "b"), None)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (r'schema = "C:\temp\news.py"', "single quotes"),
        (r'schema = "C:\Users\desk.py"', "line 2.*single quotes"),
        ("schema = “casie”", "line 2.*curly"),
        ("db = postgresql://desk:s3cret@db/news", "line 2.*in quotes"),
        ("schema: casie", "line 2.*name = value"),
        ("full_text = False", "line 2.*true or false"),
        ("prompt_price = 0,5", "line 2.*decimal point"),
        ("model =", "line 2.*give a value"),
        ("attempts = 3", "line 2.*already set"),
        ("Attempts = 3", "twice"),
        ("[model]\nname = 'a'", "section"),
        ("concurency = 3", "did you mean 'concurrency'"),
        ("concurrency = true", "concurrency"),
        ("concurrency = 0", "concurrency.*greater than or equal to 1"),
        ("broker = ['redis://desk:s3cret@cache']", "broker"),
        ("date_order = 'ymd'", "date_order.*dmy"),
    ],
)
def test_a_fault_is_named_with_its_remedy(load, line, cause):
    with pytest.raises(ConfigurationError, match=rf"^eventwire\.toml.*{cause}") as failure:
        load(f"attempts = 2\n{line}\n".encode("cp1251"))
    assert "s3cret" not in str(failure.value)


def test_a_name_that_an_editor_changed_is_not_passed_over(load, tmp_path):
    load(TOML)
    (tmp_path / "eventwire.toml").rename(tmp_path / "eventwire.toml.txt")
    with pytest.raises(ConfigurationError, match="rename it"):
        load_settings()
