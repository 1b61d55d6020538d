"""A supplier list has a register's names, and an article the names that people use."""

import pytest

from eventwire.alerts.watched_names import keys_of
from eventwire.schemas.watchlist import SURE, WatchedName
from support.stories import reports_of

GERMAN = " Das teilte die Polizei am Montag mit, und es ist noch nicht klar, wie viele von den Kunden betroffen sind."
REMARKS = ("UK", "London", "Leeds", "Barcelona", "Leamington Spa", "McAllen", "EMEA", "Head Office", "Online", "David")
TURKISH = " Bu konuda bir açıklama daha yok ve şirket bu hafta için çok daha fazla bilgi ile bir rapor verecek."


def matches(listed, marked):
    named = {entity.id for entity in reports_of(marked)[0].summary.incident.entities}
    return not named.isdisjoint(key.entity for key in keys_of(WatchedName(name=listed)) if key.form in SURE)


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("Nørvane A/S", "Norvane"),
        ("Norvane", "Nørvane A/S"),
        ("Mærvik AS", "Maervik"),
        ("Łodvane Sp. z o.o.", "Lodvane"),
        ("Norvane a.s.", "Norvane"),
        ("Norvane A.Ş.", "Norvane"),
        ("Norvane S.A.B. de C.V.", "Norvane"),
        ("Norvane S.à r.l.", "Norvane"),
        ("Norvane Aktiengesellschaft", "Norvane AG"),
        ("PT Norvane Tbk", "Norvane"),
        ("AB Norvane", "Norvane"),
        ("Kühlwerk GmbH", "Kuehlwerk"),
        ("Cisco Systems, Inc.", "Cisco"),
        ("Adobe Systems Incorporated", "Adobe"),
        ("Alphabet Inc. (Google)", "Google"),
        ("Orrin Holdings (Tidewell Ltd)", "Tidewell"),
        ("Norvane Laboratory Corporation (NorLab)", "NorLab"),
        ("United States Norvane Corporation", "U.S. Norvane"),
        ("County of Orrin, Ohio", "Orrin County"),
        ("The Trustees of Orrin College", "Orrin College"),
        ("Orrin Holdings LLC d/b/a Tidewell", "Tidewell"),
        ("Norvane County, Oregon", "Norvane County"),
        ("Norvane Bank S.A.O.G.", "Norvane Bank"),
        ("42andUp", "42andUp"),
        ("Dorn & Bexley plc", "Dorn and Bexley"),
    ],
)
def test_a_registers_name_matches_an_articles(listed, written):
    assert matches(listed, f"{{victim {written}}} was [Databreach breached] on Friday.")


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("Apple", "Applebee's"),
        ("Delta Dental", "Delta Air Lines"),
        ("Delta Dental", "Delta"),
        *((f"Orrin Bank ({remark})", remark) for remark in REMARKS),
        ("Orrin Bank plc (Leeds)", "Leeds"),
    ],
)
def test_a_like_name_is_another(listed, written):
    assert not matches(listed, f"{{victim {written}}} was [Databreach breached] on Friday.")


def test_declining_beats_every_form_but_the_lists_own_spellings():
    answers = dict.fromkeys(["Google", "Waymo"], False)
    keys = keys_of(WatchedName(name="Alphabet Holdings (Google)", aliases=["Waymo"], answers=answers))
    forms = {key.words: key.form for key in keys}
    assert (forms["google"], forms["waymo"]) == ("declined", "given")


def test_two_firms_stay_two():
    both = "{victim Dorn and Bexley} were [Databreach breached] on Friday."
    assert matches("Bexley", both) and not matches("Dorn & Bexley", both)


@pytest.mark.parametrize(
    ("listed", "marked"),
    [
        ("Norvane AG", "Hacker haben am Freitag Daten der {victim Norvane AG} [Databreach gestohlen]." + GERMAN),
        ("Norvane", "Hacker haben bei der Firma {victim Norvane} Kundendaten [Databreach gestohlen]." + GERMAN),
        ("Norvane", "Der Autozulieferer Norvane steht still. Hacker [Databreach bestahlen] {victim Norvane}." + GERMAN),
        ("Maria Varga", "Am Freitag sprach Maria Varga. Hacker [Databreach bestahlen] {victim Varga}." + GERMAN),
        ("Orvane", "Des pirates ont [Databreach volé] les données {victim d'Orvane} vendredi."),
        ("Norvane A.Ş.", "Korsanlar {victim Norvane'nin} verilerini [Databreach çaldı]." + TURKISH),
        ("주식회사 노르반", "해커가 {victim 노르반}을 [Databreach 해킹]했다."),
        ("نورفان", "[Databreach اخترق] قراصنة {victim شركة نورفان} يوم الجمعة."),
    ],
)
def test_in_another_language_the_argument_gives_the_name(listed, marked):
    assert matches(listed, marked)
