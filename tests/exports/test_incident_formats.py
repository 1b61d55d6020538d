import csv
import io
import json
from dataclasses import replace
from datetime import datetime, timedelta

import openpyxl
import pytest
from lxml import html
from markdown_it import MarkdownIt
from pymisp import MISPEvent, MISPObject
from pymisp.tools import validate_event
from stix2validator import ValidationOptions, validate_string

from eventwire.exports.brief.outline import Hits, Overview, outline_of
from eventwire.exports.brief.writing import write_brief
from eventwire.exports.records import write_records
from eventwire.exports.wording import fact_text, one_line
from eventwire.schemas.incident import Fact
from eventwire.schemas.queries import IncidentFilter
from eventwire.schemas.record import Record
from eventwire.service import exports
from eventwire.store.database import Store
from support.stories import CASIE, MONDAY, story, tell

PAGE = "https://desk.example"
LINK = "https://nachrichten.bücher.example/für (alle)?q=ä|100%"
HOSTILE = "=HYPERLINK(1) <img src=x> ![a](http://evil.example) *b* \x1b\n# c"
RANSOM = (
    "{attacker Grey Heron} [Ransom demanded] {price PRICE} from {victim Harbrook Freight} {time on Friday}, "
    "with {tool LockFrost ransomware}."
)
OTHERS = (
    "{attacker Somebody} [Databreach stole] {number_of_data thousands of} files from {victim Orrin Bank} "
    "{time in January}.",
    "The {attacker CEO} [Phishing posed as] {trusted_entity Globex} to fool {victim the staff}.",
    "{discoverer Initech} [DiscoverVulnerability found] {cve CVE-2026-1111} in {vulnerable_system Hüb}.",
    "{releaser Umbra} [PatchVulnerability fixed] {cve CVE-2026-1111} with {patch =1+1}.",
    "{victim Hooli} was not [Databreach breached].",
)


def details_of(store):
    """As if their documents and their schema were stored too."""
    found = exports.details(store, IncidentFilter(all=True), 10)
    return [
        replace(
            detail,
            event_type=CASIE.event_type(detail.incident.event_type),
            quotes=[replace(quote, title=HOSTILE, url=LINK) for quote in detail.quotes],
        )
        for detail in found
    ]


@pytest.fixture(scope="module")
def details():
    with Store(":memory:") as store:
        for number, price in enumerate(("$2 million", "$3 million", "$3 million")):
            tell(store, f"ransom {number}", RANSOM.replace("PRICE", price))
        for number, marked in enumerate(OTHERS):
            tell(store, f"other {number}", marked)
        return details_of(store)


def written(details, format):
    exports.write_incidents(iter(details), format, out := io.BytesIO(), PAGE)
    return out.getvalue()


def test_a_workbook_has_typed_cells_marks_a_dispute_and_holds_no_formula(details):
    header, *cells = openpyxl.load_workbook(io.BytesIO(written(details, "xlsx"))).active.rows
    rows = {row[1].value: {name.value: cell for name, cell in zip(header, row, strict=True)} for row in cells}
    ransom, theft = rows["Ransom: Harbrook Freight"], rows["Databreach: Orrin Bank"]
    assert [
        ransom[column].value for column in ("victim", "price", "price_currency", "time", "sources", "disputed")
    ] == [*("Harbrook Freight", 3_000_000, "USD", datetime(2026, 3, 13), 3, "price")]
    assert "$2 million (1 source)" in ransom["price"].comment.text and ransom["victim"].comment is None
    assert [theft[column].value for column in ("number_of_data_text", "time_precision")] == [
        "thousands of",
        "month",
    ]
    assert ransom["source_title"].value.startswith("=HYPERLINK")
    assert len(cells) == 6 and not [cell for row in cells for cell in row if cell.data_type == "f"]


def test_csv_has_the_same_rows_and_no_formula(details):
    rows = list(csv.DictReader(io.StringIO(written(details, "csv").decode())))
    [ransom] = [row for row in rows if row["event_type"] == "Ransom"]
    assert (ransom["price"], ransom["time"], ransom["other_values"]) == (
        "3000000",
        "2026-03-13",
        "price: $2 million (1 source)",
    )
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
    assert written([], "csv").startswith(b"id,title,")


def brief(details, format):
    overview = Overview("All incidents.", "reported", None, None, None, 0, Hits({details[0].incident.id: [HOSTILE]}))
    write_brief(outline_of(overview, details, list, PAGE), format, out := io.BytesIO())
    return out.getvalue().decode()


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_a_brief_quotes_and_links_and_an_articles_words_stay_words(details, format):
    unlinked = [each.incident.model_copy(update={"story_id": each.incident.id[1:]}) for each in details]
    written = brief(
        [*(replace(each, incident=other) for each, other in zip(details, unlinked, strict=True)), *details], format
    )
    page = html.fromstring(MarkdownIt().enable("table").render(written) if format == "markdown" else written)
    assert {link for *_, link, _ in page.iterlinks() if not link.startswith(PAGE)} == {
        "https://nachrichten.xn--bcher-kva.example/f%C3%BCr%20%28alle%29?q=%C3%A4%7C100%25"
    }
    assert not page.xpath("//img | //script | //em") and len(page.xpath("//h1")) == 1
    text = page.text_content()
    assert "“Grey Heron demanded $3 million from Harbrook Freight on Friday, with LockFrost ransomware.”" in text
    assert "sources disagree: $3 million (2 sources); $2 million (1 source)" in text
    assert "Databreach (negated)" in text and "\x1b" not in text
    assert len(page.xpath("//blockquote")) == len(page.xpath(f"//td[contains(., '{one_line(HOSTILE)}')]")) == 6


