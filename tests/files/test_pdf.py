import io

import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from eventwire.producers.files import limits


def pdf(*pages, password=None):
    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, out = pypdf.PdfWriter(), io.BytesIO()
    font = names(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, drawing = writer.add_blank_page(600, 800), DecodedStreamObject()
        page.update(names(Resources=names(Font=names(F=font))))
        drawing.set_data(f"BT /F 12 Tf 14 TL 50 700 Td {' '.join(f'({line}) Tj T*' for line in lines)} ET".encode())
        page.replace_contents(drawing)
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


def test_a_scan_says_that_it_has_no_text(read):
    assert "no text" in read("a.pdf", pdf([], ["2"])).error
    assert read("a.pdf", pdf(["Cover"], [], [])).documents[0].note.endswith("scans: 2, 3.")


def test_only_a_real_password_stops_it(read):
    assert read("a.pdf", pdf(["Open"], password="")).texts == ["Open"]
    assert "password" in read("a.pdf", pdf(["Shut"], password="secret")).error


def test_a_damaged_pdf(read):
    assert "cannot be read as pdf" in read("a.pdf", pdf(["Text"])[:200]).error


@pytest.mark.parametrize(
    ("limit", "cause"), [("PDF_PAGES", "pages"), ("PDF_SECONDS", "seconds"), ("PDF_PAGE_BYTES", "drawing")]
)
def test_limits(read, monkeypatch, limit, cause):
    monkeypatch.setattr(limits, limit, -1)
    assert cause in read("a.pdf", pdf(["Text"])).error
