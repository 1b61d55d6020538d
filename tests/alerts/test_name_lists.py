import io
import random

import openpyxl
import pytest

from eventwire.alerts.watched_names import keys_of
from eventwire.producers.files.name_lists import as_typed, read_names, typed_names
from eventwire.schemas.errors import InputError
from eventwire.schemas.watchlist import WatchedName

THREE = {"Harbrook Freight": ("HBF", "Harbrook Lines"), "Norvane, Inc.": (), "Société Orrin": ("Orrin",)}
CLEAN = 'name,aliases\nHarbrook Freight,HBF; Harbrook Lines\n"Norvane, Inc.",\nSociété Orrin,Orrin\n'


def read(content, name="list.csv"):
    data = content.encode() if isinstance(content, str) else content
    return {watched.name: watched.aliases for watched in read_names(data, name).names}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace('"', ""),
        "Suppliers,\nChecked in March,\n,\n" + CLEAN + ",\nTotal: 3,\n",
        CLEAN + CLEAN,
        "Vendors,exported by,Kim\n" + CLEAN.replace("aliases", "Other names / Alias(es)"),
        CLEAN.replace("Harbrook Freight", '"<b>Harbrook\nFreight</b>&nbsp;"'),
        CLEAN.replace("\n", ",5\n") + "Total,,15\n",
        'sep=;\nName;AKA\nHarbrook Freight;"HBF; Harbrook Lines"\nNorvane, Inc.;n/a\nSociété Orrin;Orrin\n',
        "Supplier\tCountry\tAlso known as\nHarbrook Freight\tUK\tHBF, Harbrook Lines\nNorvane, Inc.\tUS\t-\n"
        "Société Orrin\tFR\tOrrin\n".encode("utf-16"),
        "Supplier ID,Supplier Name,Contact name,Alias 1,Alias 2\n1,Harbrook Freight,Kim,HBF,Harbrook Lines\n"
        '2,"Norvane, Inc.",Ola\n3,\xa0Société Orrin ,Sam,Orrin,\n',
        'Supplier,Name,Alias\nV100,Harbrook Freight,HBF\n,,Harbrook Lines\nV101,"Norvane, Inc.",\n'
        "V102,Société Orrin,Orrin\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content) == THREE


