"""From what a reader says of an article's happenings to their rows."""

import random

import pytest

from eventwire.schemas.entity import Evidence
from eventwire.schemas.event import Argument, Happening
from eventwire.schemas.ontology import EventType, Role, Schema
from support.stories import CASIE, NEWS, reports_of


def said(*happenings, title=""):
    """For each event in turn, its label and its happening's subject; then any other fields of the happening."""

    def edit(text, events):
        told = []
        for event, (label, name, *more) in zip(events, happenings, strict=True):
            field, source = ("text", text) if name and name in text else ("title", title)
            subject = name and Evidence(
                text=name, start=source.index(name), end=source.index(name) + len(name), field=field
            )
            fields = dict(*more)
            if words := fields.pop("occurred", None):
                start = text.index(words[0])
                fields["occurred"] = Argument(text=words[0], start=start, end=start + len(words[0]), value=words[1])
            told.append(event.model_copy(update={"happening": label, "report": Happening(subject=subject, **fields)}))
        return told

    return edit


def rows(marked, *happenings, title=None, schema=CASIE):
    found = reports_of(marked, schema, title=title, edit=said(*happenings, title=title))
    return [report.summary.incident for report in found]


def cells(incident):
    return {role: [fact.value or fact.text for fact in facts] for role, facts in incident.facts.items()}


def test_background_keeps_its_own_figures_and_is_not_news():
    news, background = rows(
        "Thieves [Ransom hit] {victim Eastmoor}. |{victim Westmoor} [Ransom was asked for] {price $51,000} in 2019.",
        ("0:a", "Eastmoor"),
        ("0:b", "Westmoor", {"main": False}),
    )
    assert (news.title, news.is_news, cells(news)) == ("Ransom: Eastmoor", True, {"victim": ["Eastmoor"]})
    assert (background.is_news, cells(background)["price"]) == (False, [51_000])


def test_windows_pool_by_subject_and_one_window_may_tell_two_breaches_apart():
    marked = "{victim Norvane Inc.} was [Databreach breached]. |{victim Norvane} was [Databreach robbed]."
    assert len(rows(marked, ("0:a", "Norvane Inc"), ("9000:a", "Norvane"))) == 1
    assert len(rows(marked, ("0:a", "Norvane"), ("0:b", "Norvane"))) == 2


def test_the_company_stands_for_a_subject_that_only_the_headline_names_and_no_other_role_is_guessed():
    [row] = rows(
        "The Daily Example wrote that {attacker it} [Databreach robbed] {victim the company}.",
        ("0:a", "Norvane"),
        title="Norvane robbed",
    )
    assert [(entity.role, entity.name) for entity in row.entities] == [("victim", "Norvane")]
    assert list(row.facts) == ["victim"] and row.facts["victim"][0].entity.evidence.field == "title"


@pytest.mark.parametrize(
    "empty", ["it", "them", "the flaw", "These vulnerabilities", "a new bug", "the security issue"]
)
def test_empty_words_fill_no_cell(empty):
    marked = (
        f"{{discoverer Experts}} [DiscoverVulnerability saw] {{vulnerability {empty}}} in {{vulnerable_system Kelder}}."
    )
    assert cells(*rows(marked, ("0:a", "Kelder"))) == {"vulnerable_system": ["Kelder"]}


def test_a_telling_description_is_a_value():
    marked = "{attacker A former cashier} [Databreach stole] {compromised_data customer records} from {victim Kelder}."
    assert cells(*rows(marked, ("0:a", "Kelder"))) == {
        "attacker": ["A former cashier"],
        "victim": ["Kelder"],
        "compromised_data": ["customer records"],
    }


def test_a_denial_is_a_remark_that_gives_no_value_and_stands_alone_only_with_a_subject():
    denial = "No {compromised_data card numbers} were [Databreach taken] from Norvane."
    [row] = rows("{victim Norvane} was [Databreach breached]. |" + denial, ("0:a", "Norvane"), ("0:b", "Norvane"))
    assert (row.modality, row.mentions, cells(row)) == ("actual", 2, {"victim": ["Norvane"]})
    assert [row.modality for row in rows(denial, ("0:a", "Norvane"))] == ["negated"]
    assert rows(denial, ("0:a", None)) == []


def test_a_general_remark_belongs_to_no_incident():
    assert reports_of("{attacker Phishers} often [Databreach steal] passwords.") == []


