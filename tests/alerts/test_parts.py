"""An incident that only lists a name neither tells of it nor keeps its own news from being told."""

import pytest
from sqlalchemy import text as sql

from eventwire.alerts import watchlists
from eventwire.alerts.matching import note_rebuilt
from eventwire.schemas.queries import IncidentFilter
from eventwire.service import incidents
from eventwire.service.briefs import brief_of
from support.stories import commit, prepare, tell

sqlite_only = pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)

BY_ORRIN = "{attacker Orrin} [Databreach stole] 48,000 customer records from {victim Acme} on Friday."


def possible(desk):
    """From the table, since these articles' texts are not stored, and no message can be made of them."""
    with desk.store.reading() as connection:
        return connection.scalars(sql("SELECT name FROM sightings WHERE raised_at IS NOT NULL")).all()


@sqlite_only
@pytest.mark.parametrize("limits", [{}, {"roles": ["victim"]}])
def test_another_part_in_an_alert_spares_a_possible_match(desk, limits):
    desk.watch("Acme", "Orrin", **limits)
    tell(desk.store, "a", BY_ORRIN)
    missed = "Orrin has shut its shops for a week. Thieves [Databreach took] card numbers from {victim Globex}."
    tell(desk.store, "b", missed)
    assert (desk.titles(), possible(desk)) == (["Databreach, Acme"], ["Orrin"])


@sqlite_only
def test_another_part_is_no_hit_on_the_page_or_in_the_brief(desk):
    desk.watch("Acme", "Orrin")
    [first] = tell(desk.store, "a", BY_ORRIN)
    names = watchlists.watched_in(desk.store, "suppliers", [incidents.get_incident(desk.store, first)])
    hits = [name for name, _ in brief_of(desk.store, IncidentFilter(), "").watched]
    assert (names[first], hits) == (["Acme"], ["Acme"])


@sqlite_only
def test_an_incident_that_cannot_alert_spares_a_possible_match(desk):
    desk.watch("Orrin")
    article = prepare("b", "{victim Orrin} was [Databreach breached] on Friday.")
    article.extracted = [event.model_copy(update={"modality": "hypothetical"}) for event in article.extracted]
    commit(desk.store, article)
    assert (desk.titles(), possible(desk)) == ([], ["Orrin"])


@pytest.mark.parametrize("meanwhile", ["save", "rebuild"])
def test_what_was_only_listed_still_alerts_after_a_save_or_a_rebuild(desk, meanwhile):
    desk.watch("Orrin")
    [listed] = tell(desk.store, "a", BY_ORRIN)
    tell(desk.store, "c", "{victim Globex} was [Ransom extorted] on Friday.")
    desk.watch("Orrin", "Globex") if meanwhile == "save" else desk.store.run(note_rebuilt)
    assert tell(desk.store, "b", BY_ORRIN.replace("{attacker Orrin}", "Thieves") + " So was {victim Orrin}.") == [
        listed
    ]
    tell(desk.store, "d", "{victim Globex} was [Ransom extorted] on Friday. More follows.")
    assert desk.titles() == ["Databreach, Orrin"]
