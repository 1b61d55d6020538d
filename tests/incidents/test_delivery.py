import base64
import hmac
import json

import pytest
from sqlalchemy import text as sql

from eventwire.delivery.messages import signing_key
from eventwire.schemas.incident import Webhook
from eventwire.store import outbox
from eventwire.tasks import deliver as delivery
from eventwire.tasks.forgetting import forget_history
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


def standing(store):
    [only] = store.run(outbox.webhook_states)
    return only


def received(site):
    return [json.loads(visit.body) for visit in site.visits if visit.status == 200]


def test_each_actual_event_arrives_signed_and_once(store, receiver):
    marked = TWO + "|The [Databreach breach] was large. |{victim Initech} was not [Databreach breached]."
    incident_ids = tell(store, "a", marked)
    assert store.run(outbox.due) == ["hook"]
    delivery.take_turn(store, (receiver.host,), "hook")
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
        delivery.take_turn(store, (receiver.host,), "hook")
    assert len(receiver.visits) == 1 and store.run(outbox.due) == []
    store.run(lambda connection: forget_history(connection, 1e12))
    assert standing(store).pending == 2 and "503" in standing(store).error
    receiver.pages["/hook"] = "ok"
    delivery.flush(store, (receiver.host,))
    assert len(received(receiver)) == 2 and standing(store).error is None
    assert json.loads(receiver.visits[0].body) in received(receiver)


def test_a_message_that_is_turned_down_does_not_hold_up_the_rest(store, receiver):
    receiver.pages["/hook"] = lambda visit: Page(status=422) if b"Databreach" in visit.body else "ok"
    tell(store, "a", TWO)
    delivery.flush(store, (receiver.host,))
    assert [visit.status for visit in receiver.visits] == [422, 200]
    assert standing(store).pending == 1


def test_a_dead_senders_webhook_is_free_when_its_lease_ends(store, receiver):
    tell(store, "a", TWO)
    store.run(lambda connection: outbox.claim(connection, "hook", "dead", 60, 0))
    delivery.take_turn(store, (receiver.host,), "hook")
    assert receiver.visits == []
    store.run(lambda connection: connection.execute(sql("UPDATE webhooks SET leased_until = leased_until - 61")))
    delivery.take_turn(store, (receiver.host,), "hook")
    assert len(received(receiver)) == 2


def test_nothing_goes_unsigned_or_to_a_host_that_is_not_allowed(store, receiver, monkeypatch):
    tell(store, "a", TWO)
    delivery.flush(store, ())
    assert "--allow-host" in standing(store).error
    monkeypatch.delenv("HOOK_KEY")
    delivery.flush(store, (receiver.host,))
    assert "HOOK_KEY is not set" in standing(store).error
    assert receiver.visits == [] and standing(store).pending == 2


def test_a_standard_secret_is_base64():
    assert signing_key("KEY", {"KEY": "whsec_AAEC"}) == b"\x00\x01\x02"


def test_waits_grow_and_have_a_ceiling():
    assert [delivery.backoff(failures) for failures in (1, 2, 5, 30, 35, 10**6)] == [1, 2, 10, 10, 60, 300]