@pytest.mark.parametrize(
    ("words", "value", "shown"),
    [
        ("$2 million", 2e6, "$2 million"),
        ("a handful", 5, "a handful (5)"),
        ("12,000", 1200, "12,000 (1,200)"),
        ("Friday", "2026-03-13", "Friday (2026-03-13)"),
        ("The maker chose to act " * 4, False, "no"),
        ("The fault is not a high risk " * 4, "high", "high"),
    ],
)
def test_a_value_is_shown_where_its_words_do_not_say_it(words, value, shown):
    assert fact_text(Fact(text=words, start=0, end=len(words), value=value, document_id="a")) == shown


def records_bundle():
    stories = (story(marked) for marked in (RANSOM, *OTHERS))
    records = [
        Record(id=str(number), source="wire", status="done", url=LINK, published=MONDAY, text=text, events=events)
        for number, (text, events) in enumerate(stories)
    ]
    write_records(records, "stix", out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("of", ["incidents", "records"])
def test_stix_is_valid_and_has_only_what_is_named(details, of):
    bundle = written(details, "stix").decode() if of == "incidents" else records_bundle()
    result = validate_string(bundle, ValidationOptions(version="2.1", enforce_refs=True))
    assert result.is_valid, [str(error) for error in result.errors]
    objects = json.loads(bundle)["objects"]
    names = {
        kind: {item["name"] for item in objects if item["type"] == kind} for kind in ("threat-actor", "malware", "tool")
    }
    assert names == {"threat-actor": {"Grey Heron"}, "malware": {"LockFrost"}, "tool": set()}
    relations = {item["description"]: item["relationship_type"] for item in objects if item["type"] == "relationship"}
    assert (relations["victim"], relations["trusted_entity"], relations["cve"]) == (
        "targets",
        "related-to",
        "remediates",
    )
    assert any("Umbra fixed CVE-2026-1111" in item["description"] for item in objects if item["type"] == "report")
    assert "Hooli" not in bundle


def test_an_earlier_report_changes_no_id_and_no_creation_time(store):
    def exported():
        found = details_of(store)
        objects = {item["id"]: item["created"] for item in json.loads(written(found, "stix"))["objects"]}
        return objects, json.loads(written(found, "misp"))["response"][0]["Event"]["uuid"], found[0].changed

    tell(store, "a", RANSOM)
    objects, event_id, changed = exported()
    tell(store, "b", RANSOM, published=MONDAY - timedelta(days=1))
    later = exported()
    assert objects.items() < later[0].items() and event_id == later[1] and changed < later[2]


def test_two_incidents_of_one_name_differ_in_created_whatever_their_dates(details):
    """OpenCTI identifies an incident by these two."""
    ransom = next(detail for detail in details if detail.incident.event_type == "Ransom")
    another = replace(ransom, incident=ransom.incident.model_copy(update={"id": "0" * 24}))
    earlier = replace(ransom, incident=ransom.incident.model_copy(update={"first_reported": MONDAY - timedelta(9)}))

    def identities(*chosen):
        objects = json.loads(written(chosen, "stix"))["objects"]
        return {(item["name"], item["created"]) for item in objects if item["type"] == "incident"}

    assert len(identities(ransom, another)) == 2
    assert identities(earlier) == identities(ransom)


def test_in_a_misp_feed_a_correction_replaces_the_wrong_value(details):
    """MISP updates what has a known UUID, and removes nothing."""
    ransom = next(detail for detail in details if detail.incident.event_type == "Ransom")
    entities = [
        entity.model_copy(update={"id": "right", "name": "Portline"}) if entity.role == "victim" else entity
        for entity in ransom.incident.entities
    ]
    facts = ransom.incident.facts | {"price": ransom.incident.facts["price"][:1]}
    corrected = replace(ransom, incident=ransom.incident.model_copy(update={"entities": entities, "facts": facts}))
    held = {}
    for version in (ransom, corrected):
        (entry,) = json.loads(written([version], "misp"))["response"]
        parts = [entry["Event"], *(item for item in entry["Event"]["Object"] if item["name"] != "report")]
        held |= {attribute["uuid"]: attribute["value"] for part in parts for attribute in part["Attribute"]}
    values = " ".join(held.values())
    assert values.count("Portline") == 2 and "$3 million" in values
    assert "Harbrook" not in values and "$2 million" not in values


def test_misp_events_pass_pymisp(details):
    entries = json.loads(written(details, "misp"))["response"]
    events = {}
    for entry in entries:
        event, errors = MISPEvent(), {}
        event.load(json.dumps(entry))
        validate_event(event, errors)
        assert not errors and len(event.attributes) == len(entry["Event"]["Attribute"])
        for item in event.objects:
            template = MISPObject(item.name, strict=True)
            kinds = [template.add_attribute(part.object_relation, part.value).type for part in item.attributes]
            assert (template.template_uuid, kinds) == (item.template_uuid, [part.type for part in item.attributes])
            assert not any(part.to_ids for part in item.attributes)
        events[event.info] = [item.name for item in event.objects]
    assert len(events) == 5
    assert sorted(events["Ransom: Harbrook Freight"]) == ["intrusion-set", "report", "report", "report", "victim"]
