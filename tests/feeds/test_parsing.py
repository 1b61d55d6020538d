"""Feeds of every format, well and badly written."""

import gzip
import json
import random
import re

import pytest

from eventwire.producers.feeds.discovery import feeds_in_page, read_opml
from eventwire.producers.feeds.documents import read_feed
from eventwire.producers.feeds.parsing import NotAFeed, parse_feed
from eventwire.schemas.errors import InputError
from support.site import item, rss

BASE = "https://news.example.org/feeds/main.xml"
SECOND = item("The mill closed.", "Mill", link="/mill")


def entries(text, encoding="utf-8", **options):
    return parse_feed(text.encode(encoding), "feed", base=BASE, **options).entries


def atom(entry):
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title><entry>{entry}</entry></feed>'


@pytest.mark.parametrize(
    ("description", "text"),
    [
        ("Tide & Keel &copy; &bogus; R&D", "Tide & Keel © &bogus; R&D"),
        ("Profit < 5% and costs > 9%", "Profit < 5% and costs > 9%"),
        ("<p>One<br>two<p>three <img src=x.png>", "One\ntwo\n\nthree"),
        ("<p>One <b>bold</b></p><p>two</p>", "One bold\n\ntwo"),
        ("&amp;lt;p&amp;gt;Escaped twice&amp;lt;/p&amp;gt;", "Escaped twice"),
        ("<![CDATA[<p>In </item> CDATA]]> & out", "In CDATA & out"),
        ("Bell\x07 and&#0;&#11; null", "Bell and� null"),
        ("It&#146;s &#55357;&#56832;", "It’s 😀"),
        ("Ends ]]> early", "Ends ]]> early"),
        ("<![CDATA[Left <b>open</b>", "Left open"),
        ("<b>Crossed <i>tags</b></i>", "Crossed tags"),
    ],
)
def test_a_broken_entry_is_read_and_spares_the_next(description, text):
    first, second = entries(rss(f"<item><description>{description}</description><link>/a</link></item>", SECOND))
    assert (first.text, first.link) == (text, "https://news.example.org/a")
    assert (second.text, second.title) == ("The mill closed.", "Mill")


@pytest.mark.parametrize(
    "feed",
    [
        "\n\n  " + rss(SECOND),
        "<br /><b>Warning</b>: headers already sent<br />" + rss(SECOND),
        rss(SECOND) + "<!-- cached --><script>x</script>",
        "<!-- <html> -->" + rss(SECOND),
        rss(SECOND).replace("</channel></rss>", ""),
        rss(SECOND).replace("</item>", ""),
        rss(SECOND).replace("item>", "ITEM>"),
        rss(SECOND).replace("description", "content:encoded"),
        rss(SECOND, head="<!-- left open"),
        rss(SECOND, head="<image><url>a<b</url>"),
        rss(SECOND).replace("?>", '?><!DOCTYPE rss [<!ENTITY m "mill">]>').replace("The mill", "The &m;"),
        rss(SECOND).replace("<rss", '<rss xmlns="http://backend.userland.com/rss2"'),
        atom('<summary type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">The <b>mill</b> closed.</div></summary>'),
        atom('<content type="image/png">AAAAAAAAAAAAAAAAAAAAAAAAAAAA</content><summary>The mill closed.</summary>'),
        '<a:feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:summary>The mill closed.</a:summary></a:entry>',
        '<rdf:RDF xmlns:rdf="r" xmlns="http://purl.org/rss/1.0/"><channel/>' + SECOND + "</rdf:RDF>",
        re.sub("<(/?)(?=[a-z])", r"<\1r:", rss(SECOND)),
        re.sub("<(/?)(?=[a-z])", r"<\1r:", rss(SECOND)).replace("<r:rss", '<r:rss xmlns:r="urn:own"'),
        atom('<content type="text/html" mode="base64">PHA+VGhlIG1pbGwg\nY2xvc2VkLjwvcD4=</content>'),
        atom('<content type="text">&lt;p&gt;The mill closed.&lt;/p&gt;</content>'),
        json.dumps({"items": [None, {}, {"id": 1, "content_html": "<p>The mill closed.</p>", "title": ["x"]}]}),
    ],
)
def test_one_entry_in_many_wrappings(feed):
    assert [entry.text for entry in entries(feed)] == ["The mill closed."]


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Grève à Valbrière, déjà l’été", "cp1252", "UTF-8"),
        ("Grève à Valbrière", "utf-16", "UTF-8"),
        ("Grève à Valbrière", "utf-8", "UTF-16"),
        ("Завод закрылся после пожара", "koi8_r", "KOI8-R"),
        ("工場は火災の後に閉鎖された", "shift_jis", "Shift_JIS"),
    ],
)
def test_encodings(text, encoding, declared):
    feed = "\n" + rss(item(text)).replace("?>", f' encoding="{declared}"?>')
    assert entries(feed, encoding)[0].text == text


