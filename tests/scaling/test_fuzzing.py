"""Damaged input gives a result or a UserError, never another exception. FUZZ_EXAMPLES sets a longer run."""

import json
import os
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stream_app import Watchlist, load_model, summarize
from stream_app.errors import UserError
from stream_app.messages.control import parse_control
from stream_app.messages.reader import DocumentReader
from stream_app.pipeline import Pipeline
from stream_app.polling.subscriptions import read_subscriptions
from stream_app.sources.files import Files
from stream_app.sources.watchlist_file import read_entries
from stream_app.training.corpora.reader import CorpusReader
from tests.fixtures.control import publication

TEXT = "The Velmar ferry left at dawn. Fog closed the strait by noon."
DOCUMENT = {"id": 1, "title": "Fog", "text": TEXT, "published": "2024-05-01T10:00:00Z", "meta": {"a": [1.5]}}
RECORD = json.dumps(DOCUMENT | {"options": {"query": '"the strait" fog*', "max_words": 9}}).encode()
FILES = {
    "a.jsonl": RECORD + b"\n" + RECORD,
    "a.json": b"[\n" + RECORD + b",\n" + RECORD + b"]",
    "feed.json": json.dumps(
        {"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "content_html": f"<p>{TEXT}"}]}
    ).encode(),
    "a.rss": f"""<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>Wire</title><item>
        <title>Fog &amp; ferry</title><link>https://example.org/1</link><pubDate>Wed, 01 May 2024 10:00:00 GMT
        </pubDate><description><![CDATA[<p>{TEXT}</p>]]></description></item></channel></rss>""".encode(),
    "a.html": f"""<html lang="en"><meta charset="utf-8"><title>Fog</title>
        <link rel="canonical" href="//a.example/1">
        <script type="application/ld+json">{{"@type": "NewsArticle", "datePublished": "2024-05-01"}}</script>
        <article><h1>Fog</h1><p>{TEXT}</p><table><tr><td colspan="2">4</table></article>""".encode(),
}
TABLE = b'name,aliases,exclude,with,match,list\n"Velmar, Ltd",Velmar|Vel*,Velmar Street,ferry,case,acme\n'
FEED_LISTS = {
    "feeds.opml": b'<opml><body><outline><outline xmlUrl="https://a.example:8443/rss?a=1"/></outline></body></opml>',
    "feeds.txt": b"# Wires\nhttps://reader:word@a.example/rss 5m\nfeed://b.example/atom\n",
}
CORPUS = f'id,title,text,summary 1\n1,Fog,"{TEXT}",Fog closed it.\n2,Sun,"{TEXT}","It ""left""."\n'.encode()
TOKENS = [
    *(bytes([byte]) for byte in b'\0\xff\r\n"\\{}[],:|*<>&-0'),
    b"null",
    b"1e999",
    b"\\ud800",
    b"9" * 30,
]
TOKENS += [b"\xef\xbb\xbf", b"<!--", b"]]>", b"&#xD800;", b"[" * 2000, "\u202e🇫🇷".encode()]

PIPELINE = Pipeline(load_model("default"))
fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)))


@st.composite
def damaged(draw, sample):
    data = bytearray(sample)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 12))] = draw(st.sampled_from(TOKENS) | st.binary(max_size=3))
    return bytes(data)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@fuzz
@given(damaged(RECORD))
def test_a_record(value):
    with suppress(UserError):
        assert PIPELINE.run(DocumentReader().parse(value, 1)).message["summary"]


@pytest.mark.parametrize("name", FILES)
@fuzz
@given(st.data())
def test_a_file_of_documents(folder, name, data):
    (folder / name).write_bytes(data.draw(damaged(FILES[name])))
    for record in Files().records([folder / name]):
        with suppress(UserError):
            assert PIPELINE.run(record.document(DocumentReader())).message["summary"]


@fuzz
@given(damaged(TABLE))
@example(b"\x1f\x8b" + TABLE)
def test_a_watchlist_file(folder, content):
    (folder / "names.csv").write_bytes(content)
    with suppress(UserError):
        entries = read_entries(folder / "names.csv", None, lambda warning: None)
        assert summarize(TEXT, "lead", watchlist=Watchlist(entries))["summary"]


@fuzz
@given(
    damaged(json.dumps(publication("a")).encode()) | damaged(b'{"type": "watchlist", "terms": ["a b", "c"]}')
)
def test_a_control_message(value):
    with suppress(UserError):
        assert parse_control(value).type


@pytest.mark.parametrize("name", FEED_LISTS)
@fuzz
@given(st.data())
def test_a_list_of_feeds(folder, name, data):
    (folder / name).write_bytes(data.draw(damaged(FEED_LISTS[name])))
    with suppress(UserError):
        feeds, _ = read_subscriptions([str(folder / name)], None)
        assert all(feed.name.startswith("http") for feed in feeds)


@fuzz
@given(damaged(CORPUS))
@example(b"text,summary\n,Fog closed it.\n")
def test_a_corpus_gives_examples_or_says_why_not(folder, content):
    (folder / "corpus.csv").write_bytes(content)
    problems = []
    with suppress(UserError):
        assert CorpusReader(problems.append).read([folder / "corpus.csv"]) or problems
