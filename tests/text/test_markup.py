import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventwire.text.article import read_article
from eventwire.text.markup import html_to_text, one_line
from eventwire.text.numbers import find_numbers

MARKUP = "<h1>Breach</h1><p>AT&amp;T lost <b>500</b>\nrecords.<br>More</p><ul><li>one<li>two</ul><script>x()</script>"


@pytest.mark.parametrize(
    "markup", [MARKUP, html.escape(MARKUP), html.escape(html.escape(MARKUP)), f"<![CDATA[{MARKUP}]]>"]
)
def test_markup_escaped_any_number_of_times(markup):
    assert html_to_text(markup) == "Breach\n\nAT&T lost 500 records.\nMore\n\none\ntwo"


@pytest.mark.parametrize(
    "text",
    [
        "Losses < 5% & profits > 2%",
        "if a<b and c>d",
        "Write to <desk@example.org>",
        "List<String> is affected",
        "See example.org/?a=1&copy=2&reg=3",
        "First line.\n\nSecond line.",
        "R&D; then sales",
    ],
)
def test_plain_text_is_left_alone(text):
    assert html_to_text(text) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("It&amp;#8217;s &amp;quot;over&amp;quot;&nbsp;now", 'It’s "over" now'),
        ("It&#146;s", "It’s"),
        ("<p>A &lt;script&gt; tag ran.</p>", "A <script> tag ran."),
        ("A &lt;script&gt; tag ran.", "A <script> tag ran."),
        ("A <script> tag ran on the page", "A <script> tag ran on the page"),
        ("&lt;script&gt; tags were injected", "<script> tags were injected"),
        ("<p>Versions <2.4 and x<y fail</p><p>Next</p>", "Versions <2.4 and x<y fail\n\nNext"),
        ("<p>Write to <desk@example.org> now</p>", "Write to <desk@example.org> now"),
        ("<table><tr><td>5</td><td>000</td></tr><tr><td>b</td></tr></table>", "5 | 000\nb"),
        ("<div>&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;</div>", "One\n\nTwo"),
        ("<p>ran<i>som</i>ware <!-- hidden --></p><style>p {}</style>", "ransomware"),
        ('<iframe src="x"/><p>After</p>', "After"),
        ("<pre>a\nb</pre>", "a\nb"),
        ('<p>Cut here <a href="https://exa', "Cut here"),
        pytest.param("<div>" * 5000 + "deep", "deep", id="deep"),
        ("<p>a\0b</p></body></html><p>c</p>", "ab\n\nc"),
    ],
)
def test_what_a_reader_would_see(markup, text):
    assert html_to_text(markup) == text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("stole <del>4,800</del><ins>48,000</ins> records", "stole 48,000 records"),
        ("$<s>5</s>2 million from <strike>Tidewell</strike> Norvane", "$2 million from Norvane"),
        ('<span style="text-decoration: line-through">12</span> 300 drivers', "300 drivers"),
        ("on May 12 <del>some</del> 300 drivers left", "on May 12 | 300 drivers left"),
        ("Tidewell<del> and </del>Norvane", "Tidewell Norvane"),
        ("$750<sup>2</sup> each", "$750 each"),
        ('$750<sup class="reference"><a href="#n">[12]</a></sup>, or 4<sup>1,2</sup> million', "$750, or 4 million"),
        ('cost 500<a class="footnote-anchor" href="#footnote-1">1</a> jobs', "cost 500 jobs"),
        ('in 2025.<span style="vertical-align:super">3</span> Then', "in 2025. Then"),
        ("Acme<sup>a</sup> said that 10<sup>1</sup> died", "Acme said that 10 died"),
        ('in all <a href="#table">12</a> depots', "in all 12 depots"),
        ("10<sup>6</sup> keys, 40 km<sup>2</sup>, the 3<sup>rd</sup>", "10⁶ keys, 40 km², the 3rd"),
        ("$9<sup>.99</sup> for CO<sub>2</sub>", "$9.99 for CO2"),
        ("3<sup>1</sup>/<sub>2</sub> million", "3 1/2 million"),
        ('see <a href="#iocs">the list below</a>.', "see the list below."),
        ("Har&shy;brook's CVE-2026-&#8203;41234, 48,<wbr>000", "Harbrook's CVE-2026-41234, 48,000"),
        ('<span class="cap">4</span>8,000 and <b>48</b>,<b>000</b>', "48,000 and 48,000"),
        ('<time>2026</time><a href="/c">300 comments</a>', "2026 | 300 comments"),
        ('48<span style="display:none">99</span> files<span hidden> and secrets</span>', "48 files"),
        ("<ruby>東京<rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>で", "東京で"),
        ("<b>SociÃ©tÃ©</b>â€™s Ã…re depot", "Société’s Åre depot"),
        ("<b>می\u200cشود</b>", "می\u200cشود"),
        ("</b>fixes an <iframe src=x> flaw in <svg> files", "fixes an <iframe src=x> flaw in <svg> files"),
        ("<b>Mended:</b> C:\\Users\\<name>\\a, List<String>", "Mended: C:\\Users\\<name>\\a, List<String>"),
        ("by <img src=x onerror=alert(1)> in a name", "by <img src=x onerror=alert(1)> in a name"),
        ('A <img src="/smile.png"> face', "A face"),
    ],
)
def test_struck_raised_and_unseen_text_keeps_the_meaning(markup, text):
    assert html_to_text(f"<p>{markup}</p>") == text
    assert read_article(f"<html><body><p>{markup}</p></body></html>").text == text or "<" in text


SEAMS = [
    *("{a}<del>7</del>{b}", "{a} <s>seven</s> {b}", "{a}<sup>7</sup>{b}", "{a}<sup><a href='#n'>[7]</a></sup> {b}"),
    *("{a}<br>{b}", "{a}<img src='/x.png'>{b}", "<b>{a}</b> {b}", "<a href='/1'>{a}</a><a href='/2'>{b}</a>"),
    *("<span class=x>{a}</span><span class=y>{b}</span>", "{a}<span hidden>7</span>{b}", "{a}<script>7</script>{b}"),
    *("<table><tr><td>{a}<td>{b}</table>", "<ul><li>{a}<li>{b}</ul>", "{a}<sub>{b}</sub>", "{a}.<sup>7</sup>{b}"),
    *("{a},<del>7</del>{b}", "{a}&#8203;{b}", "{a}&shy;{b}", "{a}\x07{b}", "<div>{a}</div>{b}", "{a}<hr>{b}"),
]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.integers(11, 999), st.integers(100, 999) | st.integers(11, 10**6), st.sampled_from(SEAMS), st.booleans())
def test_markup_never_fuses_two_numbers(first, second, seam, as_page):
    markup = f"<div>The count was {seam.format(a=first, b=second)} in all, the company said on Friday.</div>"
    text = read_article(f"<html><body>{markup}</body></html>").text if as_page else html_to_text(markup)
    for shown in (text, one_line(text)):
        assert str(first) in shown and str(second) in shown and f"{first}{second}" not in shown
        assert {number.value for number in find_numbers(shown)} <= {first, second}
