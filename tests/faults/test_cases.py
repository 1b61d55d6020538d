"""Inputs that are easy to misread silently. Each test is named after its folder in `cases/`."""

import json
from pathlib import Path

from typer.testing import CliRunner

from eventwire.cli.main import app
from eventwire.schemas.queries import RecordFilter
from eventwire.store.documents.records import all_records
from support.site import Site


def test_no_case_lacks_a_test():
    cases = {folder.name for folder in (Path(__file__).parent / "cases").iterdir()}
    tested = {name.removeprefix("test_").replace("_", "-") for name in globals()}
    assert cases and cases - tested == set()


# Pages

LEAD = "Hackers stole 48,000 customer records from Harbrook Freight on Friday, the shipping company said in a notice."


def paragraphs(case):
    return case.document().text.split("\n\n")


def test_html_bare_list(case):
    items = ["Hackers stole records from Harbrook Freight on Friday.", "Norvane Energy paid a ransom on Monday."]
    assert paragraphs(case)[-2:] == items


def test_html_blogger_date(case):
    assert case.document().published.isoformat() == "2026-03-16T09:00:00-07:00"


def test_html_body_in_recent_wrapper(case):
    assert "48,000 customers" in paragraphs(case)[-4] and paragraphs(case)[-1].endswith("what to watch for.")
    assert "Ferry" not in case.document().text and "Mayor" not in case.document().text


def test_html_hidden_body_copy(case):
    assert case.document().text.count("48,000 customers") == 1


def test_html_table_row_class(case):
    assert paragraphs(case)[-5:-2] == ["Eastmoor Rovers | 1,204", "Orrin Athletic | 877", "Quenby Town | 412"]


def test_html_body_in_sections(case):
    *_, end_of_first, lead, last = paragraphs(case)
    assert end_of_first.startswith("Analysts") and lead == LEAD and last.startswith("A second firm")


def test_html_footnote_joins_number(case):
    assert paragraphs(case)[-1] == "The gang demanded $750 for each laptop, and stole 800 records from Harbrook."


def test_html_lead_in_header(case):
    assert LEAD in paragraphs(case)[:2]


def test_html_lead_in_own_div(case):
    assert LEAD in paragraphs(case)[:2]


def test_html_linked_cve_list(case):
    assert paragraphs(case)[-3:] == ["The update mends these flaws:", "CVE-2026-41234", "CVE-2026-41235"]


def test_html_other_stories(case):
    assert LEAD in paragraphs(case) and paragraphs(case)[-1].startswith("Analysts")


def test_html_struck_text(case):
    assert (
        "Hackers stole 48,000 customer records from Harbrook Freight on Friday. The gang demanded $2 million from "
        "Norvane Energy, its owner. The leak affects 300 drivers."
    ) in paragraphs(case)


# Feeds


def test_feed_atom03_base64(case):
    assert paragraphs(case) == ["Theft", "Hackers breached Harbrook."]


def test_feed_double_encoded(case):
    assert [document.text for document in case.documents()] == [
        "Société Norvane breached\n\nHackers stole the firm’s files.",
        "Harbrook’s files stolen\n\nHackers took “everything” and asked for €500.",
    ]


def test_feed_foreign_weekday_date(case):
    assert case.document().published.isoformat() == "2026-03-16T19:32:00+00:00"


def test_feed_plain_text_with_tags(case):
    first, second = case.documents()
    assert first.text.endswith(
        'a <script> tag, or an <a href="x"> link, lets attackers steal sessions. '
        "Norvane patched CVE-2026-41234 on Friday."
    )
    assert second.title == "Tidewell fixes <iframe src=x> flaw that exposed 48,000 accounts"


def test_feed_prefixed_rss(case):
    assert paragraphs(case) == ["Harbrook breached", "Hackers stole records."]


def test_feed_redirect_wrapper(case, store, db_url):
    story = "The shipping company Harbrook Freight said on Monday that intruders had entered its depots and its files."
    with Site() as site:
        site.pages["/feed.xml"] = (case.folder / "input.xml").read_text(encoding="utf-8").replace("BASE", site.url)
        site.pages["/story"] = f"<html><body><article><p>{story}</p></article></body></html>"
        for command in (["add", f"{site.url}/feed.xml"], ["poll"]):
            assert (
                CliRunner().invoke(app, ["feeds", *command, "--db", db_url, "--allow-host", site.host]).exit_code == 0
            )
    (record,) = all_records(store.reading, RecordFilter())
    assert (record.url, record.note) == (f"{site.url}/story", None) and record.text.endswith(story)


# Values


def values(case, *roles, field="value"):
    arguments = (event["arguments"] for event in case.events())
    return [argument.get(field) for named in arguments for role in roles for argument in named.get(role, [])]


def test_clock_time_read_as_year(case):
    first, _, third = events = case.events()
    assert [event["arguments"]["time"][0]["value"] for event in events] == ["2026-03-13"] * 3
    assert first["incident_id"] == third["incident_id"]


def test_cve_dash_fails_pattern(case):
    assert values(case, "cve", field="text") == ["CVE-2026–41234", "CVE‑2026‑41235"]


