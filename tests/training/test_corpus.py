import gzip
import json

import pytest

from stream_app.training.corpora.reader import CorpusReader

FERRY = "The ferry left at dawn, with 40 cars. It was back by noon."
MILL = 'The mill reopened. "It is café season," the miller said.'


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(*paths, needs=("summaries",), **settings):
    problems = []
    examples = CorpusReader(problems.append, **settings).read(paths, needs)
    return examples, problems


def contents(examples):
    return [(example.text.source, example.summaries) for example in examples]


def test_bad_records_are_named_and_the_rest_are_read(tmp_path):
    good = lines({"text": FERRY, "summaries": ["A ferry."], "headlines": ["Ferry"], "lang": "en-GB"})
    bad = "{oops\n" + lines({"text": MILL}, {"text": MILL, "summaries": [3]}, {"summaries": ["No text."]})
    write(tmp_path, {"news.jsonl.gz": gzip.compress((bad + good).encode())})
    [example], problems = read(tmp_path / "news.jsonl.gz")
    assert (example.corpus, example.language, example.headlines) == ("news", "en", ("Ferry",))
    causes = {1: "JSON", 2: "has no summaries", 3: "list of strings", 4: '"text" is missing'}
    assert len(problems) == 4
    for line, cause in causes.items():
        assert any(f"news.jsonl.gz, line {line}: " in problem and cause in problem for problem in problems)


def test_a_collection_without_references_is_read_only_when_none_are_needed(tmp_path):
    write(tmp_path, {"a.jsonl": lines({"text": FERRY}, {"text": MILL}), "b/c.txt": FERRY})
    assert len(read(tmp_path / "a.jsonl", tmp_path / "b", needs=())[0]) == 3
    assert read(tmp_path / "a.jsonl") == (
        [],
        ["a: no document has summaries; --field summaries=NAME says where they are"],
    )


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.xlsx", "a corpus is JSON Lines"), ("a.jsonl", "holds no document"), ("gone", "No such file")],
)
def test_a_file_that_is_no_corpus_gets_one_line(tmp_path, name, cause):
    _, [problem] = read(write(tmp_path, {"a.xlsx": b"PK", "a.jsonl": "\n"}) / name)
    assert cause in problem


def test_fields_can_be_mapped_and_a_repeated_text_is_one_document(tmp_path):
    records = [{"body": {"text": FERRY}, "abstract": abstract} for abstract in ("One.", "Two.", "One.")]
    write(tmp_path, {"a.jsonl": lines(*records)})
    examples, _ = read(tmp_path / "a.jsonl", fields={"text": "body.text", "summaries": "abstract"})
    assert contents(examples) == [(FERRY, ("One.", "Two."))]


def test_each_file_of_a_folder_is_a_corpus_and_names_stay_apart(tmp_path):
    content = lines({"text": FERRY, "summaries": ["A ferry."]}, {"text": MILL, "summaries": ["A mill."]})
    write(tmp_path, {"train/a.en.jsonl": content, "train/notes.txt": "Mine.", "test/a.en.jsonl": content})
    examples, problems = read(tmp_path / "train", tmp_path / "test")
    assert [example.corpus for example in examples] == ["a.en", "a.en", "test/a.en", "test/a.en"]
    assert not problems


QUOTED_MILL = '"' + MILL.replace('"', '""') + '"'


