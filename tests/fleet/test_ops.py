"""docker/ and ops/ name only metrics, commands, options and settings that exist."""

import dataclasses
import json
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import typer
import yaml

from eventwire.cli.main import app
from eventwire.engine.context import Context
from eventwire.settings.all import Settings
from eventwire.store.database import Store
from eventwire.workers.metrics import Metrics
from support.fleet import configured, submit_articles
from support.labels import invented_article
from support.services import unavailable

ROOT = Path(__file__).resolve().parents[2]
PATTERNS = ("docker/[!.]*", "ops/*/*.y*ml", "ops/grafana/*", "ops/runbook.md", "docs/fleet.md", "docs/monitoring.md")
TEXT = "\n".join(path.read_text() for pattern in PATTERNS for path in ROOT.glob(pattern))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
COMPOSE = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]


def test_metrics_exist_and_are_documented(model):
    with Store("sqlite://") as store:
        page = Metrics(store, Context(configured(model), store, send=None)).render().decode()
    served = {name for name in re.findall(r"# TYPE (eventwire_\w+)", page) if not name.endswith("_created")}
    assert {name.removesuffix("_bucket") for name in re.findall(r"\beventwire_\w+", TEXT)} == served
    assert set(re.findall(r"eventwire_\w+", (ROOT / "docs/monitoring.md").read_text())) == served
    assert json.loads((ROOT / "ops/grafana/dashboard.json").read_text())["panels"]


def test_commands_options_and_variables_exist():
    lines = [service["command"] for service in COMPOSE.values() if "build" in service]
    lines += [yaml.safe_load(found) for found in re.findall(r"args: (\[.*\])", TEXT)]
    lines += [found.split() for found in re.findall(r"(?m)(?:`|^)eventwire ([a-z][^`\n#]*)", TEXT)]
    assert {line[0] for line in lines} >= {"worker", "scheduler", "serve", "flower", "prune", "health"}
    commands = typer.main.get_command(app).commands
    for name, *arguments in lines:
        options = {flag for parameter in commands[name].params for flag in parameter.opts}
        assert {word for word in arguments if word.startswith("--")} <= options, name
    settings = {field.name.upper() for field in dataclasses.fields(Settings)}
    assert set(re.findall(r"EVENTWIRE_(?!NOTIFY)(\w+)", TEXT)) <= settings | {"WEBHOOK_SECRET"}


def test_every_alert_has_a_row_in_the_runbook():
    alerts = set(re.findall(r"alert: (\w+)", (ROOT / "ops/prometheus/alerts.yml").read_text()))
    assert alerts == set(re.findall(r"\| `(Eventwire\w+)`", (ROOT / "ops/runbook.md").read_text()))


def test_promtool_accepts_the_configuration_and_the_alerts_fire():
    if not shutil.which("promtool"):
        unavailable("promtool is not installed; get it with `apt-get install prometheus` or your system's equal")
    for arguments in (["check", "config", "prometheus.yml"], ["test", "rules", "alerts.test.yml"]):
        subprocess.run(["promtool", *arguments], cwd=ROOT / "ops/prometheus", check=True)


def test_compose_publishes_on_loopback_has_no_default_secret_and_gives_the_key_to_workers_only():
    assert all(port.startswith("127.0.0.1:") for service in COMPOSE.values() for port in service.get("ports", []))
    assert all("healthcheck" in service for service in COMPOSE.values())
    variables = [(name, *pair) for name, service in COMPOSE.items() for pair in service.get("environment", {}).items()]
    assert all(":?" in value for _, key, value in variables if re.search("(PASSWORD|TOKEN|AUTH)$", key))
    for secret in ("OPENAI_API_KEY", "EVENTWIRE_WEBHOOK_SECRET"):
        assert [name for name, key, _ in variables if key == secret] == ["worker"]


def test_compose_mounts_the_schemas_and_its_example_names_every_variable():
    for name in ("worker", "scheduler", "web"):
        schemas = COMPOSE[name]["volumes"][0]
        # In the short form, a folder without ./ would be taken for the name of a volume.
        assert (schemas["type"], schemas["target"], schemas["read_only"]) == ("bind", "/home/eventwire/schemas", True)
    used = set(re.findall(r"\$\{(\w+)", (ROOT / "docker/compose.yaml").read_text()))
    assert used == set(re.findall(r"(?m)^(\w+)=", (ROOT / "docker/env.example").read_text()))


def deployment(name):
    return next(yaml.safe_load_all((ROOT / f"ops/kubernetes/{name}.yaml").read_text()))["spec"]


def test_kubernetes_needs_no_storage_class_and_has_room_for_the_local_model():
    assert "persistentvolumeclaim" not in TEXT.lower()
    pod = deployment("worker")["template"]["spec"]
    (worker,) = pod["containers"]
    cache = next(mount["name"] for mount in worker["volumeMounts"] if mount["mountPath"].endswith("/.cache"))
    assert {"name": cache, "emptyDir": {}} in pod["volumes"]
    assert int(worker["resources"]["requests"]["memory"].removesuffix("Mi")) >= 2048


def test_kubernetes_runs_this_release_and_never_two_at_once():
    kustomization = yaml.safe_load((ROOT / "ops/kubernetes/kustomization.yaml").read_text())
    assert kustomization["images"][0]["newTag"] == PROJECT["project"]["version"]
    assert "EVENTWIRE_PUBLIC_URL=" in kustomization["configMapGenerator"][0]["literals"]
    assert {deployment(name)["strategy"]["type"] for name in ("worker", "scheduler", "web")} == {"Recreate"}


def test_the_page_has_the_variables_that_workers_send_alerts_to():
    for name in ("worker", "web"):
        assert {"path": "alerts.env", "required": False} in COMPOSE[name]["env_file"]
        (container,) = deployment(name)["template"]["spec"]["containers"]
        assert {"secretRef": {"name": "eventwire-alerts", "optional": True}} in container["envFrom"]


def test_the_libraries_whose_private_names_are_used_have_an_upper_bound():
    bounded = {re.match(r"[\w-]+", line)[0] for line in PROJECT["project"]["dependencies"] if ",<" in line}
    assert {"httpx2", "httpcore2", "kombu"} <= bounded


def test_no_alert_depends_on_how_prometheus_names_its_jobs():
    assert not re.search(r"\b(job|instance)\s*[=!]", (ROOT / "ops/prometheus/alerts.yml").read_text())


def test_the_images_context_holds_the_whole_package():
    wanted = PROJECT["tool"]["hatch"]["build"]["only-include"]
    assert {f"!{name}" for name in wanted} <= set((ROOT / ".dockerignore").read_text().split())


def test_the_autoscaler_counts_the_backlog(postgres_url, model):
    scaled = list(yaml.safe_load_all((ROOT / "ops/kubernetes/autoscaling.yaml").read_text()))[1]
    with Store(postgres_url) as store:
        submit_articles(store, configured(model), [invented_article(number) for number in range(3)])
        with store.reading() as connection:
            assert connection.exec_driver_sql(scaled["spec"]["triggers"][0]["metadata"]["query"]).scalar() == 3
