"""Whatever a release offered is still offered, unless the changelog gives the upgrade step. Anything may be added."""

import json
import re
from pathlib import Path

import pytest

import eventwire
from compatibility import RELEASES, newsroom, surface
from compatibility.observing import answers_of_api, answers_of_commands, command, get, serving, until

CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
LATEST = max(RELEASES)
PAGES = ("/", "/articles", "/status", "/try", "/sign-in", "/healthz", "/api/v1/docs")
FORMS = ("/marks", "/retry", "/try", "/sign-in", "/sign-out")


def promised(kind):
    surfaces = [(folder / "surface.txt").read_text(encoding="utf-8").splitlines() for folder in RELEASES.values()]
    lines = sorted({line for lines in surfaces for line in lines if line.startswith(f"{kind} ")})
    assert lines
    return lines


def plain(name):
    """One spelling for a flag, its setting and its variable."""
    return re.sub(r"--|eventwire_|/api/v1", "", name.lower()).replace("-", "_")


def has_step(name, changelog=CHANGELOG):
    """Whether an upgrade step that is newer than the latest released surface has the name in backquotes."""
    newer = changelog.partition(f"\n## {LATEST}")[0]
    steps = "".join(re.findall(r"^### Upgrade steps\n(.*?)(?=^#|\Z)", newer, flags=re.MULTILINE | re.DOTALL))
    quoted = "\n".join(re.findall(r"`([^`]+)`", steps))
    return bool(re.search(rf"(?<![\w/]){re.escape(plain(name))}(?![\w/])", plain(quoted)))


def names_in(line):
    """From the outermost: a command and its flag, or a route and a field of its answer."""
    path, _, quality = line.partition(": ")
    names = re.findall(r"[A-Z]+ /\S*|[^ .]+", re.sub(r" (argument|answers) \d+", r" \1", path))
    return (*names, quality.removeprefix("may be ")) if quality.startswith("may be ") else tuple(names)


def without_step(promises, offered, changelog=CHANGELOG):
    """The broken promises, but for those whose outermost missing name, or else their last, has its step."""
    offered = set(offered)
    paths = {names[:length] for names in map(names_in, offered) for length in range(1, len(names) + 1)}

    def gone(names):
        return next((name for place, name in enumerate(names, 1) if names[:place] not in paths), names[-1])

    return [line for line in promises if line not in offered and not has_step(gone(names_in(line)), changelog)]


def missing(kind, offered):
    return without_step(promised(kind), offered)


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("command eventwire prune --older-than: optional", "prune --older-than"),
        ("command eventwire backup argument 1: takes a value", "eventwire backup"),
        ("setting window_size", "EVENTWIRE_WINDOW_SIZE"),
        ("route GET /api/v1/marks answers 200 .items: array", "GET /marks"),
        ("route GET /api/v1/status answers 200 .backlog: integer", "backlog"),
    ],
)
def test_a_name_may_go_only_with_its_own_upgrade_step(line, quoted):
    offered = ["command eventwire prune", "setting db", "route GET /api/v1/status answers 200 .calls: integer"]
    step = f"### Upgrade steps\n- `{quoted}` is gone.\n"
    assert without_step([line], offered, f"## 9.0.0\n{step}") == []
    for changelog in (
        f"## 9.0.0\n### Upgrade steps\n- Run `eventwire prune`.\n### Changed\n- `{quoted}` is faster.\n",
        f"## 9.0.0\n\n## {LATEST}\n{step}",
    ):
        assert without_step([line], offered, changelog) == [line]


@pytest.mark.parametrize(
    ("kind", "describe"),
    [
        ("command", surface.commands),
        ("setting", surface.settings),
        ("python", surface.python_names),
        ("task", surface.celery_tasks),
    ],
)
def test_no_name_is_gone(kind, describe):
    assert missing(kind, describe()) == []


def test_no_command_requires_more_than_it_did():
    offered = set(surface.commands())
    parameters = {line.partition(":")[0] for line in offered if ":" in line}
    required = {name for name in parameters if f"{name}: optional" not in offered}
    known = {line.partition(":")[0] for line in promised("command")}
    added = [name for name in required - known if re.sub(r" (-|argument ).*", "", name) in known]
    assert [name for name in added if not has_step(name.split()[-1])] == []


def test_a_setting_is_read_from_a_variable_a_file_and_a_keyword(tmp_path, monkeypatch):
    with pytest.raises(eventwire.ConfigurationError, match="--window-size"):
        eventwire.extract([], window_size=1)
    (tmp_path / "eventwire.toml").write_text("window_size = 1")
    with pytest.raises(eventwire.ConfigurationError, match=r"eventwire\.toml: window_size"):
        eventwire.extract([])
    monkeypatch.setenv("EVENTWIRE_WINDOW_SIZE", "1")
    with pytest.raises(eventwire.ConfigurationError, match="EVENTWIRE_WINDOW_SIZE"):
        eventwire.extract([])


def test_own_templates_keep_their_names_and_variables(extract, model, tmp_path):
    (tmp_path / "prompts").mkdir()
    offered = set(surface.templates())
    for line in promised("template"):
        _, name, *variables = line.split()
        if line not in offered and not without_step([line], offered):
            continue
        with (tmp_path / f"prompts/{name}.jinja").open("a") as template:
            for variable in variables:
                template.write(f"<{variable}>\n{{{{ {variable} }}}}\n</{variable}>\n")
            template.write("" if variables else f"My own {name}.\n")
    respond = newsroom.Model()
    model.respond = lambda asked: "[]" if asked.agent == "verification" else respond(asked)
    (record,) = extract(newsroom.text_about("Norvane"), prompts="prompts")
    assert [event.event_type for event in record.events] == ["Databreach"]
    assert {asked.agent for asked in model.requests} == {"retrieval", "planning", "coding", "verification"}
    assert all(f"My own {asked.agent}." in asked.prompt for asked in model.requests)


@pytest.mark.parametrize(("db_url", "version"), [("sqlite", LATEST)], indirect=True)
def test_no_route_metric_or_field_is_gone(released):
    answers = answers_of_commands()
    reviewed = next(record["id"] for record in answers["export"] if record["source_id"] == "Kelder")
    command("review", "add", reviewed, "Ransom", "Intruders")  # only an added event's message has `review`
    with serving("serve", *newsroom.CHOICES) as client:
        until(lambda: not get(client, "status")["backlog"])
        until(lambda: not json.loads(command("webhooks", "list", "--json"))[0]["pending"])
        answers |= answers_of_api(client)
        assert missing("route", surface.routes(client)) == []
        assert missing("metric", surface.metrics(client)) == []
        assert [page for page in PAGES if client.get(page).status_code >= 400 and not has_step(page)] == []
        gone = [form for form in FORMS if client.post(form).status_code in (404, 405)]
        assert [form for form in gone if not has_step(f"POST {form}")] == []
    made_now = [message for message in released.messages() if "Unsentia" not in message["sentence"]["text"]]
    assert missing("field", surface.printed_fields(answers | {"sent": made_now, "unsent": made_now})) == []
    old_columns, columns = (list(found["export --format csv"][0]) for found in (released.answers, answers))
    assert columns[: len(old_columns)] == old_columns