@pytest.mark.parametrize(
    "content",
    [
        f'text,summary\n"{FERRY}",A ferry.\n{QUOTED_MILL},A mill.\n',
        f"\ufeffSummary 1; Text ;summary_2\r\nA ferry.;{FERRY};\r\n;;\r\n;{QUOTED_MILL};A mill.\r\n",
        f"Our corpus\n\ntext\tsummaries\n{FERRY}\tA ferry.\ntext\tsummaries\n{MILL}\tA mill.".encode(
            "utf-16"
        ),
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, content):
    examples, problems = read(write(tmp_path, {"a.csv": content}) / "a.csv")
    assert (contents(examples), problems) == ([(FERRY, ("A ferry.",)), (MILL, ("A mill.",))], [])


def test_csv_faults_are_named_by_line(tmp_path):
    rows = f'article,gist\n"Two\nlines.",Lines.\n{FERRY},x\n{QUOTED_MILL},A mill.\n"Open,x\nA.,b\n'
    write(tmp_path, {"a.csv": rows.encode("cp1252")})
    fields = {"text": "article", "summaries": "gist"}
    examples, problems = read(tmp_path / "a.csv", fields=fields)
    assert contents(examples) == [("Two\nlines.", ("Lines.",))]
    for problem, cause in zip(
        problems, ["line 4: 3 cells", "line 5: not valid UTF-8", "line 6: broken"], strict=True
    ):
        assert cause in problem
    assert contents(read(tmp_path / "a.csv", fields=fields, encoding="cp1252")[0])[1] == (MILL, ("A mill.",))


@pytest.mark.parametrize(
    ("header", "fields", "cause"),
    [
        ("body,summary", {}, "--field text=COLUMN"),
        ("text,summary", {"summaries": "gist"}, "no column is named 'gist'"),
        ("text,Text", {}, "two columns are named 'text'"),
    ],
)
def test_a_csv_header_that_will_not_do(tmp_path, header, fields, cause):
    _, [problem] = read(write(tmp_path, {"a.csv": f"{header}\na,b\n"}), fields=fields)
    assert cause in problem


@pytest.mark.parametrize(
    "names",
    [
        (
            "body/en/1_body.txt",
            "body/en/10_body.txt",
            "summary/en/1_summary.txt",
            "summary/en/10_summary.txt",
        ),
        (
            "docs/d1/AP1.0240",
            "docs/d1/AP1.0241",
            "models/D1.P.10.T.A.AP1.0240",
            "models/D1.P.10.T.A.AP1.0241",
        ),
        ("News/a/001.txt", "News/b/001.txt", "Summaries/a/001.txt", "Summaries/b/001.txt"),
        ("a/q1.txt", "a/q1-summary.txt", "gold/q1.txt", "gold/q1-summary.txt"),
        ("1.txt", "2.txt", "1.summary.2.txt", "2.summary.txt"),
    ],
)
def test_folders_of_texts_and_summaries(tmp_path, names):
    write(
        tmp_path, {**dict(zip(names, [FERRY, MILL, "A ferry.", "A mill."], strict=True)), "README": "Mine."}
    )
    examples, problems = read(tmp_path)
    assert (sorted(contents(examples)), problems) == ([(FERRY, ("A ferry.",)), (MILL, ("A mill.",))], [])


def test_duc_markup_and_stray_files(tmp_path):
    document = "<DOC>\n<HEAD>Ferry\nback</HEAD>\n<TEXT>\n  Fish &amp; chips.\n  Tea.\n</TEXT>"
    summaries = '<SUM DOCREF="X">Stray.</SUM><SUM TYPE="PERDOC"\nDOCREF="AP1-01">\nLunch.\n</SUM>\n'
    files = {
        "docs/AP1-01": document,
        "docs/AP1-02": MILL,
        "d1a/perdocs": summaries,
        "summaries/AP9.txt": "Lost.",
    }
    [example], problems = read(write(tmp_path, files))
    assert contents([example]) == [("Fish & chips.\n\nTea.", ("Lunch.",))]
    assert example.analyzed.document.title == "Ferry back"
    assert "'X' belongs to no text" in problems[0]
    assert "AP9.txt' belongs to no text" in problems[1]
    assert "AP1-02: the document has no summaries" in problems[2]


def test_the_size_limit_can_be_raised(tmp_path):
    write(tmp_path, {"long.jsonl": lines({"text": FERRY + " " * 1_000_000, "summaries": ["A ferry."]})})
    assert read(tmp_path / "long.jsonl")[0] == []
    assert len(read(tmp_path / "long.jsonl", max_bytes=2_000_000)[0]) == 1
