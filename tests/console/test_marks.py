import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from stream_app.console.marking.database import FORMAT
from stream_app.console.marking.documents import MarkingDocument, WordLimits
from stream_app.console.marking.export import assess, export
from stream_app.console.marking.importing import import_corpus
from stream_app.console.marking.store import MarkStore
from stream_app.errors import UserError
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.document import Document
from stream_app.training.corpora.reader import CorpusReader
from tests.fixtures.requirements import ROOT

TEXT = "Red boats sail north. Green carts roll south. Blue kites fly east. Grey mules walk west."


def sheet_of(text, **fields):
    return MarkingDocument.of(analyze_document(Document(text=text, **fields)))


SHEET = sheet_of(TEXT, id=7, title="Ways 🧭", lang="en")


@pytest.fixture
def store(tmp_path):
    store = MarkStore(tmp_path / "marks.sqlite", WordLimits(5, 12))
    store.add([SHEET])
    return store


def mark(store, assessor, *chosen):
    for sentence in chosen:
        store.choose(SHEET.key, assessor, sentence, True)
    return store.finish(SHEET.key, assessor, list(chosen))


def test_assessors_and_tabs_that_work_at_once_lose_nothing(store):
    sheet = sheet_of(" ".join(f"Boat number {n} sailed." for n in range(12)))
    store.add([sheet])
    clicks = [(name, n) for n in range(12) for name in ("Ada", "Bo")]
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda click: store.choose(sheet.key, *click, True), clicks))
    reopened = MarkStore(store.path, store.limits)
    assert [reopened.open(sheet.key, name)[1].chosen for name in ("Ada", "Bo")] == [list(range(12))] * 2


def test_finishing_needs_the_right_length_and_an_up_to_date_page(store):
    with pytest.raises(UserError, match="has 4 words, and needs 5 to 12"):
        mark(store, "Ada", 0)
    with pytest.raises(UserError, match="another tab"):
        mark(store, "Ada", 1, 2)
    with pytest.raises(UserError, match="has 16 words"):
        mark(store, "Ada", 0, 1, 2, 3)
    assert store.marked() == []


def test_a_finished_extract_changes_only_after_it_is_opened_again(store):
    mark(store, "Ada", 0, 1)
    with pytest.raises(UserError, match="is finished"):
        store.choose(SHEET.key, "Ada", 2, True)
    assert store.queue("Ada")["finished"]["count"] == store.queue("Bo")["open"]["count"] == 1
    store.reopen(SHEET.key, "Ada")
    assert store.choose(SHEET.key, "Ada", 2, True) == ([0, 1, 2], False)
    assert store.marked() == []


def test_a_name_is_one_person_however_it_is_typed(store):
    store.choose(SHEET.key, "Zoë  Vale", 0, True)
    store.choose(SHEET.key, " ZOE\u0308 vale", 1, True)
    store.finish(SHEET.key, "zoë vale", [0, 1])
    assert store.marked()[0].extracts == {"Zoë Vale": [0, 1]}


def test_a_text_is_added_once_and_stays_while_it_has_marks(store):
    assert store.add([sheet_of(TEXT, id="again")]) == 0
    store.choose(SHEET.key, "Ada", 0, True)
    with pytest.raises(UserError, match="has marks"):
        store.set_removed(SHEET.key, True)
    store.choose(SHEET.key, "Ada", 0, False)
    store.set_removed(SHEET.key, True)
    assert [group["count"] for group in store.queue("Ada").values()] == [0, 0, 1]
    with pytest.raises(UserError, match="removed"):
        store.choose(SHEET.key, "Ada", 0, True)
    assert (store.add([SHEET]), store.is_removed(SHEET.key)) == (1, False)


def test_a_renamed_assessor_keeps_their_marks_and_cannot_take_another_s(store):
    mark(store, "Adda", 0, 1)
    mark(store, "Bo", 2, 3)
    store.decide("Adda", False)
    store.rename("adda", "ada")
    store.rename("ada", "Ada")
    with pytest.raises(UserError, match="same documents"):
        store.rename("Ada", "BO")
    assert (store.marked()[0].extracts, store.decisions()) == ({"Ada": [0, 1], "Bo": [2, 3]}, {"Ada": False})


def test_two_spellings_of_a_name_become_one_assessor(store):
    store.add([other := sheet_of("Another text.")])
    mark(store, "Ada", 0, 1)
    store.choose(other.key, "Adda", 0, True)
    store.rename("Adda", "Ada")
    assert [store.open(key, "Ada")[1].chosen for key in (SHEET.key, other.key)] == [[0, 1], [0]]


