"""All sample texts are fiction, written by a model."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.errors import DocumentError
from stream_app.kafka.sending import key_and_value
from stream_app.messages.html_document import as_plain_text
from stream_app.messages.reader import DocumentReader
from stream_app.sources.feeds.reading import parse_feed
from stream_app.sources.files import Files
from stream_app.sources.record import Record
from tests.fixtures.pages import PAGES, STORY, TITLE, page
from tests.fixtures.web import rss

JSON_FEED = {
    "title": "Wire",
    "language": "en",
    "items": [
        {
            "id": 7,
            "url": "https://wire.example/7",
            "title": "The <b> tag",
            "summary": "Short.",
            "content_html": "<p>Whole.</p>",
            "date_published": "2024-03-04T06:00:00+01:00",
        },
        {"id": "8", "content_text": "1 < 2", "language": "cy", "title": 5},
    ],
    "version": "https://jsonfeed.org/version/1.1",
}


@pytest.fixture
def read(tmp_path):
    """Save content, and read it back as documents in plain text."""

    def save_and_read(content, name):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        records = Files(max_html_bytes=DocumentReader().limit.html).records([tmp_path / name])
        return [as_plain_text(record.document(DocumentReader())) for record in records]

    return save_and_read


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ('<meta charset="iso-8859-1">', "cp1252", "“Fähre” für 5 €"),
        (
            '<meta http-equiv="Content-Type" content="text/html; charset=windows-1255">',
            "cp1255",
            "המעבורת חזרה",
        ),
        (f"<!-- {'x' * 2000} --><meta charset=koi8-r>", "koi8-r", "Паром вернулся"),
        ("<meta charset=gb2312>", "gb18030", "渡轮恢复通航镕"),
        ("<meta charset=shift_jis>", "cp932", "渡船が再開①"),
        ("<meta charset=iso-2022-jp>", "iso-2022-jp", "渡船が再開"),
        ('<meta charset="iso-8859-1">', "utf-8", "Fähre"),
        ('<meta charset="utf-8">', "utf-16", "Fähre"),
    ],
    ids=range(8),
)
def test_a_page_is_read_in_its_encoding(read, declaration, encoding, text):
    [document] = read(f"<html><head>{declaration}</head><p>{text}".encode(encoding), "f.html")
    assert document.text == text


@pytest.mark.parametrize("declaration", ["", "<meta charset=utf-8>"])
def test_the_encoding_of_a_page_is_not_guessed(read, declaration):
    with pytest.raises(DocumentError, match="--encoding"):
        read(f"<html>{declaration}<p>Паром".encode("cp1251"), "f.html")
    assert read(f"<html>{declaration}<p>Паром".encode() + b"\xff", "f.html")[0].text == "Паром\ufffd"


def test_a_page_over_a_megabyte_is_read_from_a_file_or_a_record_and_sent_as_text(read):
    html, reader = PAGES["over a megabyte"], DocumentReader()
    value = json.dumps({"text": html, "format": "html"}).encode()
    assert len(html) > reader.max_bytes
    sent = reader.parse(key_and_value(Record("f", value), reader)[1], 0)
    for document in (*read(html, "f.html"), *read(value, "f.jsonl"), reader.parse(value, 0), sent):
        assert (document.title, document.text.endswith(STORY[-1])) == (TITLE, True)


@pytest.mark.parametrize(
    ("fields", "settings"),
    [
        ({"text": "html " * 30}, {}),
        ({"text": "<p>" + "x" * 150, "format": "html"}, {}),
        ({"text": "<p>x", "format": "html", "meta": "x" * 150}, {}),
        ({"text": "<p>x" + " " * 300, "format": "html"}, {"max_html_bytes": 200}),
        ({"text": "<p>x" + " " * 30, "format": "html"}, {"max_html_bytes": 20}),
        ({"text": "<p>" * 500_001 + "x", "format": "html"}, {}),
    ],
)
def test_only_markup_may_pass_the_limit_of_a_document(fields, settings):
    with pytest.raises(DocumentError) as refusal:
        DocumentReader(max_bytes=100, **settings).parse(json.dumps(fields).encode(), 0)
    assert refusal.value.code == "too_large"


def test_a_document_keeps_its_own_fields_over_those_of_its_page():
    fields = {"text": page("<p>Fog."), "format": "html", "title": "Fog &amp; <i>rain</i>", "lang": "cy"}
    document = as_plain_text(DocumentReader().complete(fields, 0))
    assert (document.title, document.lang) == ("Fog & rain", "cy")


@pytest.mark.parametrize(
    ("format", "html_as", "is_whole", "keeps_comments"),
    [
        ("html", None, True, False),
        ("html", None, False, True),
        ("html", "fragment", True, True),
        ("html", "page", False, False),
        ("html-page", "fragment", False, False),
        ("html-fragment", None, True, True),
    ],
)
def test_a_user_can_choose_either_path(format, html_as, is_whole, keeps_comments):
    html = PAGES["comment thread"] if is_whole else PAGES["comment thread"].partition("</header>")[2]
    document = DocumentReader(html_as=html_as).complete({"text": html, "format": format}, 0)
    assert ("cousin" in as_plain_text(document).text) == keeps_comments


STORY_TAG = "<description>The story.</description>"


@pytest.mark.parametrize(
    "entry",
    [
        f"{STORY_TAG}<media:content><media:description>A gull.</media:description></media:content>",
        f'<media:description type="plain">A gull.</media:description>{STORY_TAG}',
        f'{STORY_TAG}<m:description xmlns:m="http://search.yahoo.com/mrss/">A gull.</m:description>',
        f"<itunes:summary>A podcast.</itunes:summary>{STORY_TAG}<itunes:summary/>",
        f"{STORY_TAG}<content:encoded><![CDATA[<img src=a.jpg>]]></content:encoded>",
        '<summary>The story.</summary><content type="application/pdf">JVBERi0xLjQ=</content>',
        f"{STORY_TAG}<info_detail>A stray element.</info_detail>",
        '<summary>The story.</summary><content type="text/html" src="a.html"/>',
        '<media:group><media:description type="html">The &lt;b>story.</media:description></media:group>',
    ],
)
def test_an_attachment_never_replaces_the_story(read, entry):
    [document] = read(rss(f"<item><title>Pier</title>{entry}</item>"), "f.rss")
    assert (document.title, document.text) == ("Pier", "The story.")


def test_a_bare_ampersand_stays_as_it_is(read):
    entry = "<title>K&T wins</title><link>/a?b=1&c=2</link>"
    entry += "<description>R&D &eacute; <![CDATA[Q&A &lt;]]></description>"
    [document] = read(rss(f"<item>{entry}</item>"), "f.rss")
    assert (document.title, document.url, document.text) == ("K&T wins", "/a?b=1&c=2", "R&D é Q&A <")


@pytest.mark.parametrize(("name", "indent"), [("f.json", None), ("f.json", 2), ("feed", 2), ("f.rss", None)])
def test_json_feed(read, name, indent):
    first, second = read(json.dumps(JSON_FEED, indent=indent), name)
    assert (first.id, first.title, first.text, first.source, first.lang) == (
        "7",
        "The <b> tag",
        "Whole.",
        "Wire",
        "en",
    )
    assert first.meta == {"url": first.url, "published": first.published}
    assert (first.url, first.published) == ("https://wire.example/7", "2024-03-04T06:00:00+01:00")
    assert (second.title, second.text, second.lang) == (None, "1 < 2", "cy")


def test_a_document_that_speaks_of_json_feed_is_a_document(read):
    assert read('{"text": "See jsonfeed.org.", "items": []}', "f.jsonl")[0].text == "See jsonfeed.org."


_PIECES = """<item> </item> <title> </title> <link> </link> <guid> <description> </description>
<media:description> <content> <pubDate>0000-00-00</pubDate> <ttl>
 <![CDATA[ ]]> <!-- & &#0; &#xD800; &é; http://[ <b> fog"""


@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=3), max_size=25).map("".join))
def test_any_feed_gives_documents_or_messages(middle):
    with suppress(DocumentError):
        for entry in parse_feed(rss(f"<item>{middle}</item>")).entries:
            assert (
                isinstance(entry, DocumentError) or Record("f", entry).document(DocumentReader()).text.strip()
            )
