"""All sample texts are fiction, written by a model."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.text.html import page as page_module
from stream_app.text.html.extraction import Metadata, extract, is_page, plain_title
from stream_app.text.html.tree import parse_html
from tests.fixtures.pages import PAGES, STORY, TITLE, article, json_ld, page, paragraphs
from tests.fixtures.requirements import ROOT

RECORD = """<header>Coast News</header><nav><a href="/">Home</a></nav>
<div class="cookie-banner">We use cookies.</div><ul><li><a href="/sport">Sport</a></li></ul>
<article class="story with-caption"><h1>Pier reopens</h1>
<figure><img src="a.jpg"><figcaption>The pier.</figcaption></figure>
<p>The <b>old</b> pier re<i>opened</i>
   on Monday.<script>track("<p>")</script></p><p class="wp-caption-text">A gull.</p><!-- <p>draft</p> -->
<p hidden>Hidden.</p><p>Hundreds came, <a href="/x">officials</a> said.</p><aside>Related</aside></article>
<div>Weather: rain</div><footer>Contact us</footer>"""
NOT_STORY = ("Growers", "cousin", "partners", "gull", "Share this", "Weather", "rights reserved", "tracking")


def fragment(html):
    return extract(html, as_page=False)[0]


def metadata(html):
    return extract(html, as_page=True)[1]


def test_the_fast_path_leaves_out_furniture():
    expected = "Pier reopens\n\nThe old pier reopened on Monday.\n\nHundreds came, officials said."
    assert fragment(RECORD) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("Fish &amp; chips&nbsp;&#8364;5 &lt;b&gt;", "Fish & chips €5 <b>"),
        ("one<div>two</div>three", "one\n\ntwo\n\nthree"),
        ("one<br>two<BR/><br>three</br>four", "one\ntwo\n\nthree\nfour"),
        ("<table><tr><td>one<td>two</table><ul><li>three<li>four", "one\n\ntwo\n\nthree\n\nfour"),
        ("<tr><td>one</td><td>two</td></tr>", "one\n\ntwo"),
        ("<table><caption>Results<tr><td>one</table>", "one"),
        ("<h1>one</h2>two", "one\n\ntwo"),
        ("<svg><circle><p>one", "one"),
        ("<p>one</body></html><p>two", "one\n\ntwo"),
        ("one\nline\r\n\r\n<b>two</b>", "one line\n\ntwo"),
        ("<ruby><rb>桟<rt>さん<rb>橋<rt>ばし</ruby>です", "桟橋です"),
        ('<iframe src="clip"/><video/><p>after</p>', "after"),
        ("<ul><li><!-- x --></li><li><img></li><li><script></script></li></ul>one", "one"),
        ("3 < 4 \ud800", "3 < 4 \ufffd"),
        ('<p class="share">All that there is.</p>', "All that there is."),
        ("<aside>All that there is.</aside>", "All that there is."),
        ("<![CDATA[<p>one</p>]]><select><option selected>menu</select>", "one"),
        ("<b>one<p>two</b> three</p><<!-- -->p>", "one\n\ntwo three\n\n<p>"),
        ("<frameset><noframes>no</noframes></frameset>one", "one"),
        ("<script>only()</script>", ""),
    ],
)
def test_fragments(html, expected):
    assert fragment(html) == expected


@pytest.mark.parametrize("kind", PAGES)
def test_a_page_gives_all_of_its_story_and_nothing_else(kind):
    assert is_page(PAGES[kind])
    text, found = extract(PAGES[kind], as_page=True)
    assert [each for each in STORY if each not in text] == []
    assert [each for each in NOT_STORY if each in text] == []
    assert (found.title, found.lang) == (TITLE, "en-GB")


@pytest.mark.parametrize("kind", ["plain", "cookie wall", "comment thread", "longer story after"])
def test_a_news_flash_is_not_run_together_with_its_page(kind):
    html = PAGES[kind].replace(
        paragraphs(STORY), paragraphs([STORY[-1], "More follows in the course of the afternoon."])
    )
    assert extract(html, as_page=True)[0].split("\n\n")[:2] == [TITLE, STORY[-1]]


def test_a_page_written_from_right_to_left():
    story = ["המעבורת לאי חזרה לפעול ביום שני, אחרי שני חורפים שבהם המזח היה סגור לרגל תיקונים."] * 1
    story += [
        f"כ-{n}0 נוסעים עלו על ההפלגה, והנמל מסר כי המזח החדש נבנה לעמוד בסערות חזקות." for n in range(1, 5)
    ]
    html = page(
        article(story, "המעבורת חזרה לפעול"), title="חדשות החוף | המעבורת חזרה לפעול", root="lang=he dir=rtl"
    )
    text, found = extract(html, as_page=True)
    assert text.split("\n\n")[-5:] == story
    assert (found.title, found.lang) == ("המעבורת חזרה לפעול", "he")


def test_lists_tables_and_lines_of_a_page_gain_no_marks():
    more = "<ul><li>Adults pay four pounds<li>Children go free</ul><p>Port Ansel<br>Quay 2</p>"
    text, _ = extract(page(article().replace("<div class", more + "<div class")), as_page=True)
    assert text.endswith("\n\nAdults pay four pounds\n\nChildren go free\n\nPort Ansel\nQuay 2")


@pytest.mark.parametrize(
    ("title", "head", "heading", "expected"),
    [
        (f"{TITLE} – The Ansel Packet", "", "", TITLE),
        (f"{TITLE} | Islands | The Ansel Packet", "", "", TITLE),
        (f"The Ansel Packet :: {TITLE}", "", "", TITLE),
        (f"{TITLE} - packet.example", "", "", TITLE),
        (f"{TITLE} - The Ansel Packet", "", '<h1><a href="/">The Ansel Packet</a></h1>', TITLE),
        (f"{TITLE} - The Ansel Packet", "", f"<h1>The Ansel Packet</h1><h2>{TITLE}</h2>", TITLE),
        (f"{TITLE} - The Ansel Packet", "", "<h1>The Ansel Packet</h1>", TITLE),
        ("Home", f'<meta property="og:title" content="{TITLE} | The Ansel Packet">', "", TITLE),
        ("Fog - The Ansel Packet", '<meta property="og:site_name" content="The Ansel Packet">', "", "Fog"),
        ("Fog lifts - The Ansel Packet", "", "<h1>Fog lifts</h1>", "Fog lifts"),
        ("Ferry is back - and full | Packet", "", "", "Ferry is back - and full"),
        ("Ferry is back - and full", "", "<h1>Ferry is back - and full</h1>", "Ferry is back - and full"),
        ("渡船が二年ぶりに再開｜湾岸新聞", "", "", "渡船が二年ぶりに再開"),
        ("Fish &amp;\n chips", "", "", "Fish & chips"),
    ],
)
def test_a_title_loses_the_name_of_the_site(title, head, heading, expected):
    assert metadata(page(heading + paragraphs(STORY), head, title)).title == expected


@pytest.mark.parametrize(
    ("head", "published"),
    [
        (
            '<meta property="article:published_time" content="2024-03-04T23:30:00-05:00">',
            "2024-03-04T23:30:00-05:00",
        ),
        (
            json_ld(**{"@graph": [{"@type": "NewsArticle", "datePublished": "2024-03-04T06:00Z"}]}),
            "2024-03-04T06:00Z",
        ),
        ('<meta name="date" content="2024-03-04">', "2024-03-04"),
        ('<script type="application/ld+json">{"broken</script>', None),
    ],
)
def test_a_page_gives_its_address_and_the_date_that_it_states(head, published):
    html = page(
        article([*STORY, "The old stage dated from 2011-05-06."]),
        head + '<link rel="canonical" href="https://packet.example/ferry">',
    )
    assert metadata(html) == Metadata(TITLE, "https://packet.example/ferry", published, "en-GB")


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ('Fish &amp; <b class="x">chips</b><br>&#8364;5', "Fish & chips €5"),
        ("&lt;b&gt; &amp;amp;", "<b> &amp;"),
        ("<Update> Why a<b and c>d for R&D&notes", "<Update> Why a<b and c>d for R&D&notes"),
    ],
)
def test_a_title_is_decoded_once_and_only_where_it_is_markup(title, expected):
    assert plain_title(title) == expected


@pytest.mark.parametrize("as_page", [False, True])
@pytest.mark.parametrize(
    "level", ["<div>", "<b>", "<ul><li>", "<span><div></span>", "<table><tr><td>", "<div/>"]
)
def test_deep_nesting_is_read(level, as_page):
    html = level * 2000 + "<script>code()</script>" + paragraphs(STORY)
    assert extract(html, as_page)[0] == "\n\n".join(STORY)


@pytest.mark.parametrize(
    "opening",
    [
        "".join(f"<b id={n}>" for n in range(400)),
        f'<a title="{"x" * 20_000}">',
        f'<i title="{"x" * 20_000}">',
    ],
    ids=["many", "long link", "long"],
)
def test_open_formatting_is_not_copied_into_every_block(opening):
    html = f"<p>{opening}" + "<p>x" * 3000
    assert len(parse_html(html).select("*")) < 3500
    assert fragment(html).count("x") == 3000


@pytest.mark.parametrize(
    "excess",
    ["<br>" * 30_000, f"<p {' '.join(f'a{n}' for n in range(500))}></p>"],
    ids=["elements", "attributes"],
)
def test_a_page_that_is_too_complex_takes_the_fast_path(excess, monkeypatch):
    searched = []
    monkeypatch.setattr(page_module.trafilatura, "bare_extraction", lambda html, **_: searched.append(html))
    text, found = extract(page(article() + excess), as_page=True)
    assert (STORY[0] in text, found.title) == (True, TITLE)
    assert not any(STORY[0] in each for each in searched)


_NAMES = "a aside article b body br caption div form frameset h1 li p rt script select svg table td title"
_MARKUP = st.sampled_from(
    [f"<{end}{name}>" for name in _NAMES.split() for end in ("", "/")]
    + [
        "<!--",
        "-->",
        "&#",
        "<a href=",
        '"',
        ">",
        "<p class=share>",
        "<link rel=canonical href=//[>",
        *STORY[:2],
    ]
)


@given(st.lists(_MARKUP | st.text(max_size=5), max_size=40).map("".join), st.booleans())
def test_any_markup_gives_tidy_text(html, as_page):
    text, _ = extract(html, as_page)
    assert text == text.strip()
    assert "\n\n\n" not in text
    assert text or not fragment(html)


def test_a_parser_is_imported_only_when_it_is_needed():
    program = """import sys
from stream_app.text.html.extraction import extract
for html in ("", "<p>x", "<html><p>x"):
    html and extract(html, "html" in html)
    print(*(name in sys.modules for name in ("turbohtml", "trafilatura")))"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True
    )
    assert (done.stdout, done.stderr) == ("False False\nTrue False\nTrue True\n", "")
