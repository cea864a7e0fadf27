import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app.errors import DocumentError, UserError
from stream_app.messages.html_document import as_plain_text
from stream_app.messages.reader import DocumentReader
from stream_app.sources import json_files
from stream_app.sources.files import Files

DOCUMENTS = [
    {"text": 'One "}" ,[ \\'},
    {"text": "שתיים\u2028。", "meta": {"a": [1, {"b": 2}]}},
    {"text": "Three"},
]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in DOCUMENTS)
RSS = """<?xml version="1.0" encoding="{encoding}"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>
<title>Wire</title><language>fr</language>
<item><guid isPermaLink="false">a</guid><title>Thé &amp; café</title><link>https://example.org/a</link>
<description>Short.</description><content:encoded><![CDATA[<p>Entière.</p>]]></content:encoded></item>
<item><title>Only a title</title></item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title>
<entry><id>urn:a</id><title type="html">&lt;b&gt;A&lt;/b&gt; &amp;amp; B</title>
<updated>2024-01-02T00:00:00Z</updated>
<content type="text">1 &lt; 2</content></entry></feed>"""


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save content, and read it back as documents and as "place: cause" strings."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(content, name="f.jsonl", **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return outcomes((tmp_path / name).relative_to(tmp_path), **settings)

    return save_and_read


def outcomes(path, **settings):
    results = []
    for record in Files(**settings).records([path]):
        try:
            results.append(record.document(DocumentReader(), name_file=False))
        except DocumentError as error:
            results.append(f"{record.place}: {error}")
    return results


def texts(results):
    return [each.split(": ")[0] if isinstance(each, str) else each.text for each in results]


@pytest.mark.parametrize(
    "content",
    [
        LINES.rstrip(),
        LINES.replace("\n", "\r\n"),
        LINES.replace("\n", "\r"),
        "\n \n" + LINES.replace("\n", "\n\n\t\n"),
        "\ufeff" + LINES.replace("\n", "\n\ufeff", 1),
        LINES.encode("utf-16"),
        gzip.compress(LINES.encode("utf-8-sig")),
        json.dumps(DOCUMENTS),
        json.dumps(DOCUMENTS, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
        "[\n" + LINES.replace("\n", ",\n") + "]",
        json.dumps(DOCUMENTS[:1]) + "\n" + json.dumps(DOCUMENTS[1:]),
        "\n".join(json.dumps(each, indent=0) for each in DOCUMENTS),
        LINES.replace('{"text": ', '{"lang": null,\n "text": '),
    ],
    ids=range(13),
)
@pytest.mark.parametrize("name", ["f.json", "f"])
def test_every_way_of_saving_json_gives_the_same_documents(read, content, name):
    assert texts(read(content, name)) == [each["text"] for each in DOCUMENTS]


@given(
    st.lists(st.text('ab\\"{}[],\n é', min_size=1), min_size=1, max_size=4),
    st.integers(8, 30),
    st.sampled_from([None, 1]),
)
def test_an_array_is_split_wherever_its_pieces_end(tmp_path_factory, words, piece_chars, indent):
    path, documents = tmp_path_factory.getbasetemp() / "pieces.json", [{"text": word} for word in words]
    path.write_text(json.dumps(documents, indent=indent))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "PIECE_CHARS", piece_chars)
        assert [record.fields() for record in Files().records([path])] == documents


@pytest.mark.parametrize(
    "bad",
    [b'{"text": "cut', b'{"id": 1,', b"{", b"[1, 2]", b"[[[[", b"oops", b'{"text": "\xff"}', b"x" * 200_000],
    ids=lambda bad: repr(bad[:14]),
)
def test_a_bad_line_is_named_and_spoils_no_other(read, bad):
    results = read(b'%s\n{"text": "A"}\n\n%s\n{"text": "B"}' % (bad, bad), max_bytes=100)
    assert texts(results) == ["f.jsonl, line 1", "A", "f.jsonl, line 4", "B"]
    assert [results[1].id, results[3].id] == [2, 5]


def test_a_bad_item_of_an_array_is_named_and_spoils_no_other(read):
    results = read(
        '[{"text": "A"},\n5,\n{"text": oops},\n{"text": "%s"}, {"text": "B"}]' % ("x" * 99), max_bytes=50
    )
    assert texts(results) == ["A", *(f"f.jsonl, line {n}, item {n}" for n in (2, 3, 4)), "B"]
    assert results[-1].id == 5


def test_junk_around_an_array_is_named_and_does_not_hide_it(read):
    results = read(f"```json\n{json.dumps([{'text': 'A'}], indent=2)}\n```\n")
    assert texts(results) == ["f.jsonl, line 1", "A", "f.jsonl, line 7, item 2"]


def test_a_stray_zero_byte_does_not_cost_a_text(read):
    assert texts(read("The ferry is late. " * 5 + "\0", "f.txt")) == ["The ferry is late. " * 5 + "\0"]


@pytest.mark.parametrize("ending", ["", ",", ', {"text": "B'])
def test_an_array_that_is_cut_short_is_reported(read, ending):
    first, problem = read('[{"text": "A"}' + ending)
    assert first.text == "A"
    assert "the file ends inside" in problem


