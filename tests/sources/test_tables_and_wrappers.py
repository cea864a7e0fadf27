import json

import pytest

from stream_app.errors import DocumentError
from stream_app.messages.reader import DocumentReader
from stream_app.sources.files import Files


def read(tmp_path, name, content, fields=None, records=None):
    """Each record's id and text, or its line and error."""
    (path := tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    reader, results = DocumentReader(fields or {}), []
    for record in Files(fields=reader.fields, records_path=records).records([path]):
        try:
            document = record.document(reader, name_file=False)
            results.append((document.id, document.text))
        except DocumentError as error:
            results.append((record.line, str(error)))
    return results


@pytest.mark.parametrize(
    "content",
    [
        'id,text\na,"One, two.\nThree."\nb,Four.\n',
        '\ufeffExport of Monday\r\n\r\nID ; Text ;\r\na;"One, two.\r\nThree.";\r\n;;\r\nb; Four.;\r\n',
        'id\ttext\na\t"One, two.\nThree."\nid\ttext\nb\tFour.'.encode("utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, "news.csv", content) == [("a", "One, two.\nThree."), ("b", "Four.")]


def test_a_table_without_an_extension_is_known_by_its_header(tmp_path):
    fields = {"text": ["Teaser", "full text"]}
    content = "Full Text,teaser,title\nLong.,Short.,\n,Short.,\n,,Flash\n"
    assert read(tmp_path, "export", content, fields) == [(2, "Long."), (3, "Short."), (4, "Flash")]


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        ("body\nA.", {}, "no column is named 'text'"),
        ("text\nA.", {"title": "head"}, "no column is named 'head'"),
        ("text,Text\nA.,B.", {}, "two columns are named 'text'"),
        ("id,text\n1,A, B.", {}, "3 cells under 2 columns"),
        ('id,text\n1,"A.\n2,B.', {}, "line 2: broken quoting"),
        (b"id,text\n1,caf\xe9", {}, "--encoding"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, content, fields, cause):
    [(_, message)] = read(tmp_path, "news.csv", content, fields)
    assert cause in message


def test_a_folder_skips_a_table_that_holds_no_documents(tmp_path):
    (tmp_path / "index.csv").write_text("file,date\na.txt,2024\n")
    (tmp_path / "news.csv").write_text("text\nA.\n")
    skipped = []
    assert [each.fields() for each in Files(on_skip=skipped.append).records([tmp_path])] == [{"text": "A."}]
    assert skipped == [tmp_path / "index.csv"]


@pytest.mark.parametrize("indent", [None, 2])
def test_only_the_array_at_the_path_is_read(tmp_path, indent):
    decoy = [{"text": "No."}]
    page = {
        "items": decoy,
        "note": 'a: [{"',
        "data": {"x": {"items": decoy}, "items": [{"text": "A ]."}, {"text": "B."}], "y": decoy},
    }
    content = f"{json.dumps(page, indent=indent)}\n" * 2
    assert read(tmp_path, "p.json", content, records="data.items") == list(enumerate(["A ].", "B."] * 2, 1))


def test_a_wrapper_without_the_array_or_without_its_end_is_reported(tmp_path):
    content = '{"items": []}\n{"error": "slow down"}\n{"items": [{"text": "A."}, {"text": "B'
    missing, first, (line, cause) = read(tmp_path, "p.jsonl", content, records="items")
    assert (missing, first, line) == ((2, "no array at 'items' (--records)"), (1, "A."), 3)
    assert "the file ends inside" in cause


def test_a_wrapper_read_without_the_flag_names_it(tmp_path):
    wrapper = {"links": [{"href": "next"}], "data": {"articles": [{"body": "One."}]}}
    [(_, problem)] = read(tmp_path, "a.json", json.dumps(wrapper), {"text": "body"})
    assert "'data.articles', add --records" in problem
