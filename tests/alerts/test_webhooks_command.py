import json
import threading

import pytest
from typer.testing import CliRunner

from eventwire.cli.webhooks import app
from eventwire.schemas.errors import ConfigurationError
from eventwire.settings.loading import load_settings
from eventwire.store.database import Store
from eventwire.workers.runtime import Runtime
from support.labels import Labels, invented_article, write_inputs
from support.site import Site
from support.stories import tell

KEY = "a-key-for-tests-only"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("EVENTWIRE_WEBHOOK_SECRET", KEY)
    with Site() as site:
        yield site


def webhooks(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def test_add_replace_list_and_remove(site, tmp_path):
    first = webhooks("add", site.url).stdout
    again = webhooks("add", site.url, "--type", "Databreech", "--modality", "negated")
    assert again.stdout == first and "Databreech" in again.stderr
    [listed] = json.loads(webhooks("list", "--json").stdout)
    assert (listed["modalities"], listed["pending"]) == (["negated"], 0)
    assert site.url in webhooks("list").stdout
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.glob("eventwire.db*"))
    webhooks("remove", first.strip())
    assert json.loads(webhooks("list", "--json").stdout) == []


def test_a_listing_shows_no_path(site):
    webhooks("add", site.url + "/T1/s3cret?room=7")
    for listing in (webhooks("list").stdout, webhooks("list", "--json").stdout):
        assert f"{site.url}/***" in listing and "s3cret" not in listing


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("add", "ftp://HOST/"), "only http"),
        (("add", f"http://me:{KEY}@HOST/"), "never stored"),
        (("add", f"http://HOST/?token={KEY}"), "never stored"),
        (("add", "http://HOST/", "--secret-env", KEY), "no signing key"),
        (("add", "http://HOST/", "--modality", "real"), "choose from actual"),
        (("remove", "nothing"), "webhooks list"),
    ],
)
def test_a_mistake_is_explained_without_showing_the_key(site, arguments, complaint):
    with pytest.raises(ConfigurationError, match=complaint) as raised:
        webhooks(*(each.replace("HOST", site.host) for each in arguments))
    assert KEY not in str(raised.value)


def test_a_service_sends_what_was_queued_before_it_started(site):
    arrived = threading.Event()
    site.pages["/hook"] = lambda visit: arrived.set() or "ok"
    webhooks("add", site.url + "/hook")
    settings = load_settings(allow_host=[site.host])
    with Store(settings.db) as store:
        tell(store, "a", "{victim Acme} was [Databreach breached].")
        with Runtime(settings, store, service=True):
            assert arrived.wait(30)


def test_extract_sends_before_it_exits(site, model, cli):
    article = invented_article(1)
    model.respond, site.pages["/hook"] = Labels([article]), "ok"
    webhooks("add", site.url + "/hook")
    options = ("--schema", "casie", "--model", "m", "--base-url", model.url, "--allow-host", site.host)
    events = json.loads(cli("extract", write_inputs("in.jsonl", [article]), *options).stdout)["events"]
    assert events and [json.loads(visit.body)["event"] for visit in site.visits] == events