def test_a_workbook_with_a_title_a_margin_and_a_sheet_of_notes():
    rows = [
        ["Our suppliers"],
        [],
        [None, "Vendor", "Spend", "Aliases"],
        [None, "Harbrook Freight", 5, "HBF\nHarbrook Lines"],
    ]
    rows += [[], [None, "Norvane, Inc.", 7, None, "ask Kim"], [None, "Société Orrin", 9, "Orrin"], [None, 365.0]]
    listed = read_names(workbook(Notes=[["Ask purchasing first"]], Suppliers=rows), "suppliers.xlsx")
    assert {watched.name: watched.aliases for watched in listed.names} == THREE | {"365": ()}
    assert "sheet 'Notes'" in listed.notes[0] and listed.summary.endswith("will carry “Spend”")
    assert [watched.columns for watched in listed.names] == [{"Spend": "5"}, {"Spend": "7"}, {"Spend": "9"}, {}]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Acme, Inc.\n\nSmith & Sons\n3M\n", "list.txt"),
        ("Acme, Inc.\nSmith & Sons\n3M\n", "list.csv"),
        ("Name\nAcme, Inc.\nSmith &amp; Sons\n3M\n", "list.csv"),
        ("Company name\nAcme, Inc.\nSmith & Sons\n3M", "list.csv"),
        ('1,"Acme, Inc."\n2,Smith & Sons\n3,3M', "list.csv"),
        ("# from purchasing\n- Acme, Inc.\n- Smith & Sons\n3. 3M\nacme, inc.", "list"),
        ("Acme, Inc., Smith & Sons, 3M", "list.txt"),
        (workbook(One=[["Acme, Inc."], ["Smith & Sons"], ["3M"]]), "list.xlsx"),
    ],
    ids=range(8),
)
def test_a_plain_list(content, name):
    assert read(content, name) == {"Acme, Inc.": (), "Smith & Sons": (), "3M": ()}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Acme,Germany\nGlobex,France\n", "several columns .Acme, Germany."),
        ("Bezeichnung,Art\nAcme,Vendor\nGlobex,Customer\n", "several columns .Bezeichnung, Art."),
        ("Supplier,Name\nAcme,Kim Lee\n", "'Supplier' or 'Name'"),
        ("name,country\nSmith, Jones and Lee,UK\n", "line 2: the row has more cells"),
        ('name,aliases\n"Acme,\nGlobex,\nInitech,\n', "line 2: .* quote not closed"),
        ("name,aliases\n", "no names"),
        ("x" * 201, "limit of 200"),
        (b"\xd0\xcf\x11\xe0 old", "save it as xlsx or CSV$"),
        ('name,aliases\nAcme,"AC\nGlobex,GX\n', "line 2: .* quote not closed"),
        ('name\n"Acme\n"Globex"\nInitech\n', "line 2: .* quote not closed"),
        (workbook(One=[["Supplier/Vendor", "Name", "Email"], ["Acme", "Kim Lee", "kim@acme.example"]]), "or 'Name'"),
        ("Key supplier,Name,Phone\nAcme,Kim Lee,1234\n", "'Key supplier' or 'Name'"),
        (b"PK\x03\x04 cut short", "save it again"),
        ('[{"name": "Acme"}]', "looks like json"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_what_is_ambiguous_or_broken_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"list.csv: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Equifax, Uber", ["Equifax", "Uber"]),
        ("Equifax, Uber, and Acme, Inc.", ["Equifax", "Uber", "Acme, Inc."]),
        (
            'Smith, Jones & Lee\n"Orrin, Velmark"\nQuillon, Tarn;',
            ["Smith, Jones & Lee", "Orrin, Velmark", "Quillon, Tarn"],
        ),
        ("Brand\nAcme", ["Brand", "Acme"]),
        ("Acme\nPartner; Orange Israel\nVendor\nGlobex", ["Acme", "Partner", "Vendor", "Globex"]),
    ],
)
def test_typed_names_are_neither_joined_nor_taken_for_a_header(typed, names):
    assert [watched.name for watched in typed_names(typed).names] == names


@pytest.mark.parametrize(
    "typed", ["Acme\nEquifax, Uber", "Equifax, Uber and Acme", '"Acme\nGlobex', '"Acme\nGlobex"', '"Acme; Globex']
)
def test_a_line_that_may_hold_several_names_is_asked_about(typed):
    with pytest.raises(InputError, match=r"line \d: .*(one name or several|quote not closed)"):
        typed_names(typed)


def test_a_name_that_could_be_a_heading_stays_in_its_column():
    listed = read_names(b"Supplier\nAcme\nBrand\nGlobex\n", "list.csv")
    assert listed.summary == "read from the column “Supplier”: “Acme”, “Brand”, “Globex”"


def test_what_the_form_shows_reads_back_the_same():
    chance = random.Random(7)

    def name():
        return "Q" + "".join(chance.choices('abé&;|"., ', k=8)).replace(" ", " x") + "z"

    for _ in range(100):
        names = [
            WatchedName(name=name(), aliases=[name() for _ in range(chance.randrange(3))])
            for _ in range(chance.randrange(1, 5))
        ]
        assert typed_names(as_typed(names)).names == names


@pytest.mark.parametrize(
    ("listed", "written", "same"),
    [
        ("ACME CORP.", "Acme", True),
        ("Acme (UK) Ltd", "Acme", True),
        ("Acme (UK) Ltd", "UK", False),
        ("Orrin Savings Bank (OSB)", "OSB", True),
        ("Norvane (formerly Tidewell)", "Tidewell", True),
        ("Societe Orrin S.A.", "Société Orrin", True),
        ("Vostrakor", "OOO Vostrakor", True),
        ("Norvane", "AB Norvane", True),
        ("Tesmarin Bank", "Public Joint-Stock Company Tesmarin Bank", True),
        ("UAB Müller", "Mueller", True),
        ("Foods", "AB Foods", False),
        ("Apple", "Applebee's", False),
    ],
)
def test_spellings_of_one_name(listed, written, same):
    ours, theirs = (
        {key.entity for key in keys_of(WatchedName(name=name)) if key.form == "given"} for name in (written, listed)
    )
    assert (ours <= theirs) == same
