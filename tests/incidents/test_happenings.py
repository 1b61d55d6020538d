"""Invented stories of the kinds that real news gets wrong."""

from datetime import UTC, datetime, timedelta

import pytest

from eventwire.schemas.ontology import EventType, Role, Schema
from eventwire.schemas.queries import IncidentFilter
from eventwire.service import entities, incidents
from support.stories import MONDAY, NEWS, reports_of, tell

ROLES = (
    Role(name="company", kind="party", identifies=True),
    Role(name="regulator", kind="party"),
    Role(name="amount", kind="amount"),
)
FINES = Schema(name="fines", types=(EventType(name="Fine", roles=ROLES),))


def found(store, words):
    return [incident.id for incident in incidents.list_incidents(store, IncidentFilter(words), 50, None)[0]]


def values(incident, role):
    return [fact.value or fact.text for fact in incident.facts.get(role, [])]


def test_one_ransom_in_four_wordings():
    report, *_ = reports_of(
        "{victim The City of Del Sur} was [Ransom hit by ransomware] on Thursday. |"
        "{victim The Texan city} was [Ransom held to ransom] for days. |"
        "The malware [Ransom locked] {victim PCs} at city hall. |"
        "{attacker The culprit} [Ransom left a note] with {tool ransomware}."
    )
    assert report.summary.incident.title == "Ransom: City of Del Sur" and len(report.events) >= 3


def test_a_city_with_and_without_its_title_a_week_apart(store):
    first = tell(store, "a", "Thieves [Ransom attacked] {victim Eastmoor} with ransomware.")
    later = "{victim The City of Eastmoor} is still counting the cost of [Ransom the attack]."
    assert tell(store, "b", later, published=MONDAY + timedelta(7)) == first


def test_an_old_breach_recalled_months_apart(store):
    recalled = "Shops are safer now. In {time 2017}, thieves [Databreach stole] data from {victim Equinor Credit}."
    disclosed = (
        "{victim Equinor Credit} said on {time 7 September 2017} that it was [Databreach breached] in {time May 2017}."
    )
    [first] = tell(store, "a", recalled, published=datetime(2018, 2, 1, tzinfo=UTC))
    assert tell(store, "b", disclosed, published=datetime(2018, 8, 1, tzinfo=UTC)) == [first]
    incident = incidents.get_incident(store, first)
    assert (incident.occurred, incident.disclosed) == ("2017-05", "2017-09-07")


def test_initials_and_stated_aliases_lead_to_one_entity_and_one_incident(store):
    first = tell(store, "a", "Thieves [Databreach robbed] {victim Dorn & Bexley}. D&B said little.")
    assert tell(store, "b", "{victim D&B} was [Databreach breached].") == first
    assert found(store, "d&b") == found(store, "Dorn") == first

    [early] = tell(store, "c", "{attacker Mistral Owl} [Phishing tricked] {victim Kelder}.")
    [stating] = tell(store, "d", "{attacker APT97}, also known as Mistral Owl, [Phishing tricked] {victim Norvane}.")
    [late] = tell(store, "e", "{attacker Grey Heron} (aka APT 97) [Phishing tricked] {victim Umbra}.")
    [actor] = entities.find_entities(store, "mistral owl")
    assert {actor.name, *actor.aliases} == {"APT97", "APT 97", "Mistral Owl", "Grey Heron"}
    assert set(found(store, "Grey Heron")) == set(found(store, "apt97")) == {early, stating, late}
    assert found(store, "grey heron kelder") == [early]


def test_initials_that_stand_for_two_names_join_neither(store):
    tell(store, "a", "Thieves [Databreach robbed] {victim Eastmoor Water Board} (EWB).")
    tell(store, "b", "Thieves [Databreach robbed] {victim Elder Wood Bakeries} (EWB).")
    assert {entity.name for entity in entities.find_entities(store, "EWB")} == {
        "Eastmoor Water Board",
        "Elder Wood Bakeries",
    }
    assert len(found(store, "ewb")) == 2


def test_a_name_in_the_last_sentence_does_not_take_the_story(store):
    marked = (
        "Thieves [Databreach stole] {compromised_data passport numbers} from {victim the hotel group}. |"
        + "Guests have been told by post, and the matter is with the police. " * 12
        + "Last month {victim Norvane Airways} was [Databreach breached]."
    )
    hotel, airline = (incidents.get_incident(store, key) for key in tell(store, "a", marked, title="Rivermont hacked"))
    assert hotel.subject in ("the hotel group", "Rivermont") and values(hotel, "compromised_data") == [
        "passport numbers"
    ]
    assert (airline.title, values(airline, "compromised_data")) == ("Databreach: Norvane Airways", [])


def test_two_breaches_of_one_firm_keep_their_own_figures(store):
    marked = (
        "In {time 2014}, thieves [Databreach stole] {number_of_data 500 million} summaries from {victim Yonder}. |"
        "{victim The company} later disclosed [Databreach an even bigger hack] of {number_of_data 1 billion}. |"
        "[Databreach That breach] took place in {time August 2013}."
    )
    first, second, third = tell(store, "a", marked)
    assert first != second == third
    assert values(incidents.get_incident(store, first), "number_of_data") == [500_000_000]


