import random

import pytest

from eventwire.text.decoding import decode

LEGACY = [
    ("cp1252", "Café Nord lost €5,000, the mayor’s office said – “again”."),
    ("cp1252", "Zürich"),
    ("cp1252", "It costs £5."),
    ("cp1252", "¿Quién atacó la compañía? El alcalde no respondió."),
    ("cp1252", "A informação não está disponível, disse o município."),
    ("cp1252", "L'été dernier, une société a été piratée à Noël."),
    ("cp1252", "Nørrvik Café, Zürich and São Tomé were hit."),
    ("cp1250", "Złodzieje wykradli dane pięciuset klientów spółki, podała gazeta w środę."),
    ("iso8859-2", "Złodzieje wykradli dane pięciuset klientów spółki, podała gazeta w środę."),
    ("cp1250", "Útočníci ve středu ukradli údaje pěti set zákazníků společnosti."),
    ("cp1254", "Saldırganlar şirketin müşteri kayıtlarını çaldığını açıkladı."),
    ("cp1257", "Įsilaužėliai pavogė penkių šimtų įmonės klientų duomenis."),
    ("cp1251", "Хакеры похитили данные пятисот клиентов компании, сообщил мэр города в пятницу."),
    ("koi8-r", "Хакеры похитили данные пятисот клиентов компании, сообщил мэр города в пятницу."),
    ("cp1253", "Οι δράστες έκλεψαν τα στοιχεία πεντακοσίων πελατών της εταιρείας την Παρασκευή."),
    ("cp1255", "התוקפים גנבו ביום שישי את הפרטים של חמש מאות לקוחות של החברה."),
    ("cp1256", "سرق المهاجمون بيانات خمسمائة من عملاء الشركة يوم الجمعة الماضي."),
    ("gbk", "黑客在星期五窃取了这家公司五百名客户的资料，市长表示正在进行调查。"),
    ("big5", "駭客在星期五竊取了這家公司五百名客戶的資料，市長表示正在進行調查。"),
    ("shift_jis", "金曜日に会社の顧客五百人の情報が盗まれたと市長が発表しました。"),
    ("shift_jis", "「ＡＢＣ　ＮＥＴ　ＳＨＯＰ」は、お客さんの名前や住所が盗まれたと言っています。"),
    ("euc_jp", "金曜日に会社の顧客五百人の情報が盗まれたと市長が発表しました。"),
    ("iso2022_jp", "金曜日に会社の顧客五百人の情報が盗まれたと市長が発表しました。"),
    ("euc_kr", "해커들이 금요일에 회사 고객 오백 명의 정보를 훔쳤다고 시장이 밝혔다."),
]


@pytest.mark.parametrize(("encoding", "text"), LEGACY)
@pytest.mark.parametrize("declared", ["truly", None, "utf-8", "iso-8859-1", "rot13", "no-such-charset"])
def test_legacy_text_survives_any_declaration(encoding, text, declared):
    assert decode(text.encode(encoding), encoding if declared == "truly" else declared) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
def test_unicode_wins_over_a_declaration(encoding):
    for _, text in LEGACY:
        page = f'<meta charset="windows-1251">{text}'
        assert decode(page.encode(encoding), "iso-8859-1") == page


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [("koi8-r", "koi8-r", "Мэр"), ("iso-8859-2", "iso8859-2", "środa"), ("iso-8859-1", "cp1252", "it’s €5")],
)
def test_a_few_letters_are_read_as_declared(label, encoding, text):
    page = f'<meta http-equiv="Content-Type" content="text/html; charset={label}">{"<br>" * 90_000}<p>{text}'
    assert decode(page.encode(encoding), "utf-8").endswith(f"<p>{text}")
    assert decode(f"The word {text}".encode(encoding), label) == f"The word {text}"


def test_letters_far_down_a_page_count():
    page = "<script>var a = 1;</script>\n" * 9000 + "Хакеры похитили данные пятисот клиентов компании. " * 5
    assert decode(page.encode("cp1251")) == page


@pytest.mark.parametrize("encoding", ["mac-roman", "cp850"])
def test_a_rare_encoding_can_be_named(encoding):
    text = "Die Behörde prüft größere Schäden."
    assert decode(text.encode(encoding), encoding=encoding) == decode(text.encode(), encoding=encoding) == text


def test_any_bytes_give_a_text():
    chance = random.Random(1)
    for _ in range(100):
        data = chance.randbytes(chance.randrange(1, 40))
        assert decode(data, chance.choice([None, "utf-16", "gbk", "\0", "hex"])).encode()