def test_defanged_domain(case):
    plain, defanged, *lures = case.events()
    assert plain["incident_id"] == defanged["incident_id"]
    addresses = [event["arguments"]["tool"][0]["text"] for event in lures]
    assert addresses == ["hxxps[:]//login-tidewell[.]example/sso", "hxxp://pay-orrin[.]example/a"]


def test_dollar_sign_after_code(case):
    assert values(case, "price", field="currency") == ["AUD", "CAD", "MXN", "NZD", "CAD", "USD", "AUD"]


def test_leftover_date_words_ignored(case):
    assert values(case, "time") == ["2024-12-05", None, None, None, "2025-03-13"]


def test_short_month_names(case):
    assert values(case, "time") == ["2025-03-03", "2025-12-13", "2025-09-01"]


def test_typed_int_right_value_refused(case):
    assert values(case, "units") == [200_000]


def test_unknown_scale_word(case):
    assert values(case, "number_of_victim", "price") == [200_000, 500_000, 2_000_000_000, 200_000, 3_000_000]


def test_stix_actor_twins(case):
    objects = json.loads(case.output())["objects"]
    assert len([stix for stix in objects if stix["type"] == "threat-actor"]) == 2


def test_actor_bracket_in_name(case):
    objects = json.loads(case.output())["objects"]
    assert [stix["name"] for stix in objects if stix["type"] == "threat-actor"] == ["Ashmantle", "Gloamreach"]


# PDF


def test_pdf_columns_by_row(case):
    assert case.document().text == (
        "Hackers stole payroll files from Harbrook Freight on Friday and offered them on a forum.\n"
        "Norvane Energy acquired the solar firm Tidewell for a sum of $310 million on Monday."
    )


def test_pdf_footnote_joins_number(case):
    assert case.document().text == (
        "The gang demanded $750 for each laptop, and the number of stolen records was 4,800 "
        "according to Norvane in its notice."
    )


def test_pdf_hyphenation(case):
    assert case.document().text == (
        "On Friday a gang of criminals deployed a new kind of ransomware against the shipping firm, whose systems "
        "were compromised for a week. The gang also stole files from Harbrook Technologies, and used a flaw that the "
        "vendor calls a zero-day in the gateway, which is now tracked under CVE-2026-41234 by the vendor and which "
        "has not yet been mended."
    )


def test_pdf_ligature_unmapped(case):
    assert case.document().text == "A flaw let hackers steal files from Pacific Freight."


def test_pdf_page_furniture(case):
    text = case.document().text
    assert "belonged to Harbrook Freight and offered" in text and "records at about 48,000 and opened" in text
    assert text.count("Orrin CERT quarterly threat report") == 1 and text.endswith("they had been kept.")


# Saved files


def test_eml_read_raw(case):
    document = case.document()
    assert document.text == (
        "Good morning. The week opens badly for shippers, because hackers stole 48,000 customer records from "
        "Harbrook Freight on Friday. The gang then demanded €750,000 from Société Norvane, the firm’s owner."
    )
    assert (document.title, document.published.isoformat()) == ("Monday’s security brief", "2026-03-16T07:00:00+00:00")


def test_json_api_cut_content(case):
    document = case.document()
    assert "cut off" in document.note and document.text.startswith("For most of last week")
    assert "Hackers steal 48,000 records" in document.text and document.text.endswith("the shipping company said.")


def test_json_telegram_export(case):
    assert [(document.source_id, document.published.day, document.text) for document in case.documents()] == [
        ("1", 16, "Hackers stole 48,000 customer records from Harbrook Freight on Friday."),
        ("2", 17, "A gang demanded $2 million from Norvane Energy yesterday."),
    ]


def test_txt_archive_export(case):
    assert "several articles (3)" in case.document().note


def test_xlsx_hyperlink_label(case):
    addresses = [document.url for document in case.documents()]
    assert addresses == ["https://news.example/harbrook", "https://news.example/norvane"]


# Watchlists


def test_legal_form_first(case):
    names = case.folder / "names.txt"
    assert CliRunner().invoke(app, ["watchlists", "add", "w", "--names", str(names)]).exit_code == 0
    case.output()
    listed = CliRunner().invoke(app, ["incidents", "--watchlist", "w", "--format", "markdown"]).stdout
    assert [name for name in names.read_text().splitlines() if f"On the watchlist as **{name}**" not in listed] == []


# Schemas


def test_schema_enum_mixin_union(case):
    (recall,) = case.schema().types
    assert (recall.role("kinds").choices, recall.role("kinds").many) == (("meat", "toy"), True)


def test_schema_functional_enum(case):
    assert [role.choices for role in case.schema().types[0].roles] == [
        ("one", "two"), ("voluntary", "forced"), ("1", "2", "3"), ("low", "high"),
    ]  # fmt: skip


def test_schema_imported_base(case):
    (recall,) = case.schema().types
    assert [(role.name, role.description) for role in recall.roles] == [
        ("time", "when it happened"),
        ("company", "who recalls it"),
    ]


def test_schema_wrapper_list(case):
    assert [event_type.name for event_type in case.schema().types] == ["Recall"]