def test_a_story_resumes_after_its_background():
    main, recalled = reports_of(
        "{victim Norvane} [Databreach lost] files on {time Friday}. |"
        "In {time 2015}, {victim Kelder} [Databreach lost] {number_of_data 22 million} files. |"
        "That was bad. It was long ago. Nobody was blamed. [Databreach The leak] held {number_of_data 4,000} names."
    )
    assert [values(report.summary.incident, "number_of_data") for report in (main, recalled)] == [[4000], [22_000_000]]


def test_two_fines_of_one_firm_from_two_regulators(store):
    fine = "{{regulator {}}} [Fine fined] {{company Norvane}} {{amount {}}}."
    first = tell(store, "a", fine.format("The Harbour Office", "£1,000"), FINES)
    assert tell(store, "b", fine.format("The Trade Panel", "$9m"), FINES, MONDAY + timedelta(19)) != first
    assert tell(store, "c", fine.format("The Harbour Office", "$1,300"), FINES, MONDAY + timedelta(20)) == first


def test_nothing_happens_after_its_only_report():
    marked = "Scammers set on [Phishing tricking] {victim Norvane users} were seen earlier last summer, in {time July}."
    [report] = reports_of(marked, published=datetime(2017, 1, 11, tzinfo=UTC))
    assert report.summary.incident.occurred == "2016-07"


def test_a_countersuit_is_another_lawsuit(store):
    suit = "{{plaintiff {}}} [Lawsuit sued] {{defendant {}}} over patents."
    assert tell(store, "a", suit.format("Acme", "Globex"), NEWS) != tell(
        store, "b", suit.format("Globex", "Acme"), NEWS
    )


def test_differing_tolls_stand_side_by_side(store):
    quake = "An {{hazard earthquake}} [Disaster hit] {{place Eastmoor}} on {{time Friday}}, killing {{killed {}}}."
    ids = {tell(store, str(number), quake.format(toll), NEWS)[0] for number, toll in enumerate((9, 12, 12, "twelve"))}
    incident = incidents.get_incident(store, *ids)
    assert [(fact.value, fact.sources) for fact in incident.facts["killed"]] == [(12, 3), (9, 1)]
    assert incident.disputed == ["killed"]


def test_a_round_up_keeps_its_places_apart():
    flood = "A {hazard flood} [Disaster hit] {place Eastmoor}. |"
    assert len(reports_of(flood + "A {hazard fire} [Disaster gutted] a mill in {place Westmoor}.", NEWS)) == 2


def test_the_models_word_on_which_mentions_are_one_happening_comes_first():
    def labelled(*labels):
        return lambda _, events: [
            event.model_copy(update={"happening": label}) for event, label in zip(events, labels, strict=True)
        ]

    alike = "{victim Acme} was [Databreach breached]. |{victim Acme} was [Databreach robbed]."
    assert len(reports_of(alike, edit=labelled("0:a", "0:b"))) == 2
    assert len(reports_of(alike, edit=labelled("0:a", "9000:b"))) == 1
    nameless = "{victim Acme} was [Databreach breached]. |Thieves [Databreach robbed] {victim a hospital}."
    assert len(reports_of(nameless, edit=labelled("0:a", "0:a"))) == 1


def test_search_finds_words_as_people_type_them(store):
    [ride] = tell(store, "a", "Thieves [Databreach stole] data from {victim Kelder}.")
    [shop] = tell(store, "b", "{victim Marcy's} was [Ransom extorted]. Marcy's said little.")
    [person] = tell(store, "c", "Scammers [Phishing tricked] {victim Xu Frey}.", title="Scam reaches Tolvaro")
    assert found(store, "Kelder breach") == found(store, "Kelder's") == found(store, "kelder’s breaches") == [ride]
    assert found(store, "Marcys") == found(store, "Marcy's") == found(store, "marcy extort") == [shop]
    assert found(store, "Xu Fr") == found(store, "Tolvaro") == [person]
    assert found(store, "Kelder ransom") == found(store, "Fr") == []
    assert incidents.get_incident(store, shop).title == "Ransom: Marcy's"


@pytest.mark.parametrize(
    ("title", "opening", "expected"),
    [
        ("Norvane confirms theft", "Norvane confirmed a theft today.", "Databreach: Norvane"),
        ("A bad week for shoppers", "Norvane Systems looked into it, said Ilse Varga. Varga is upset.", "Databreach"),
        ("Vexlock malware spreads", "Vexlock is new. Vexlock is fast.", "Databreach"),
        ("Lithuanian jailed in Ohio", "A Lithuanian is in jail in Ohio.", "Databreach"),
    ],
)
def test_a_story_takes_the_name_of_a_party_and_never_of_a_bystander(title, opening, expected):
    [report] = reports_of(f"{opening} Thieves [Databreach stole] {{compromised_data passwords}}.", title=title)
    assert report.summary.incident.title == expected


