"""A changed copy of a value derives everything anew."""

from eventwire.profiles.snapshots import make_snapshot
from eventwire.schemas.loading import load_schema
from eventwire.settings.all import Settings


def test_a_copy_of_a_schema_knows_its_own_types():
    news, breach = load_schema("news"), load_schema("casie").event_type("Databreach")
    assert news.event_type("Databreach") is None
    copy = news.model_copy(update={"types": (breach,)})
    assert (copy.event_type("Databreach"), copy.event_type("Attack")) == (breach, None)


def test_a_copy_of_a_snapshot_has_its_own_id():
    snapshot = make_snapshot(Settings())
    known = snapshot.id
    assert snapshot.model_copy(update={"ontology": load_schema("casie")}).id != known
    assert snapshot.model_copy().id == known
