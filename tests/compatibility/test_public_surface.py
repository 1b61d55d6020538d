"""Whatever the first release offered is still offered. Anything may be added."""

import json
import re

import pytest

import eventwire
from compatibility import RELEASE, newsroom, surface
from compatibility.observing import answers_of_api, answers_of_commands, command, get, serving, until

PROMISED = (RELEASE / "surface.txt").read_text(encoding="utf-8").splitlines()
PAGES = ("/", "/articles", "/status", "/try", "/sign-in", "/healthz", "/api/v1/docs")
FORMS = ("/marks", "/retry", "/try", "/sign-in", "/sign-out")


def promised(kind):
    lines = [line for line in PROMISED if line.startswith(f"{kind} ")]
    assert lines
    return lines


def missing(kind, offered):
    return sorted(set(promised(kind)) - set(offered))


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
    assert [name for name in required - known if re.sub(r" (-|argument ).*", "", name) in known] == []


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
    for line in promised("template"):
        _, name, *variables = line.split()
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


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_no_route_metric_or_field_is_gone(released):
    answers = answers_of_commands()
    with serving("serve", *newsroom.CHOICES) as client:
        until(lambda: not get(client, "status")["backlog"])
        until(lambda: not json.loads(command("webhooks", "list", "--json"))[0]["pending"])
        answers |= answers_of_api(client)
        assert missing("route", surface.routes(client)) == []
        assert missing("metric", surface.metrics(client)) == []
        assert [page for page in PAGES if client.get(page).status_code >= 400] == []
        assert [form for form in FORMS if client.post(form).status_code in (404, 405)] == []
    made_now = [message for message in released.messages() if "Unsentia" not in message["sentence"]["text"]]
    assert missing("field", surface.printed_fields(answers | {"sent": made_now, "unsent": made_now})) == []
    old_columns, columns = (list(found["export --format csv"][0]) for found in (released.answers, answers))
    assert columns[: len(old_columns)] == old_columns