@pytest.mark.parametrize(
    ("opening", "title"),
    [("# Old pier\n\n", "Old pier"), ("\n## In C# ##\r\n", "In C#"), ("# In C#\n", "In C#"), ("#1 ", None)],
)
def test_a_markdown_heading_becomes_the_title(tmp_path, opening, title):
    (file := tmp_path / "pier.md").write_bytes(f"{opening}The pier is old.".encode())
    store = MarkStore(tmp_path / "marks.sqlite", WordLimits(5, 12))
    import_corpus(store, [file], pytest.fail)
    document, _ = store.open(store.queue("Ada")["open"]["documents"][0]["key"], "Ada")
    assert (document.title, document.text) == (title, f"{'' if title else opening}The pier is old.")


@pytest.mark.parametrize(
    ("asked", "eased"), [((5, 12), (5, 12)), ((9, 11), (8, 11)), ((2, 3), (2, 4)), ((95, 100), (1, 100))]
)
def test_limits_are_eased_only_where_no_extract_could_meet_them(asked, eased):
    assert SHEET.limits(WordLimits(*asked)) == eased


def test_the_export_leaves_out_whoever_agrees_less_than_half_and_trains_as_it_is(store, tmp_path):
    for name, chosen in {"Ada": (0, 1), "Bo": (0, 1), "Cy": (2, 3)}.items():
        mark(store, name, *chosen)
    agreement = {name: each.agreement for name, each in assess(store.marked(), {}).items()}
    assert agreement == {"Ada": 1, "Bo": 1, "Cy": 0}
    (file := tmp_path / "marks.jsonl").write_bytes(export(store.marked(), {}))
    (example,) = CorpusReader(pytest.fail).read([file], needs=["summaries"])
    assert example.summaries == ("Red boats sail north.\nGreen carts roll south.",) * 2
    assert (example.text.source, example.text.title, example.analyzed.document.id) == (TEXT, "Ways 🧭", 7)
    everyone = json.loads(export(store.marked(), {}, everyone=True))["assessors"]
    assert everyone[2] == {"name": "Cy", "agreement": 0, "sentences": [2, 3]}


def test_one_careless_assessor_does_not_take_the_others_out_and_a_person_can_overrule(store):
    def verdicts():
        assessors = assess(store.marked(), store.decisions()).values()
        return [(each.kept, each.agreement and round(each.agreement, 2)) for each in assessors]

    for name, chosen in {"Ada": (0, 1), "Bo": (0, 2), "Cy": (3,)}.items():
        mark(MarkStore(store.path, WordLimits(1, 12)), name, *chosen)
    assert verdicts() == [(True, 0.5), (True, 0.5), (False, 0)]
    for name in ("Ada", "Bo", "Cy"):
        store.decide(name, True)
    assert verdicts() == [(True, 0.33), (True, 0.33), (True, 0)]
    store.decide("Ada", False)
    store.decide("Cy", None)
    assert verdicts() == [(False, 0.5), (True, None), (False, 0)]


def test_marks_in_format_1_are_migrated_whole(tmp_path):
    def contents():
        with closing(sqlite3.connect(path)) as database:
            tables = ("documents", "assessors", "extracts")
            rows = [database.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
            return database.execute("PRAGMA user_version").fetchone()[0], *rows

    shutil.copy(ROOT / "tests/compatibility/releases/26ad15b/marks.db", path := tmp_path / "marks.sqlite")
    version, documents, assessors, extracts = contents()
    assert (version, len(documents), len(assessors), len(extracts)) == (1, 2, 2, 4)
    store = MarkStore(path, WordLimits(5, 12))
    assert store.decisions() == {}
    assert contents() == (2, [(*row, 0) for row in documents], [(*row, None) for row in assessors], extracts)
    store.decide("Bo", False)
    assert store.decisions() == {"Bo": False}


def test_a_lone_assessor_is_kept(store):
    mark(store, "Ada", 0, 3)
    assert json.loads(export(store.marked(), {}))["assessors"][0]["agreement"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (f"PRAGMA user_version = {FORMAT + 1}", f"format {FORMAT + 1}"),
        ("PRAGMA application_id = 0", "another program"),
    ],
)
def test_a_file_of_another_format_is_refused_and_left_alone(store, change, cause):
    with closing(sqlite3.connect(store.path)) as database:
        database.execute(change)
    before = store.path.read_bytes()
    with pytest.raises(UserError, match=cause):
        store.add([sheet_of("Another text.")])
    assert store.path.read_bytes() == before
