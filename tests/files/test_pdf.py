import io
import random
import re
import textwrap

import pypdf
import pytest
from pdfminer.fontmetrics import FONT_METRICS
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject, NumberObject

from eventwire.producers.files import limits
from eventwire.producers.files.pdf.columns import blocks_of
from eventwire.producers.files.pdf.lines import Glyph, lines_of
from eventwire.producers.files.pdf.margins import without_margins
from eventwire.producers.files.pdf.paragraphs import text_of
from eventwire.producers.files.pdf.words import DocumentVocabulary


def column(lines, x=50, y=700, size=12):
    """Drawing instructions. In a line, ^2^ is raised and small."""
    raised = rf") Tj /F {size * 0.65} Tf {size * 0.35} Ts (\1) Tj /F {size} Tf 0 Ts ("
    shown = " ".join("(" + re.sub(r"\^(.*?)\^", raised, line) + ") Tj T*" for line in lines)
    return f"BT /F {size} Tf {size + 2} TL {x} {y} Td {shown} ET\n"


def pdf(*pages, password=None, soft_hyphen=False):
    """A page is a list of lines, or drawing instructions."""

    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, out = pypdf.PdfWriter(), io.BytesIO()
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    font.update(names(Encoding=NameObject("/WinAnsiEncoding")))
    if soft_hyphen:
        differences = ArrayObject([NumberObject(0xAD), NameObject("/uni00AD")])
        font.update(names(Encoding=names(BaseEncoding=font["/Encoding"], Differences=differences)))
    for lines in pages:
        page, drawing = writer.add_blank_page(600, 800), DecodedStreamObject()
        page.update(names(Resources=names(Font=names(F=font))))
        drawing.set_data((lines if isinstance(lines, str) else column(lines)).encode("cp1252"))
        page.replace_contents(drawing.flate_encode())
    writer.add_metadata({"/Title": "Advisory"})
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(out)
    return out.getvalue()


def test_lines_that_the_page_broke_are_joined(read):
    first = ["Ransomware", "Intruders took records from Harlow", "Freight with ransomware and a zero-", "day. The ran-"]
    (document,) = read("report.txt", pdf(first, ["somware is spread-", "ing."], ["Annex"])).documents
    assert document.text == (
        "Ransomware\nIntruders took records from Harlow Freight with ransomware and a zero-day. "
        "The ransomware is spreading.\n\nAnnex"
    )
    assert (document.title, document.note) == ("Advisory", None)


@pytest.mark.parametrize("layout", ["own line", "drawn last", "next line"])
def test_a_soft_hyphen_that_is_set_apart_still_joins_its_word(read, layout):
    start, rest = "Intruders took the payroll records of the carrier Harb", "rook on Friday."
    drawings = {
        "own line": column([start, "\xad", rest]),
        "drawn last": column([start, rest])
        + column(["\xad"], x=50 + sum(FONT_METRICS["Helvetica"][1][letter] for letter in start) * 0.012),
        "next line": column([start, "\xad" + rest]),
    }
    assert read("a.pdf", pdf(drawings[layout], soft_hyphen=True)).texts == [start + rest]


LEFT = "Hackers stole the payroll files of Harbrook Freight on Friday and offered them for sale on a forum of gangs."
RIGHT = "Norvane Energy acquired the solar firm Tidewell for a sum of $310 million on Monday, it said in a filing."


@pytest.mark.parametrize("order", ["down", "across", "across-unaligned", "right-first"])
def test_columns_are_read_in_turn_however_they_are_drawn(read, order):
    cells = [
        (side, row, column([line], 50 + 220 * side, 700 - 14 * row - side * 6 * (order == "across-unaligned")))
        for side, text in enumerate((LEFT, RIGHT))
        for row, line in enumerate(textwrap.wrap(text, 34))
    ]
    cells.sort(key=lambda cell: {"down": cell[0], "right-first": -cell[0]}.get(order, cell[1]))
    heading = column(["The week's two stories, in a heading above both columns"], y=740, size=18)
    (text,) = read("a.pdf", pdf("".join(cell[2] for cell in cells) + heading)).texts
    assert text.split("\n")[1:] == [LEFT, RIGHT]


def test_a_tables_rows_stay_rows_and_its_figures_apart(read):
    rows = [("Victim", "Records", "Ransom"), ("Harbrook Freight", "12", "300"), ("Norvane Energy", "48", "750")]
    cells = [column([text], 50 + 150 * at, 700 - 14 * n) for n, row in enumerate(rows) for at, text in enumerate(row)]
    assert read("a.pdf", pdf("".join(cells))).texts == ["\n".join(" | ".join(row) for row in rows)]


def test_a_sentence_goes_on_past_footnotes_and_running_lines(read):
    def page(number, lines, foot=""):
        head = column(["Orrin CERT report"], y=770, size=9) * (number > 1)
        return head + column(lines) + foot + column([f"TLP:CLEAR - page {number + 40}"], y=30)

    note = column(["^1^As the firm told the regulator."], y=80, size=9)
    pages = [
        page(1, ["The gang, which had watched the network for weeks,^1^", "then stole the records of Harbrook"], note),
        page(2, ["Freight, whose owners counted them twice and", "put their number on Friday at about"]),
        page(3, ["48,000 in all."]),
    ]
    assert [line for line in read("a.pdf", pdf(*pages)).texts[0].split("\n") if line] == [
        "The gang, which had watched the network for weeks, then stole the records of Harbrook Freight, "
        "whose owners counted them twice and put their number on Friday at about 48,000 in all.",
        "1 As the firm told the regulator.",
        "TLP:CLEAR - page 41",
        "Orrin CERT report",
    ]


