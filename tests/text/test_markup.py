import html

import pytest

from eventwire.text.markup import html_to_text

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
        ("<table><tr><td>5</td><td>000</td></tr><tr><td>b</td></tr></table>", "5 000\nb"),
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
