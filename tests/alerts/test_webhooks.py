import base64
import hmac
import json
import threading
import time

import pytest
import standardwebhooks
from sqlalchemy import text as sql

from eventwire.alerts import sending as delivery
from eventwire.alerts.webhook_messages import signed_headers, signing_key
from eventwire.resolving.removal import forget_history
from eventwire.schemas.incident import Webhook
from eventwire.settings.all import Settings
from eventwire.store.alerts import outbox
from eventwire.workers.runtime import Runtime
from support.site import Page, Site
from support.stories import tell

KEY = "a key for tests only"
TWO = "{victim Acme} was [Databreach breached]. |They [Ransom extorted] {victim Globex}. "


@pytest.fixture
def receiver(store, monkeypatch):
    monkeypatch.setenv("HOOK_KEY", KEY)
    with Site() as site:
        site.pages["/hook"] = "ok"
        subscribe(store, site)
        yield site


def subscribe(store, site, **filters):
    webhook = Webhook(id="hook", url=site.url + "/hook", secret_env="HOOK_KEY", **filters)
    store.run(lambda connection: outbox.save_webhook(connection, webhook))


def allowing(site):
    return Settings(allow_host=(site.host,))


def standing(store):
    [only] = store.run(outbox.webhook_states)
    return only


def received(site):
    return [json.loads(visit.body) for visit in site.visits if visit.status == 200]


def test_each_actual_event_arrives_signed_and_once(store, receiver):
    marked = TWO + "|The [Databreach breach] was large. |{victim Initech} was not [Databreach breached]."
    incident_ids = tell(store, "a", marked)
    assert store.run(outbox.due) == ["hook"]
    delivery.take_turn(store, allowing(receiver), "hook")
    tell(store, "a", marked)
    assert store.run(outbox.due) == []
    got = [(each["event"]["incident_id"], each["incident"]["new"]) for each in received(receiver)]
    assert got == list(zip(incident_ids, [True, True, False], strict=False))
    for visit in receiver.visits:
        signed = f"{visit.headers['webhook-id']}.{visit.headers['webhook-timestamp']}.".encode() + visit.body
        expected = base64.b64encode(hmac.digest(KEY.encode(), signed, "sha256")).decode()
        assert visit.headers["webhook-signature"] == f"v1,{expected}"


@pytest.mark.parametrize(
    ("filters", "count"),
    [({"types": ("ransom",)}, 1), ({"min_confidence": 0.95}, 0), ({"modalities": ("negated",)}, 1)],
)
def test_filters(store, receiver, filters, count):
    subscribe(store, receiver, **filters)
    tell(store, "a", TWO + "|{victim Initech} was not [Databreach breached].")
    assert standing(store).pending == count


def test_an_outage_costs_one_request_and_loses_nothing(store, receiver):
    receiver.pages["/hook"] = Page(status=503, headers={"Retry-After": "120"})
    tell(store, "a", TWO)
    for _ in range(2):
        delivery.take_turn(store, allowing(receiver), "hook")
    assert len(receiver.visits) == 1 and store.run(outbox.due) == []
    store.run(lambda connection: forget_history(connection, 1e12))
    assert standing(store).pending == 2 and "503" in standing(store).error
    receiver.pages["/hook"] = "ok"
    delivery.flush(store, allowing(receiver))
    assert len(received(receiver)) == 2 and standing(store).error is None
    assert json.loads(receiver.visits[0].body) in received(receiver)


def test_a_message_that_is_turned_down_does_not_hold_up_the_rest(store, receiver):
    receiver.pages["/hook"] = lambda visit: Page(status=422) if b"Databreach" in visit.body else "ok"
    tell(store, "a", TWO)
    delivery.flush(store, allowing(receiver))
    assert [visit.status for visit in receiver.visits] == [422, 200]
    assert standing(store).pending == 1


def test_a_dead_senders_webhook_is_free_when_its_lease_ends(store, receiver):
    tell(store, "a", TWO)
    store.run(lambda connection: outbox.claim(connection, "hook", "dead", 60, 0))
    delivery.take_turn(store, allowing(receiver), "hook")
    assert receiver.visits == []
    store.run(lambda connection: connection.execute(sql("UPDATE webhooks SET leased_until = leased_until - 61")))
    delivery.take_turn(store, allowing(receiver), "hook")
    assert len(received(receiver)) == 2


def test_nothing_goes_unsigned_or_to_a_host_that_is_not_allowed(store, receiver, monkeypatch):
    tell(store, "a", TWO)
    delivery.flush(store, Settings())
    assert "--allow-host" in standing(store).error
    monkeypatch.delenv("HOOK_KEY")
    delivery.flush(store, allowing(receiver))
    assert "HOOK_KEY is not set" in standing(store).error
    assert receiver.visits == [] and standing(store).pending == 2


def test_a_standard_secret_is_base64():
    assert signing_key("KEY", {"KEY": "whsec_AAEC"}) == b"\x00\x01\x02"


def test_waits_grow_and_have_a_ceiling():
    assert [delivery.backoff(failures) for failures in (1, 2, 5, 30, 35, 10**6)] == [1, 2, 10, 10, 60, 300]


@pytest.mark.parametrize(("key", "given"), [("whsec_AAECAwQF", "whsec_AAECAwQF"), ("0a1b2c3d", b"0a1b2c3d")])
def test_the_standard_library_verifies_each_kind_of_key_as_the_docs_say(key, given):
    headers = signed_headers("id", b"{}", signing_key("KEY", {"KEY": key}), int(time.time()))
    assert standardwebhooks.Webhook(given).verify(b"{}", headers) == {}


def test_a_410_disables_a_webhook_until_it_is_added_again(store, receiver):
    receiver.pages["/hook"] = Page(status=410)
    tell(store, "a", TWO)
    for _ in range(2):
        delivery.flush(store, allowing(receiver))
    tell(store, "b", "{victim Initech} was [Databreach breached].")
    assert len(receiver.visits) == 1 and standing(store).disabled and standing(store).pending == 3
    receiver.pages["/hook"] = "ok"
    subscribe(store, receiver)
    delivery.flush(store, allowing(receiver))
    assert len(received(receiver)) == 3


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_receivers_that_hang_hold_up_no_other(store, receiver):
    hanging, arrived = threading.Barrier(9), threading.Event()
    receiver.pages["/slow"] = lambda visit: hanging.wait(8) and None
    receiver.pages["/hook"] = lambda visit: (hanging.wait(8), arrived.set()) and "ok"
    for number in range(8):
        webhook = Webhook(id=f"a{number}", url=receiver.url + "/slow", secret_env="HOOK_KEY")
        store.run(lambda connection, webhook=webhook: outbox.save_webhook(connection, webhook))
    tell(store, "a", "{victim Acme} was [Databreach breached].")
    with Runtime(allowing(receiver), store, service=True):
        assert arrived.wait(8)


def test_only_so_many_failing_receivers_are_tried_at_once(store, receiver):
    for name in ("x", "y", "z"):
        webhook = Webhook(id=name, url=receiver.url, secret_env="HOOK_KEY")
        store.run(lambda connection, webhook=webhook: outbox.save_webhook(connection, webhook))
    tell(store, "a", TWO)
    store.run(lambda connection: connection.execute(sql("UPDATE webhooks SET failures = 1 WHERE id != 'hook'")))
    store.run(lambda connection: outbox.claim(connection, "x", "busy", 60, 0))
    assert store.run(lambda connection: outbox.due(connection, 2)) in (["hook", "y"], ["hook", "z"])
