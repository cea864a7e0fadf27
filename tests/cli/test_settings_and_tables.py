import csv
import io
import json

import pytest

from tests.fixtures.workers import run_command

TEXT = "The ferry left. The ferry came back. The ferry left again. The ferry sank."


def test_flags_go_over_variables_and_those_over_the_file(tmp_path, monkeypatch):
    (file := tmp_path / "muse.toml").write_text(
        'broker = "others:1"\nfield = "text=body"\nmax-sentences = 1\ninclude-text = true\nrecords = "a"'
    )

    def sentences(*flags):
        done = run_command(
            None,
            "summarize",
            "--model",
            "lead",
            "--config",
            file,
            *flags,
            stdin=json.dumps({"a": [{"body": TEXT}]}),
        )
        assert json.loads(done.stdout)["text"] == TEXT
        return len(json.loads(done.stdout)["sentences"])

    assert sentences() == 1
    monkeypatch.setenv("MUSE_STREAM_MAX_SENTENCES", "2")
    assert (sentences(), sentences("--max-sentences", "3")) == (2, 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("max_words = 5", "did you mean max-words?"),
        ("[worker]\nmax-words = 5", "is a table"),
        ('html = "no"', "true or false"),
        ("max-words = [5]", "a string or a number"),
        ("max-words 5", "not valid TOML"),
    ],
)
def test_a_bad_settings_file_gets_one_line(tmp_path, content, cause):
    (file := tmp_path / "muse.toml").write_text(content)
    done = run_command(None, "summarize", "--config", file, stdin="")
    assert done.returncode == 1
    assert [cause in line for line in done.stderr.splitlines()] == [True]


def test_csv_comes_in_and_goes_out_with_no_cell_that_is_a_formula():
    done = run_command(
        None, "summarize", "--csv", stdin='id;text;source\n@a;"=SUM(A1) is ""due"", שלום.";+wire\n'
    )
    assert done.stdout.startswith("\ufeff")
    [row] = csv.DictReader(io.StringIO(done.stdout[1:]))
    assert (row["id"], row["summary"], row["source"]) == ("'@a", '\'=SUM(A1) is "due", שלום.', "'+wire")
    assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())