@pytest.mark.parametrize("field", ["media:description", "itunes:summary", "dc:description", "content:encoded"])
def test_an_address_in_angle_brackets_is_text(field):
    first = f"<item><guid>a <http://example.org/g></guid><{field}>see <http://example.org/a> now</{field}></item>"
    assert [entry.text for entry in entries(rss(first, SECOND))] == [
        "see <http://example.org/a> now",
        "The mill closed.",
    ]


@pytest.mark.parametrize("text", ["Acme fixes <iframe src=x> flaw in 48,000 sites", "A <title> or <svg onload=x> tag"])
def test_a_tag_that_an_entry_speaks_of_is_kept(text):
    as_json = json.dumps({"items": [{"id": 1, "title": text, "content_text": text}]})
    for feed in (rss(item(text, text)), as_json):
        assert [(entry.title, entry.text) for entry in entries(feed)] == [(text, text)]


@pytest.mark.parametrize(
    ("link", "article"),
    [
        ("https://alerts.example/url?rct=j&url=https://a.example/x%3Fid%3D1%26utm_source%3Dy&ct=ga", "x?id=1"),
        ("http://search.example/news/apiclick.aspx?ref=FexRss&url=https%3a%2f%2fa.example%2fx&c=1", "x"),
        ("https://eu.safelinks.protection.example/?url=https%3A%2F%2Fa.example%2Fx&data=1", "x"),
        ("https://a.example/share?url=https://b.example/x", "share?url=https://b.example/x"),
        ("https://a.example/url?q=javascript:x", "url?q=javascript:x"),
    ],
)
def test_a_redirect_link_gives_the_address_that_it_names(link, article):
    assert entries(rss(item("x", link=link)))[0].link == f"https://a.example/{article}"


def test_an_open_cdata_section_does_not_end_in_the_next_entry():
    first, second = "<![CDATA[One", "<![CDATA[Two]]>"
    feed = rss(*(f"<item><description>{text}</description></item>" for text in (first, second)))
    assert [entry.text for entry in entries(feed)] == ["One", "Two"]


def test_a_cut_feed_keeps_its_whole_entries_and_says_so():
    feed = rss(SECOND, item("Thieves took 5000 records."))
    document, error = read_feed(feed[: feed.index("5000") + 3].encode(), "feed")
    assert document.text == "Mill\n\nThe mill closed."
    assert "cut off inside entry 2" in str(error)
    with pytest.raises(InputError, match="cut off"):
        entries(feed[:60])


@pytest.mark.parametrize("body", ["", "/etc/hostname", "<html><p>Our <rss> is gone", '{"error": 1}', "<opml/>"])
def test_what_is_no_feed(body):
    with pytest.raises(NotAFeed):
        entries(body)


def test_an_empty_feed_and_a_gzipped_one():
    assert entries(rss()) == []
    assert len(parse_feed(gzip.compress(rss(SECOND).encode()), "feed").entries) == 1


def test_entities_neither_multiply_nor_read_files(tmp_path):
    def feed(declarations, text):
        return f"<!DOCTYPE rss [{declarations}]><rss><item><description>x{text}</description></item></rss>"

    with pytest.raises(InputError, match="refer to one another"):
        entries(feed('<!ENTITY a "ha"><!ENTITY b "&a;&a;">', "&b;"))
    with pytest.raises(InputError, match="expand past the limit"):
        entries(feed(f'<!ENTITY a "{"h" * 50_000}">', "&a;" * 50_000))
    (tmp_path / "secret").write_text("hunter2")
    assert entries(feed(f'<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}">', "&a;"))[0].text == "x"


