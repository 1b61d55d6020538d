"""A decision publishes its article again, and what it does not concern stays as it was."""

import json

import pytest

from eventwire.schemas.incident import Webhook
from eventwire.store import outbox
from support.desk import breach

pytestmark = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)


def test_confirming_an_event_keeps_its_incidents_title_and_sentence(desk):
    desk.read(breach("a", "Norvane", day=15), breach("b", "Tidewell", day=16), breach("c", "Quillon", day=17))
    desk.review("join", *map(desk.home, "abc"))
    for name in "abc":
        desk.on("mark", name, 0, "right")
        [incident] = desk.incidents()
        assert (incident.title, incident.sentence) == ("Databreach: Norvane", "Hackers breached Norvane.")


def test_an_added_event_is_sent_to_a_webhook_once(desk):
    desk.read(breach("a", "Norvane", " and demanded money"))
    hook = Webhook(id="hook", url="http://127.0.0.1:9/", secret_env="KEY")
    desk.store.run(lambda connection: outbox.save_webhook(connection, hook))
    desk.review("add", "a", "Ransom", "demanded")
    [(body,)] = desk.sql("SELECT body FROM deliveries")
    assert json.loads(body)["event"]["event_type"] == "Ransom"
    desk.rerun()
    desk.review("complete", "a")
    assert len(desk.sql("SELECT id FROM deliveries")) == 1
