import random

import pytest

from eventwire.incidents.entities.names import name_words
from eventwire.schemas.event import Span
from eventwire.schemas.loading import load_schema
from eventwire.schemas.ontology import EventType, Role, Schema
from support.stories import CASIE, NEWS, reports_of, story


def last_entity(marked, role="victim", title=None, schema=CASIE):
    events = [event for report in reports_of(marked, schema, title=title) for event in report.events]
    return max(events, key=lambda event: event.trigger.start).arguments[role][0].entity


@pytest.mark.parametrize(
    "spellings",
    [
        ("Acme", "Acme Corp.", "ACME, Inc.", "Acme Co., Ltd.", "Acme GmbH", "Acme S.A.", "Acme™", "acme.com"),
        ("Eastmoor", "City of Eastmoor", "the city of Eastmoor"),
        ("APT97", "APT 97", "APT-97"),
        ("shop.example", "shop[.]example"),
        ("Société Lumen", "Societe Lumen SARL"),
    ],
)
def test_spellings_of_one_name(spellings):
    assert len({"".join(name_words(spelling)) for spelling in spellings}) == 1


def test_a_legal_form_alone_is_a_name():
    assert [name_words(name) for name in ("SAS", "The Limited")] == [("sas",), ("limited",)]


@pytest.mark.parametrize(
    ("marked", "name", "kind"),
    [
        ("Norvane Inc. sells shoes. Thieves [Databreach robbed] {victim the company}.", "Norvane Inc", "organization"),
        ("The retailer Norvane said that {victim it} was [Databreach breached].", "Norvane", "other"),
        ("Thieves [Databreach robbed] {victim Ohio-based Norvane Health}.", "Norvane Health", "organization"),
        ("Dorn & Bexley sells data. Thieves [Databreach robbed] {victim D&B}.", "Dorn & Bexley", "other"),
        ("Mayor Ilse Varga spoke. Thieves [Phishing tricked] {victim Varga}.", "Ilse Varga", "person"),
        (
            "{victim Norvane} was [Databreach breached]. |It hired Kelder Labs. Thieves [Databreach robbed] "
            "{victim the company} twice.",
            "Norvane",
            "other",
        ),
    ],
)
def test_what_an_argument_means(marked, name, kind):
    entity = last_entity(marked)
    assert (entity.name, entity.kind) == (name, kind)
    assert story(marked)[0][entity.evidence.start : entity.evidence.end] == entity.evidence.text


@pytest.mark.parametrize(
    "marked",
    [
        "Thieves [Ransom locked] {victim PCs}.",
        "Thieves [Databreach robbed] 12 {victim hotels}.",
        "{victim Hospitals} were [Ransom hit].",
        "Norvane wrote a report. Thieves [Ransom hit] {victim a company}.",
        "Norvane wrote a report. Thieves [Phishing tricked] {victim the recipient}.",
        "Thieves [Ransom hit] {victim a hospital in Ohio}.",
        "Thieves [Phishing tricked] {victim Portugal water utility employees}.",
        "{attacker Norvane} [Databreach robbed] {victim the company}.",
        "Thieves [Databreach robbed] {victim the company}, according to Kelder Labs.",
    ],
)
def test_a_description_of_nobody_named_has_no_entity(marked):
    assert last_entity(marked) is None


def test_a_name_that_only_the_headline_gives():
    title = "Norvane Brandt Data Breach Worse Than Thought | The Daily Example"
    marked = "Thieves [Databreach robbed] {victim the company} in {time December 2015}."
    evidence = last_entity(marked, title=title).evidence
    assert (evidence.field, title[evidence.start : evidence.end]) == ("title", "Norvane Brandt")
    assert reports_of(marked, title=title)[0].summary.incident.title == "Databreach: Norvane Brandt"


def test_the_models_word_on_whom_a_description_means_comes_first():
    def edit(text, events):
        argument = (
            events[0].arguments["victim"][0].model_copy(update={"refers_to": Span(text="Kelder", start=0, end=6)})
        )
        return [events[0].model_copy(update={"arguments": {"victim": [argument]}})]

    marked = "Kelder supplies the retailer Norvane. Thieves [Databreach robbed] {victim the company}."
    assert reports_of(marked, edit=edit)[0].summary.incident.title == "Databreach: Kelder"


