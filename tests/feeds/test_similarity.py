"""Copies, corrections and templates."""

import pytest

from eventwire.text.similarity import ComparableText, Relation, compare

STORY = (
    "Norvane Ltd said on Tuesday that hackers stole 500 customer records from a server in Velmouth. The company found "
    "the breach during a routine audit and has told the regulator. Names and postal addresses were taken, but payment "
    "details were held on another system.\n\nA spokesperson said that everyone affected would get a letter this week. "
    "The firm has hired outside experts to review its defences and expects their report before the summer. Shares in "
    "the company were little changed in afternoon trading."
)
SHORT = STORY[: STORY.index(" The company")]
CHINESE = "诺凡公司周二表示，黑客从其位于维尔茅斯的服务器窃取了500条客户记录。该公司已通知监管机构。"
ARABIC = "قالت شركة نورفان يوم الثلاثاء إن قراصنة سرقوا 500 سجل من سجلات العملاء من خادم في المدينة"
RUSSIAN = (
    "Компания Норван сообщила, что хакеры похитили 500 записей о клиентах с сервера и что регулятор уже уведомлён."
)


def relation(old, new):
    old, new = (ComparableText(*text) if isinstance(text, tuple) else ComparableText(text) for text in (old, new))
    found = compare(old, new)
    assert found is Relation.OTHER or set(old.index_keys()) & set(new.index_keys())
    return found


@pytest.mark.parametrize(
    "copy",
    [
        STORY,
        STORY.replace("\n\n", " ").replace(",", " ,").upper(),
        f"VELMOUTH, March 3 (Harbour Wire) - {STORY}",
        f"VELMOUTH — {STORY}",
        f"{STORY} (Reporting by the Velmouth desk; editing by the night desk)",
        f"{STORY}\n\n© 2026 Harbour Wire. All rights reserved.",
        f"{STORY}\n\nThe post Hackers hit Norvane appeared first on Tarnby Times.",
        STORY.replace("said that everyone", "stated that everybody").replace("defences", "defenses"),
        STORY[: STORY.index(" Shares")],
        STORY[: STORY.index("The company")] + STORY[STORY.index("The firm") :],
        (STORY, "Customer data taken in attack"),
    ],
)
def test_copies(copy):
    assert relation((STORY, "Hackers hit Norvane"), copy) is Relation.COPY


CREDITS = [
    " (Reporting by the Velmouth desk)",
    "\n\n© 2026 Harbour Wire. All rights reserved.",
    "\n\nThe post Hackers hit Norvane appeared first on Tarnby Times.",
    " Source: Harbour Wire",
    "\nSubscribe to the newsletter. It is free.",
]


@pytest.mark.parametrize("credit", CREDITS)
def test_a_credit_hides_neither_a_cut_nor_an_addition(credit):
    cut = STORY[: STORY.index(" The firm")]
    more = f"{STORY} Police later arrested two men in the town."
    for other in ("", *CREDITS):
        assert relation(STORY + other, cut + credit) is Relation.COPY
        assert relation(STORY + credit, more + other) is Relation.UPDATE
        assert relation(STORY + other, STORY.replace("500", "700") + credit) is Relation.CORRECTION


@pytest.mark.parametrize("opening", ["VELMOUTH (Harbour Wire) - ", "By Harbour Wire\n"])
def test_a_dateline_or_byline_in_the_place_of_the_first_sentence(opening):
    assert relation(STORY, opening + STORY[STORY.index("The company") :]) is Relation.COPY


@pytest.mark.parametrize(
    "ending",
    [
        "The malware was distributed by Kelder.",
        "By Friday, Kelder had paid the gang.",
        "Copyright holders have sued Kelder.",
        "Kelder paid the gang. (Reporting by Harbour Wire)",
    ],
)
def test_another_last_sentence_is_no_credit(ending):
    assert relation(STORY, STORY[: STORY.index("Shares")] + ending) is Relation.OTHER


def test_two_credit_lines_and_two_spellings_of_a_number():
    assert relation(f"{STORY} Source: Harbour Wire", f"{STORY} Source: Tarnby Times") is Relation.COPY
    assert relation(STORY.replace("500", "5,000"), STORY.replace("500", "5 000")) is Relation.COPY


@pytest.mark.parametrize("text", [STORY, SHORT, CHINESE, ARABIC, RUSSIAN])
@pytest.mark.parametrize("number", ["5,000", "5.00", "500 million", "-500", "eleven"])
def test_a_changed_number_is_a_correction(text, number):
    assert relation(text, text.replace("500", number)) is Relation.CORRECTION


@pytest.mark.parametrize("number", ["more than 5,000", "at least 500", "$500"])
def test_a_qualified_number_is_no_copy(number):
    assert relation(STORY, STORY.replace("500", number)) is not Relation.COPY


def test_a_correction_with_its_headline_and_a_notice():
    new = STORY.replace("500", "5,000") + " An earlier version of this article gave the wrong number."
    assert relation((STORY, "Hackers Steal 500 Records"), (new, "Hackers Steal 5,000 Records")) is Relation.CORRECTION


def test_new_facts_are_an_update():
    assert relation(STORY, f"{STORY} Police later arrested two men in Tarnby.") is Relation.UPDATE


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (STORY, "Norvane", "Kelder"),
        (STORY, "Norvane", "Norvane Shipping"),
        (STORY, "Norvane", "North Norvane"),
        (STORY, "Norvane", "eKelder"),
        (STORY.lower(), "norvane", "kelder"),
        (STORY, "Tuesday", "Friday"),
        (STORY, "were taken", "were not taken"),
        (STORY, "stole", "deleted"),
        (f"{STORY} It cost $2m.", "2m", "2k"),
        (f"{STORY} Sales rose by 4%.", "rose", "fell"),
        (STORY, "were held on", "were exposed on"),
        (STORY, "outside experts", "unqualified experts"),
        (STORY.replace("held", "encrypted"), "encrypted", "unencrypted"),
        (SHORT, "customer", "patient"),
        (CHINESE, "诺凡", "凯德"),
        (ARABIC, "نورفان", "كيلدر"),
        (RUSSIAN, "Норван", "Кельдер"),
        (f"{STORY} It blamed CVE-2026-1111.", "1111", "2222"),
        (f"Flight 370 was late. {STORY}", "370", "371"),
        (f"{STORY} Norvane paid Kelder.", "Norvane paid Kelder", "Kelder paid Norvane"),
        (f"{STORY} They rose 1 then 2 and 3.", "1 then 2 and 3", "4 then 5 and 6"),
    ],
)
def test_one_template_filled_in_twice(text, old, new):
    assert relation(text, text.replace(old, new)) is Relation.OTHER
    assert relation(text.replace(old, new), text) is Relation.OTHER


@pytest.mark.parametrize("words", ["allegedly", "at first thought, wrongly, to be"])
def test_words_added_to_a_sentence_or_left_out_of_it_are_read(words):
    hedged = STORY.replace("were held", f"were {words} held")
    assert Relation.COPY not in (relation(STORY, hedged), relation(hedged, STORY))


def test_headlines_tell_stock_texts_apart():
    stock = "A new advisory has been published. Follow the link for the details and the fix."
    assert relation((stock, "Flaw in Norvane Router"), (stock, "Flaw in Kelder Router")) is Relation.OTHER
    assert relation(("Comments", "A ferry is sold"), ("Comments", "Storm cuts power")) is Relation.OTHER


def test_stored_keys_never_change():
    assert ComparableText(STORY).exact_key + sum(ComparableText(STORY).index_keys()) == 11468897314480875931