def test_the_size_limit_is_exact_and_leaves_out_the_line_end(read):
    assert texts(read('{"text":"é"}\r\n{"text":"éa"}\r\n', max_bytes=13)) == ["é", "f.jsonl, line 2"]


@pytest.mark.parametrize("content", ["", "\n\n", "[]", "[\n]\n"])
def test_an_empty_file_has_no_records(read, content):
    assert read(content) == []


def test_damaged_gzip_keeps_what_came_before(read):
    lines = "".join(f'{{"text": "Item {number}"}}\n' for number in range(5000))
    *documents, problem = read(gzip.compress(lines.encode())[:-30], "f.jsonl.gz")
    assert len(documents) > 4000
    assert problem == "f.jsonl.gz: the gzip data is damaged or cut short"


@pytest.mark.parametrize(("name", "content"), [("f.txt", "Привет"), ("f.jsonl", '{"text": "Привет"}')])
def test_another_encoding_must_be_named(read, name, content):
    assert "--encoding" in read(content.encode("cp1251"), name)[0]
    assert texts(read(content.encode("cp1251"), name, encoding="cp1251")) == ["Привет"]


def test_utf16_text_without_a_mark_is_not_misread(read):
    assert "--encoding" in read("Привет мир".encode("utf-16-le"), "f.txt")[0]


@pytest.mark.parametrize("name", ["klingon", "base64"])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(UserError, match=name):
        Files(encoding=name)


def test_a_text_file_is_one_document(read):
    [document] = read("\ufeffOne.\r\n\r\nTwo.", "Story.TXT")
    assert (document.id, document.text, document.format) == ("Story.TXT", "One.\n\nTwo.", "text")
    assert "limit of 3 bytes" in read("Four", "f.txt", max_bytes=3)[0]


@pytest.mark.parametrize("name", ["f.html", "page"])
def test_a_page_gives_its_title(read, name):
    [document] = read("<!DOCTYPE html><title>A &amp;\n B</title><p>Hi", name)
    assert (as_plain_text(document).title, document.format) == ("A & B", "html")


def test_a_file_of_another_kind_gets_one_message(read):
    [problem] = read("Some words\nand more\n", "f.log")
    assert "--plain-text" in problem
    assert texts(read("A\nB", "f.log", plain_text=True)) == ["A\nB"]


def test_a_folder_is_read_in_order_and_tells_what_it_skips(tmp_path):
    for name in ("b.txt", "a.txt", "sub/c.txt", ".hidden.txt", ".git/d.txt", "photo.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    skipped = []
    assert texts(outcomes(tmp_path, on_skip=skipped.append)) == ["a.txt", "b.txt", "sub/c.txt"]
    assert skipped == [tmp_path / "photo.jpg"]


def test_an_empty_folder_and_a_missing_file_are_reported(tmp_path):
    assert "has no file" in outcomes(tmp_path)[0]
    assert "No such file" in outcomes(tmp_path / "gone.txt")[0]
    assert "too long" in outcomes(tmp_path / ("x" * 300))[0]


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
@pytest.mark.parametrize("name", ["f.xml", "feed"])
def test_rss_entries_become_documents(read, encoding, name):
    full, bare = read(RSS.format(encoding=encoding).encode(encoding), name)
    assert (full.id, full.title, full.text, full.format) == ("a", "Thé & café", "<p>Entière.</p>", "html")
    assert (full.lang, full.source, full.meta) == ("fr", "Wire", {"url": "https://example.org/a"})
    assert (bare.id, bare.text) == (2, "Only a title")


def test_atom_entries_become_documents(read):
    [entry] = read(ATOM, "f.atom")
    assert (entry.id, entry.title, entry.text, entry.format) == ("urn:a", "A & B", "1 < 2", "text")
    assert entry.meta == {"published": "2024-01-02T00:00:00Z"}


def test_a_feed_in_the_wrong_encoding_is_not_guessed_at(read):
    content = RSS.format(encoding="utf-8").encode("cp1252")
    assert "--encoding" in read(content, "f.rss")[0]
    assert read(content, "f.rss", encoding="cp1252")[0].title == "Thé & café"


def test_a_feed_that_is_cut_short_is_reported(read):
    first, problem = read(RSS.format(encoding="utf-8").partition("<item><title>Only")[0], "f.rss")
    assert first.id == "a"
    assert "cut short" in problem


def test_a_feed_file_that_holds_a_path_is_not_followed(read, tmp_path):
    (tmp_path / "other.atom").write_text(ATOM)
    assert read(str(tmp_path / "other.atom"), "f.rss") == ["f.rss: not an RSS, Atom or JSON feed"]


def test_a_feed_with_entities_is_refused(read):
    assert "entities" in read('<!DOCTYPE feed [<!ENTITY a "aaaa">]>' + ATOM, "f.atom")[0]


def test_a_reference_to_no_character_does_not_cost_a_feed(read):
    [entry] = read(ATOM.replace("1 &lt; 2", "&#55357;&#xDE00;&#99999999999;&#x1F600;"), "f.atom")
    assert entry.text == "\ufffd\ufffd\ufffd😀"


def test_xml_that_defeats_the_parser_gets_one_message(read):
    assert "XML is broken" in read(ATOM.replace("1 &lt; 2", f"&#{'9' * 30};"), "f.atom")[0]