def test_figures_in_the_same_place_on_each_page_are_content(read):
    pages = [column(["Stolen records"]) + column([figure], y=600) for figure in ("300", "750", "120")]
    assert re.findall(r"\d+", read("a.pdf", pdf(*pages)).texts[0]) == ["300", "750", "120"]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("It paid $2^3,4^ million^a^ to Acme^*^.", "It paid $2 million to Acme."),
        ("On the 1^st^ it lost 5 x 10^6^ files in 300 m^2^.", "On the 1st it lost 5 x 10⁶ files in 300 m²."),
        ("It was 12^[7]^300 then.", "It was 12 300 then."),
    ],
)
def test_raised_text(read, line, text):
    assert read("a.pdf", pdf([line])).texts == [text]


def test_no_mark_or_layout_changes_a_figure(read):
    chance = random.Random(4)
    for _ in range(10):
        figures = [f"{chance.randrange(11, 10**6):,}" for _ in range(30)]
        marked = [f"{figure}^{chance.randrange(1, 30)}^" if chance.random() < 0.5 else figure for figure in figures]
        lines = textwrap.wrap(" ".join(f"they lost {figure} more files and" for figure in marked), 34)
        drawn = [column([line], 40 + 270 * (at >= 15), 700 - 14 * (at % 15)) for at, line in enumerate(lines[:30])]
        across = [drawn[at] for at in sorted(range(len(drawn)), key=lambda at: at % 15)]
        (text,) = read("a.pdf", pdf("".join(chance.choice([drawn, across])), lines[30:])).texts
        assert re.findall(r"\d[\d,]*", text) == figures


@pytest.mark.parametrize(
    ("start", "rest", "word"),
    [
        ("vulner-", "ability", "vulnerability"),
        ("mal-", "ware", "malware"),
        ("Har-", "brook", "Harbrook"),
        ("third-", "party", "third-party"),
        ("Android-", "based", "Android-based"),
        ("US-", "led", "US-led"),
        ("anti-", "Western", "anti-Western"),
        ("COVID-", "19", "COVID-19"),
        ("two-", "and three-day", "two- and three-day"),
        ("https://a.example/over-", "view", "https://a.example/over-view"),
    ],
)
def test_a_hyphen_at_a_lines_end(read, start, rest, word):
    lines = ["The firm said on Friday that its systems were compro-", f"mised, and its report speaks of {start}", rest]
    assert read("a.pdf", pdf(lines)).texts[0].endswith(f"compromised, and its report speaks of {word}")


def test_a_glyph_without_a_name_is_restored_or_shown(read):
    (document,) = read("a.pdf", pdf(["The o\\001ce lost 4\\00200 records, the sta\\003 said on Friday."])).documents
    assert document.text == "The office lost 4\ufffd00 records, the staff said on Friday."
    assert "3 of their characters" in document.note


def test_glyphs_in_any_places_give_a_text():
    chance = random.Random(5)
    texts = [*"aB1 0-.,(/´\xadא•\u0301\u200b\ufffd", "fi", "10", " x"]
    for _ in range(300):
        glyphs, x, y, size = [], 0, 700, 10
        for _ in range(chance.randrange(1, 120)):
            if chance.random() < 0.2:
                x, y = chance.choice([0, x, x + 30, x - 5]), y + chance.choice([0, 4, -3, -12, -12, -30, 50])
                size = chance.choice([10, 10, 6, 30, 0.01])
            glyphs.append(Glyph(chance.choice(texts), x, x := x + chance.choice([0, 5, 5, 5]), y, size, 0))
        pages, _ = without_margins([lines_of(glyphs), lines_of(glyphs[::2])])
        spelling = DocumentVocabulary(text_of([blocks_of(lines) for lines in pages]))
        assert "\0" not in spelling.with_ligatures(spelling.undivided())


def test_a_scan_says_that_it_has_no_text(read):
    assert "no text" in read("a.pdf", pdf([], ["2"])).error
    assert read("a.pdf", pdf(["Cover"], [], [])).documents[0].note.endswith("scans: 2, 3.")


def test_only_a_real_password_stops_it(read):
    assert read("a.pdf", pdf(["Open"], password="")).texts == ["Open"]
    assert "password" in read("a.pdf", pdf(["Shut"], password="secret")).error


def test_a_damaged_pdf(read):
    assert "cannot be read as pdf" in read("a.pdf", pdf(["Text"])[:200]).error


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("PDF_PAGES", "pages"),
        ("PDF_SECONDS", "seconds"),
        ("PDF_PAGE_BYTES", "drawing"),
        ("PDF_STREAM_BYTES", "part"),
        ("PDF_PAGE_GLYPHS", "characters"),
    ],
)
def test_limits(read, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, -1)
    assert cause in read("a.pdf", pdf(["Text"])).error
