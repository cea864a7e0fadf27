"""All sample texts are fiction, written by a model."""

import re

import pytest

from stream_app.errors import DocumentError
from stream_app.text.html.extraction import extract_text
from stream_app.text.html.markup import MAX_DEPTH, simplify

PAGE = """<!doctype html><html><head><title>Coast News</title><style>p {color: red}</style></head>
<body class="has-sidebar"><header>Coast News</header><nav><a href="/">Home</a></nav>
<div class="cookie-banner">We use cookies.</div><ul><li><a href="/sport">Sport</a></li></ul>
<article class="story with-caption"><h1>Pier reopens</h1>
<figure><img src="a.jpg"><figcaption>The pier.</figcaption></figure>
<p>The <b>old</b> pier re<i>opened</i>
   on Monday.<script>track("<p>")</script></p><p class="wp-caption-text">A gull.</p><!-- <p>draft</p> -->
<p hidden>Hidden.</p><p>Hundreds came, <a href="/x">officials</a> said.</p><aside>Related</aside></article>
<div>Weather: rain</div><footer>Contact us</footer></body></html>"""


def test_a_page_gives_its_story():
    expected = "Pier reopens\n\nThe old pier reopened on Monday.\n\nHundreds came, officials said."
    assert extract_text(PAGE) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Fish &amp; chips&nbsp;&#8364;5 &lt;b&gt;", "Fish & chips €5 <b>"),
        ("one<div>two</div>three", "one\n\ntwo\n\nthree"),
        ("one<br>two<BR/><br>three", "one\ntwo\n\nthree"),
        ("<table><tr><td>one<td>two</table><ul><li>three<li>four", "one\n\ntwo\n\nthree\n\nfour"),
        ("one\nline\r\n\r\n<b>two</b>", "one line\n\ntwo"),
        ("<ruby>桟橋<rt>さんばし</rt></ruby>です", "桟橋です"),
        ('<iframe src="clip"/><p>after</p>', "after"),
        ("3 < 4 \ud800", "3 < 4 \ufffd"),
        ('<p class="share">All that there is.</p>', "All that there is."),
        ("<![CDATA[<p>one</p>]]><select><option selected>menu</select>", "one"),
        ("<b>one<p>two</b> three</p><<!-- -->p>", "one\n\ntwo three\n\n<p>"),
        ("<script>only()</script>", ""),
        ("<frameset></frameset>", ""),
    ],
)
def test_fragments(html, expected):
    assert extract_text(html) == expected


@pytest.mark.parametrize(
    "level",
    [
        "<div>",
        "<b>",
        "<div><title></div></title>",
        "<ul><li>",
        "<span><div></span>",
        "<div><!--</div>-->",
        '<div id="</div>">',
    ],
)
def test_deep_nesting_is_refused(level):
    with pytest.raises(DocumentError, match="256 elements deep") as refusal:
        extract_text(level * 1000 + "text")
    assert refusal.value.code == "too_large"


def test_nesting_up_to_the_limit_is_read():
    assert extract_text("<div>" * MAX_DEPTH + "text" + "</div>" * MAX_DEPTH) == "text"


@pytest.mark.parametrize(
    "item",
    ["<p>x", "<li><b>x", "<tr><td>x", "<p><font>x</p>", "x<br><img>", "<dt><dd>x", "<svg><path/></svg>x"],
)
def test_end_tags_that_may_be_left_out_are_not_nesting(item):
    assert extract_text(item * 1000).count("x") == 1000


def test_the_parser_sees_none_of_what_makes_it_slow():
    html = '<table a1 a2="class" class=x>stray<tr><td><b>one<form><x-y>two</table>'
    names = set(re.findall(r"[a-z][\w-]*", simplify(html)))
    assert names == {"div", "span", "class", "x", "stray", "one", "two"}
