import random
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest

from eventwire.text.dates import date_order, read_date

READ = {
    "2026-03-16T09:05:00+00:00": [
        "2026-03-16T09:05:00Z", "2026-03-16t09:05:00z", "2026-03-16 09:05", "2026-03-16 09:05:00 UTC",
        "20260316T090500Z", "2026-3-16 9:05", "2026/03/16 09:05", "202603160905", "Mon, 16 Mar 2026 09:05:00 GMT",
        "16 Mar 26 09:05 UT", "Monday, 16-Mar-26 09:05:00 GMT", "Mon Mar 16 09:05:00 2026",
        "Mon Mar 16 09:05:00 +0000 2026", "Tue, 16 Mar 2026 09:05:00 -0000", "March 16th, 2026 at 9:05 a.m.",
        "9:05 AM, 16 March 2026", "16.03.2026 09:05", "3/16/2026 9:05:00 AM", "16/03/2026 - 09:05",
        "Mon, 03/16/2026 - 09:05", "16. März 2026, 09.05 Uhr", "lundi 16 mars 2026 à 09h05",
        "16 de marzo de 2026 a las 09:05", "16 марта 2026 г., 09:05", "2026年3月16日 9時5分",
        "2026年03月16日(月) 09:05", "2026. 3. 16. 오전 9:05", "Published: 16 March 2026 9.05am", 1773651900,
        "1773651900000", 1773651900.0, "Seg, 16 Mar 2026 09:05:00 +0000", "mar, 16 mar 2026 09:05:00 GMT",
        "09:05 Uhr am 16. März 2026", "2026-03-16T09:05:00.000000000Z", datetime(2026, 3, 16, 9, 5),
        "2026-03-16T09:05:00+00:00Z", "/Date(1773651900000)/", "月, 16 Mar 2026 09:05:00 GMT",
    ],
    "2026-03-16T00:00:00+00:00": [
        "2026-03-16", "20260316", "16 March 2026", "Mar. 16, 2026", "16-MAR-2026", "16Mar2026", "2026 Mar 16",
        "16/03/26", "16 marca 2026", "16 maart 2026", "16 Mart 2026", "16 marzo 2026", "١٦ مارس ٢٠٢٦", "16 मार्च 2026",
        "2026년 3월 16일", "16. maaliskuuta 2026", "2026. március 16.", "16 Μαρτίου 2026", "16 березня 2026",
        "16 Maret 2026", "16. března 2026", "16 de março de 2026", "ngày 16 tháng 3 năm 2026", "16 Mar 2026 12:00 AM",
        date(2026, 3, 16), "15 Mar 2026 24:00", "２０２６／０３／１６", "16 Mrz 2026",
    ],
    "2026-03-16T21:05:00-04:00": [
        "Mon, 16 Mar 2026 21:05:00 EDT", "March 16, 2026 9:05 PM ET", "2026-03-16T21:05:00-0400",
        "2026-03-16 21:05 -04", "Mon Mar 16 2026 21:05:00 GMT-0400 (Eastern Daylight Time)", "16 Mar 2026 21:05 UTC-4",
        "2026-03-16 9:05 p. m. -04:00", "2026-03-16 21:05 America/New_York", "Mon Mar 16 21:05:00 EDT 2026",
        "16 Mar 2026 21:05:00 -0400 (EDT)", "2026-03-16T21:05:00-04:00[America/New_York]",
        "2026年3月16日 下午9:05 -0400", "16 Mar 2026 21:05:00 -400",
    ],
    "2026-03-16T09:05:00+05:30": [
        "16 Mar 2026 09:05:00 +0530", "16 Mar 2026 09:05 GMT+5:30", "16 Mar 2026 09:05 +0530 IST",
    ],
    "2026-08-04T12:00:00+02:00": [
        "mar, 04 ago 2026 12:00:00 +0200", "Di, 4 Aug 2026 12:00 MESZ", "4 août 2026 12h00 CEST",
    ],
    "2026-02-01T00:00:00+00:00": ["01.02.2026", "1er février 2026", "1 fevrier 2026", "1º de fevereiro de 2026"],
    "2026-02-02T00:00:00+00:00": ["02/02/2026"],
}  # fmt: skip


@pytest.mark.parametrize(("value", "expected"), [(value, moment) for moment in READ for value in READ[moment]])
def test_common_spellings_are_read_with_their_offset(value, expected):
    found = read_date(value)
    assert found and found.isoformat() == expected


@pytest.mark.parametrize(
    "value",
    [
        "01/02/2024", "1-2-2024", "26-03-16", "March 2026", "2026-03", "2026", "16 March", "Mar 16 09:05", "yesterday",
        "3 days ago", "31/02/2026", "2026-02-30", "16 Mar 2026 25:00", "16 Mar 2026 09:05 IST", "16 listopad 2026",
        "16 มีนาคม 2569", "1404/12/25", "0001-01-01T00:00:00Z", "Thu, 01 Jan 1970 00:00:00 GMT", "16-17 March 2026",
        "16 March to 2 April 2026", "2026-W12", "1.2.3", "10.0.1", "2026031609", "16 Mar 2026 09:05 +2500", "Q1 2026",
        "", "soon", 0, -1, 12345, True, None, float("nan"), float("inf"), [2026], "9" * 5000,
        "2026-03-16 09:05 Mars/Base", "before 16 March 2026", "2026年3月",
        "16 March 2026 9:05 eastern time", "16 March 2026 9:05 in the evening", "16. März 2026, 9:05 Ortszeit",
    ],
)  # fmt: skip
def test_what_needs_a_guess_is_unknown(value):
    assert read_date(value) is None


def test_the_order_settles_only_what_is_ambiguous():
    assert read_date("01/02/2024", day_first=True) == datetime(2024, 2, 1, tzinfo=UTC)
    assert read_date("01/02/2024", day_first=False) == datetime(2024, 1, 2, tzinfo=UTC)
    assert read_date("2024/01/02", day_first=True) == datetime(2024, 1, 2, tzinfo=UTC)
    assert read_date("13/02/2024", day_first=False) == datetime(2024, 2, 13, tzinfo=UTC)
    values = ["13/02/2024", "2/13/24 9:00", "01/02/2024", "2024-02-13", "13-02-24", "45/02/2024"]
    assert [date_order(value) for value in values] == [True, False, None, None, None, None]


def test_any_moment_is_read_rightly_or_not_at_all():
    chance = random.Random(4)
    forms = ["%d/%m/%Y %H:%M:%S %z", "%m/%d/%Y %I:%M:%S %p %z", "%d.%m.%y %H:%M:%S%z", "%B %d, %Y %I:%M:%S%p %z"]
    for _ in range(1000):
        zone = timezone(timedelta(minutes=15 * chance.randint(-48, 56)))
        moment = datetime.fromtimestamp(chance.randint(10**9, 2 * 10**9), zone)
        assert read_date(format_datetime(moment)).isoformat() == moment.isoformat()
        for form in forms:
            found = read_date(moment.strftime(form))
            assert found == moment or (found is None and "/" in form and moment.day <= 12)


def test_iso_and_rfc_822_do_not_load_other_languages():
    code = (
        "import sys; from eventwire.text.dates import read_date as r;"
        "assert r('2026-03-16T09:00:00Z') and r('Mon, 16 Mar 2026 09:00:00 EST') and 'dateparser' not in sys.modules"
    )
    subprocess.run([sys.executable, "-P", "-c", code], check=True)