def test_stated_aliases_end_with_their_list():
    marked = (
        "{attacker APT97}, also known as Mistral Owl, Grey Heron or Sandvik Storm, and Norvane are rivals. "
        "They [Phishing tricked] {victim Kelder}."
    )
    spellings = reports_of(marked)[0].summary.spellings
    stated = {spelling.text for spelling in spellings if spelling.relation == "stated"}
    assert stated == {"Mistral Owl", "Grey Heron", "Sandvik Storm"}


def test_malware_products_and_codes_have_their_kinds():
    [report] = reports_of("They [Ransom used] {tool the Vexlock ransomware}.")
    [flaw] = reports_of("They [DiscoverVulnerability found] {cve cve‑2026‑1111} in {vulnerable_system Norvane Hub}.")
    found = [(entity.name, entity.kind) for told in (report, flaw) for entity in told.summary.incident.entities]
    assert found == [("Vexlock", "malware"), ("CVE-2026-1111", "cve"), ("Norvane Hub", "product")]


def test_a_schema_need_not_say_which_roles_hold_names_and_may(tmp_path):
    marked = "{company Norvane} [Recall recalled] {item Crispo} over {reason Listeria}."
    source = "class Recall:\n    company: str\n    item: str {}\n    reason: str\n"
    found = []
    for options in ("", '= field(metadata={"entity": "product"})'):
        (path := tmp_path / f"recall{len(options)}.py").write_text(source.format(options))
        entities = reports_of(marked, load_schema(str(path)))[0].summary.incident.entities
        found.append([(entity.name, entity.kind) for entity in entities])
    assert found == [[("Norvane", "organization")], [("Norvane", "organization"), ("Crispo", "product")]]
    silent = Schema(name="own", types=(EventType(name="Recall", roles=(Role(name="company", entity="none"),)),))
    assert reports_of("{company Norvane} [Recall recalled] it.", silent)[0].summary.incident.entities == []


@pytest.mark.parametrize(
    ("schema", "marked", "title"),
    [
        (NEWS, "An {hazard earthquake} [Disaster hit] {place Eastmoor}.", "Disaster: Eastmoor"),
        (NEWS, "{buyer Acme} [Acquisition bought] {acquired Globex}.", "Acquisition: Globex"),
        (CASIE, "{attacker APT97} [Databreach stole] files.", "Databreach"),
        (CASIE, "Thieves [Databreach robbed] {victim the company}.", "Databreach"),
    ],
)
def test_titles(schema, marked, title):
    assert reports_of(marked, schema)[0].summary.incident.title == title


def test_evidence_is_a_span_whatever_the_text():
    pieces = [
        "Acme",
        "the company",
        "of",
        "&",
        "Mr.",
        "U.S.",
        "(",
        ")",
        "aka",
        "’s",
        "\n",
        ".",
        "É",
        "星河",
        "İ",
        "it",
        "-",
    ]
    chance = random.Random(13)
    for _ in range(300):
        title, *parts = (" ".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(4))
        marked = "{} {{victim {}}} [Databreach hit] {}".format(*parts)
        if entity := last_entity(marked, title=title):
            source = title if entity.evidence.field == "title" else story(marked)[0]
            assert source[entity.evidence.start : entity.evidence.end] == entity.evidence.text


def test_a_list_of_a_nameless_groups_names_is_one_entity():
    [report] = reports_of(
        "The group, known as {attacker Grey Heron} or Mistral Owl, [Phishing tricked] {victim Kelder}."
    )
    assert [spelling.text for spelling in report.summary.spellings if spelling.relation == "stated"] == ["Mistral Owl"]


def test_a_reviewers_words_show_in_the_title_though_they_name_nobody():
    def added(_, events):
        return [event.model_copy(update={"review": "added"}) for event in events]

    marked = "Norvane confirmed it. Thieves [Phishing tricked] {victim recipients}."
    assert reports_of(marked)[0].summary.incident.title == "Phishing: Norvane"
    assert reports_of(marked, edit=added)[0].summary.incident.title == "Phishing: recipients"
