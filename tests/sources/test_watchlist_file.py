import gzip

import pytest

from stream_app.errors import UserError
from stream_app.sources.watchlist_file import read_terms

NAMES = ["Ada Quill", "Moreau, Zoé", 'נתב"ג', "#harbour"]
CLEAN = "\n".join(NAMES)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        f"\n{CLEAN}\n\n{CLEAN}\n".replace("\n", " \t\n\u00a0").encode(),
        'Ada Quill\n"Moreau, Zoé"\n"נתב""ג"\n#harbour\n'.encode(),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
    ids=["clean", "windows", "utf-16", "untidy", "spreadsheet", "gzip"],
)
def test_a_file_as_people_save_it_gives_the_same_names(tmp_path, content):
    (tmp_path / "names").write_bytes(content)
    assert read_terms(tmp_path / "names", None) == NAMES


def test_another_encoding_can_be_named(tmp_path):
    (tmp_path / "names").write_bytes("Zoé".encode("cp1252"))
    assert read_terms(tmp_path / "names", "cp1252") == ["Zoé"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Zoé".encode("cp1252"), "--encoding"),
        (b"\n \n", "holds no names"),
        (b"Ada\nQuill\tanalyst\n", "names:2: a tab"),
        (b"a\n" * 600_000, "limited to"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
    ],
    ids=["encoding", "empty", "columns", "large", "cut"],
)
def test_a_file_that_is_no_list_of_names_is_refused(tmp_path, content, cause):
    (tmp_path / "names").write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read_terms(tmp_path / "names", None)