def test_links():
    links = '<link rel="enclosure" href="/a.mp3"/><link rel="self" href="/self"/><link href="story?utm_medium=x"/>'
    assert entries(atom(f"<title>T</title>{links}"))[0].link == "https://news.example.org/feeds/story"
    bare, address, script = entries(rss(item("a", guid="17"), item("b", guid=BASE), item("c", link="javascript:x")))
    assert (bare.guid, bare.link, address.link, script.link) == ("17", None, BASE, None)


@pytest.mark.parametrize(
    ("spelling", "date"),
    [
        ("Tue, 03 Mar 2020 23:30:00 -0500", "2020-03-03T23:30:00-05:00"),
        ("mar, 03 mar 2020 09:00:00 +0100", "2020-03-03T09:00:00+01:00"),
        ("Вторник, March 3, 2020 - 19:32", "2020-03-03T19:32:00+00:00"),
        ("Sal, 03 Mar 2020 09:00:00 +0300", "2020-03-03T09:00:00+03:00"),
        ("Thứ ba, 03 Mar 2020 09:00:00 +0700", "2020-03-03T09:00:00+07:00"),
        ("terça-feira, March 3, 2020", "2020-03-03T00:00:00+00:00"),
        ("3 March 2020, tiistai", "2020-03-03T00:00:00+00:00"),
        ("Before, March 3, 2020", None),
        ("March 2020", None),
        ("03/04/2020", None),
        ("Tue, 03 Mar 2099 09:00:00 GMT", None),
    ],
)
def test_dates_are_right_or_unknown(spelling, date):
    published = entries(rss(item("x", date=spelling)))[0].published
    assert (published and published.isoformat()) == date


def test_what_counts_as_a_teaser():
    long = "The mill closed. " * 70
    both = "<item><description>Mill</description><content:encoded>The mill closed.</content:encoded></item>"
    found = entries(rss(item("Short."), item(long), item(long + "[…]"), item(long + "Continue reading »"), both))
    assert [entry.teaser for entry in found] == [True, False, True, True, False]


def test_a_feed_file_keeps_its_ids_when_a_text_is_corrected():
    old, new = (read_feed(rss(item(text, guid=1), SECOND).encode(), "f") for text in ("500 lost", "5,000 lost"))
    assert [document.id for document in old] == [document.id for document in new]
    assert len({document.id for document in read_feed(rss(item("a", guid=1), item("b", guid=1)).encode(), "f")}) == 2


def test_damage_never_raises_anything_but_an_input_error():
    chance = random.Random(1)
    pieces = ["<", ">", "&", "<![CDATA[", "]]>", "<!--", '"', "</item>", "<item>", "\x00", "<a:b ", "&#xD800;", "<?"]
    feeds = [rss(SECOND, SECOND), atom('<link xml:base="/x/" href="a"/><content type="xhtml"><p>x</p></content>')]
    read = 0
    for _ in range(1500):
        text = chance.choice(feeds)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(pieces) + text[at + chance.randint(0, 9) :]
        try:
            read += bool(read_feed(text.encode(), "feed"))
        except InputError:
            continue
    assert read > 700


def test_a_page_announces_its_feeds():
    page = """<base href="/blog/"><!-- <link rel=alternate type=application/rss+xml href=old> -->
    <link rel="alternate" type="application/rss+xml" title="Comments" href="comments/feed">
    <link rel="alternate" type="application/json" href="/wp-json/pages/2"><a href="/atom.xml">Feed</a>
    <LINK TYPE='application/atom+xml' HREF=main?a=1&amp;region=2 REL=alternate>"""
    paths = ["blog/main?a=1&region=2", "atom.xml", "blog/comments/feed"]
    assert feeds_in_page(page, BASE) == [f"https://news.example.org/{path}" for path in paths]


def test_opml():
    text = """<opml><body><outline text="A & <B>" xmlUrl="http://a.example/?x=1&copy=2"><outline text="say "hi""
    xmlurl='http://b.example/?x=1&amp;y=2'/><outline xmlUrl="http://b.example/?x=1&amp;y=2"/>"""
    assert read_opml(text.encode("utf-16"), "list") == ["http://a.example/?x=1&copy=2", "http://b.example/?x=1&y=2"]
    with pytest.raises(InputError, match="not an OPML file"):
        read_opml(rss().encode(), "list")