def test_a_long_aside_is_not_taken_for_the_story(store):
    story = (
        "{victim Norvane} [Databreach lost] the Tolvaro files to the Quokka gang in Eastmoor. |" + "It is bad. " * 60
    )
    aside = "Thieves also [Databreach robbed] {victim Kelder}. |" + "They [Databreach took] its files. |" * 3
    first = tell(store, "a", story + aside, title="Norvane robbed of Tolvaro files")
    assert found(store, "robbed tolvaro") == first[:1]


def test_one_shooting_has_many_targets_and_a_recall_of_another_product_is_another():
    shooting = "A man [Attack shot] {target Ilse Varga} in {place Eastmoor}. |He also [Attack shot] {target Jo Park}."
    assert len(reports_of(shooting, NEWS)) == 1
    roles = (Role(name="place", kind="place", identifies=True), Role(name="product", identifies=True))
    recalls = Schema(name="recalls", types=(EventType(name="Recall", roles=roles),))
    marked = "Shops in {place Eastmoor} [Recall pulled] {product Crispo}. |They [Recall pulled] {product Fizzo} too."
    assert len(reports_of(marked, recalls)) == 2


def test_two_earthquakes_in_an_agencys_usual_words_stay_apart(store):
    quake = (
        "A strong {{hazard earthquake}} [Disaster struck] {{place {0}}} early in the morning, the Geological Survey "
        "said. The epicentre lay offshore at a shallow depth. The Tsunami Warning Center issued no alert. Panicked "
        "residents of {0} fled their homes, and several aftershocks followed. There were no immediate reports of "
        "casualties, a spokesman said. The region sits on the Ring of Fire, where tectonic plates collide."
    )
    first = tell(store, "a", quake.format("Valparo"), NEWS)
    assert tell(store, "b", quake.format("Mindaro"), NEWS) != first == tell(store, "c", quake.format("Valparo"), NEWS)


def test_one_name_of_a_list_does_not_make_the_same_happening(store):
    listed = "Spies [Databreach tapped] {victim Norvane}, {victim Kelder} and {victim Umbra}."
    assert tell(store, "a", listed) != tell(store, "b", "A flaw [Databreach exposed] photos at {victim Kelder}.")


def test_a_year_in_a_products_name_is_no_date():
    [report] = reports_of("They [PatchVulnerability patched] {vulnerable_system Norvane Studio 2017}.")
    assert report.summary.incident.occurred is None


def test_a_mention_that_swaps_the_sides_makes_no_second_row():
    report, swapped = reports_of(
        "{buyer Acme} [Acquisition bought] {acquired Globex} for {price $5m}. |"
        "The [Acquisition deal] cost {acquired Acme} little.",
        NEWS,
    )
    parts = [(entity.role, entity.name) for entity in report.summary.incident.entities]
    assert parts == [("acquired", "Globex"), ("buyer", "Acme")] and not swapped.summary.incident.is_news
    two = "{buyer Acme} [Acquisition bought] {acquired Globex}. |{buyer Acme} [Acquisition bought] {acquired Umbra}."
    assert len(reports_of(two, NEWS)) == 2


def test_an_opening_tells_again_what_its_headline_said():
    marked = "{hazard Quake} [Disaster rocks] {place Eastmoor}\n|A {hazard tremor} [Disaster hit] {place Tolvaro}."
    assert len(reports_of(marked, NEWS)) == 1


def test_a_misread_party_does_not_split_an_articles_story():
    story = (
        "{buyer Acme} [Acquisition bought] {acquired Globex} for {price $5m}. |"
        "The [Acquisition deal] suits {acquired Ohio}. |"
        "The [Acquisition purchase] is sound, {buyer Umbra Partners} noted. |"
    )
    assert [report.summary.incident.is_news for report in reports_of(story, NEWS)].count(True) == 1


def test_an_undated_report_keeps_an_earlier_year_out_of_fridays_news():
    text = (
        "A {hazard landslide} [Disaster hit] {place Eastmoor} on Friday, killing {killed 14}. |"
        "In 2014 a {hazard landslide} [Disaster killed] {killed 156} there."
    )
    tolls = [
        [fact.text for fact in report.summary.incident.facts["killed"]]
        for report in reports_of(text, NEWS, published=None)
    ]
    assert tolls == [["14"], ["156"]]


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("{suspect Two Ecuadorians} were [Arrest held].", []),
        ("{suspect Ten} were [Arrest held].", []),
        ("Near {place Tolvaro} a man was [Arrest held].", ["Tolvaro"]),
        ("{authority Two Sigma} [Arrest held] a man.", ["Two Sigma"]),
    ],
)
def test_a_count_or_a_preposition_is_no_part_of_a_name(sentence, names):
    [report] = reports_of(sentence, NEWS)
    assert [entity.name for entity in report.summary.incident.entities] == names
