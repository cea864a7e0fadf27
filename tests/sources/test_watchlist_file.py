import gzip

import pytest

from stream_app.errors import UserError
from stream_app.focus.entries import Entry, Term
from stream_app.sources import watchlist_file
from stream_app.sources.watchlist_file import format_table, read_entries

NAMES = ["Ada Quill", "Moreau, Zoé", 'נתב"ג', "name"]
CLEAN = "\n".join(NAMES)
TABLE = """name,aliases,exclude,with,match,list
Velmar Holdings,Velmar|Велмар,Velmar Street,,,acme
WHO,,,,case,health
"Moreau, Zoé",,,car|recall,,
"""
ENTRIES = [
    Entry("Velmar Holdings", ["Velmar", "Велмар"], ["Velmar Street"], list="acme"),
    Entry("WHO", match="case", list="health"),
    Entry("Moreau, Zoé", with_=["car", "recall"]),
]


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def read(tmp_path, warnings):
    def read(content, name="names", encoding=None, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_entries(tmp_path / name, encoding, warnings.append, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        f"\n{CLEAN}\n\n{CLEAN}\n".replace("\n", " \t\n\u00a0").encode(),
        'Ada Quill\n"Moreau, Zoé"\n"נתב""ג"\nname\n'.encode(),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
    ids=["clean", "windows", "utf-16", "untidy", "spreadsheet", "gzip"],
)
def test_a_plain_list_as_people_save_it_gives_the_same_terms(read, warnings, content):
    assert (read(content), warnings) == (list(map(Term, NAMES)), [])


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        "sep=;\n" + TABLE.replace(",", ";").replace('"Moreau; Zoé"', "Moreau, Zoé"),
        TABLE.replace(",", "\t").replace("Moreau\t", "Moreau,").encode("utf-16"),
        TABLE.replace("name,aliases", " Name , ALIASES").replace("case", "Case").replace("|", " | "),
        "\n,,,,,\n" + TABLE.replace("\n", ",,\n,,,,,\n\n"),
        TABLE + TABLE,
        TABLE.replace("Velmar|Велмар", '"Velmar\nВелмар"'),
    ],
    ids=["clean", "windows", "semicolons", "tabs", "untidy", "empty", "twice", "line-in-cell"],
)
def test_a_table_as_people_save_it_gives_the_same_entries(read, warnings, content):
    assert (read(content), warnings) == (ENTRIES, [])


def test_a_table_of_one_column_takes_each_line_whole(read):
    assert read('Name\nMoreau, Zoé\n"Quill, Ada"\n') == [Entry("Moreau, Zoé"), Entry("Quill, Ada")]


def test_flags_are_for_the_rows_that_do_not_say(read):
    found = read("name,list,focus\nAda,,\nBo,own,no\n", focus=True, list_name="acme")
    assert found == [Entry("Ada", list="acme", focus=True), Entry("Bo", list="own")]
    assert read("Ada\n", list_name="acme") == [Entry("Ada", list="acme")]


def test_a_table_is_written_as_it_is_read_and_holds_no_formula(read):
    entries = [*ENTRIES, Entry("=cmd()", ["@ada"], focus=True), Entry("'t Hart")]
    assert read(table := format_table(entries)) == entries
    assert "'=cmd(),'@ada" in table


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Ada\nApple -pie\n", "names:2: 'Apple -pie': this excludes nothing"),
        ("Владимир* Путин*\n", "* works only at the very end"),
        ("Apple AND iPhone\n", "requires nothing"),
        ("Apple OR Google\n", "one phrase"),
        ("Wom?n\n", "wildcards"),
        ("<b>Ada</b>\n", "HTML is not read"),
        ("name,list\nAda,acme\nBo,Acme\n", "two different lists"),
        ("#people\n", "# is ignored"),
        ("name,aliases\nAda,Quill; A. Quill\n", "put | between values"),
        ("name,alias\nAda,Quill\n", "not read: alias"),
        ("Clients\nname,list\nAda,acme\n", "lines above this header"),
    ],
)
def test_what_may_not_mean_what_it_says_is_named(read, warnings, content, cause):
    assert read(content)
    assert len(warnings) == 1 and cause in warnings[0]


def test_ordinary_names_give_no_warning(read, warnings):
    read("Jean-Luc\nVelmar - North\nC#\nC++\nYahoo!\nSALT AND PEPPER LTD\nferr*\nWho Wants More?\n")
    assert warnings == []


@pytest.mark.parametrize("content", ["# people\nAda\n", "name,list\n# people, and more, here\nAda,\n"])
def test_a_comment_is_skipped_and_named(read, warnings, content):
    assert [each.name for each in read(content)] == ["Ada"]
    assert "comment" in warnings[0]


def test_another_encoding_can_be_named(read):
    assert read("Zoé".encode("cp1252"), encoding="cp1252") == [Term("Zoé")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Zoé".encode("cp1252"), "--encoding"),
        (b"\n \n", "holds no names"),
        (b"name,list\n", "holds no names"),
        (b"Ada\nQuill\tanalyst\n", "names:2: a tab"),
        (b"a\n" * 600, "limited to"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-9], "damaged"),
        (b"company,aliases,list\nAda,,\n", "no column is called name"),
        (b"name,list,name\nAda,,\n", "two columns"),
        (b"name,list\nQuill, Ada,acme\n", "names:2: 3 cells under 2 columns"),
        (b"name,list\n\n,acme\n", "names:3: this row has no name"),
        (b"name,match\nAda,fuzzy\n", "names:2: match must be"),
        (b"name,list\nAda\x1b[0m,\n", "names:2: this row has a control character"),
        (b"name,focus\nAda,maybe\n", "yes or no"),
        (b'name,list\n"Ada,a\nBo,b\n', "names:2: broken quoting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused(read, monkeypatch, content, cause):
    monkeypatch.setattr(watchlist_file, "MAX_FILE_CHARS", 1000)
    with pytest.raises(UserError, match=cause):
        read(content)


def test_a_list_s_name_is_the_same_with_composed_or_separate_accents(read):
    assert {entry.list for entry in read("name,list\nAda,caf\u00e9\nBo,cafe\u0301\n")} == {"caf\u00e9"}