@pytest.mark.parametrize(
    ("marked", "subject", "more", "role"),
    [
        ("Scammers [Phishing pose as] {trusted_entity Norvane} to {victim users}.", "Norvane", {}, "trusted_entity"),
        ("Scammers [Phishing target] {victim Norvane users}.", "Norvane", {"leads": False, "confidence": 0.9}, None),
        ("The Vexlock ransomware [Ransom hit] {victim users}.", "Vexlock", {}, None),
    ],
)
def test_a_brand_or_a_campaign_heads_a_row_without_being_its_victim(marked, subject, more, role):
    [row] = rows(marked, ("0:a", subject, more))
    assert (row.subject, [entity.role for entity in row.entities]) == (subject, [role])


def test_a_value_that_a_student_doubts_is_left_out():
    def doubting(text, events):
        [event] = said(("0:a", "Kelder"))(text, events)
        attackers = [
            a.model_copy(update={"confidence": c}) for a, c in zip(event.arguments["attacker"], (0.3, 0.9), strict=True)
        ]
        return [event.model_copy(update={"arguments": event.arguments | {"attacker": attackers}})]

    [report] = reports_of("{attacker Umbra} says {attacker APT97} [Databreach robbed] Kelder.", edit=doubting)
    assert cells(report.summary.incident)["attacker"] == ["APT97"]


def test_a_role_with_a_pattern_gets_every_match_in_its_happenings_sentences():
    flaw, other = rows(
        "They [DiscoverVulnerability found] two flaws in {vulnerable_system Kelder}. They are CVE-2026-1111 and "
        "cve-2026-2222. CVE-2019-4444 was found in 2019. |"
        "Last year they [DiscoverVulnerability found] CVE-2025-3333 in {vulnerable_system Umbra}.",
        ("0:a", "Kelder"),
        ("0:b", "Umbra", {"main": False}),
    )
    assert [fact.entity.name for fact in flaw.facts["cve"]] == ["CVE-2026-1111", "CVE-2026-2222"]
    assert cells(other)["cve"] == ["CVE-2025-3333"]
    roles = (Role(name="maker", kind="party"), Role(name="lot", pattern=r"^L\d{4}$"), Role(name="why", pattern=r"\w+"))
    recalls = Schema(name="own", types=(EventType(name="Recall", roles=roles),))
    [recall] = rows("{maker Kelder} [Recall recalled] L1234 and L5678, not XL9999.", ("0:a", "Kelder"), schema=recalls)
    assert cells(recall) == {"maker": ["Kelder"], "lot": ["L1234", "L5678"]}


def test_the_date_is_the_readers_leads_to_its_words_and_is_never_after_the_telling():
    marked = "{victim Kelder} said on {time Monday} it was [Databreach breached]. That was back in 2024."
    [row] = rows(marked, ("0:a", "Kelder", {"occurred": ("2024", "2024")}))
    assert (row.occurred, row.disclosed, row.facts["time"][0].text) == ("2024", "2026-03-16", "2024")
    [row] = rows(marked, ("0:a", "Kelder", {"occurred": ("2024", "2026-04")}))
    assert (row.occurred, row.disclosed) == (None, "2026-03-16")
    [row] = rows(marked.replace("Monday", "Friday"), ("0:a", "Kelder", {"occurred": ("2024", "2026-03-15")}))
    assert (row.occurred, row.disclosed) == ("2026-03-15", None)


def test_a_description_may_be_the_subject_and_is_no_entity():
    [row] = rows("Police [Arrest held] {suspect 23 pirates}.", ("0:a", "23 pirates"), schema=NEWS)
    assert (row.title, row.is_news, row.entities) == ("Arrest: 23 pirates", True, [])


def test_whatever_the_text_each_value_is_a_span_and_each_mention_is_in_one_report_at_most():
    pieces = [
        "Acme",
        "the firm",
        "of",
        "CVE-2026-1234",
        "May 3",
        "2019",
        "not",
        "’s",
        "\n",
        ".",
        "É",
        "星河",
        "İ",
        "it",
    ]
    chance = random.Random(22)
    for _ in range(150):
        title, *parts = (" ".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(7))
        marked = "{} {{victim {}}} [Databreach hit] {{time {}}} |{} [DiscoverVulnerability found] {{cve {}}} {}"
        texts = []
        found = reports_of(
            marked.format(*parts), title=title, edit=lambda text, events, into=texts: into.append(text) or events
        )
        facts = [fact for report in found for facts in report.summary.incident.facts.values() for fact in facts]
        assert all(texts[0][fact.start : fact.end] == fact.text for fact in facts)
        mentions = [event.id for report in found for event in report.events]
        assert len(mentions) == len(set(mentions))
