import unicodedata

import pytest

from stream_app import load_model, summarize
from stream_app.errors import UserError
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.document import Document, Options
from stream_app.messages.summary import MAX_MATCHES
from stream_app.pipeline import Pipeline
from tests.selection.test_selection import MODELS, STORY


def found(text, query):
    return [text[match["start"] : match["end"]] for match in summarize(text, query=query)["matches"]]


def watch(text, terms, **options):
    document = Document(text=text, options=Options(**options))
    return Pipeline(load_model(), watchlist=Watchlist(terms)).run(document).message


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("The outer wall moved. An outer gate did not.", '"outer wall" gate', ["outer wall", "gate"]),
        ("The outer wall moved. An outer gate did not.", ["outer wall"], ["outer wall"]),
        ("The wall moved and the gate did not.", "the wall", ["wall"]),
        ("It was the outer. Wall crews came.", ["outer wall"], []),
        ("A stonewall and two walls fell.", "wall", []),
        ("A stonewall and two walls fell.", "wall*", ["walls"]),
        ("🙂 Velmar's boats left l'Eldonie.", "velmar ELDONIE", ["Velmar", "Eldonie"]),
        ("Die Hafenstraße ist frei.", "HAFENSTRASSE", ["Hafenstraße"]),
        ("Мост в Велмаре открыт.", "Велмар*", ["Велмаре"]),
        ("הגשר נפתח היום ובחיפה שמחו.", "חיפה", ["חיפה"]),
        ('דובר צה"ל מסר הודעה.', 'צה"ל', ['צה"ל']),
        ("وصلت السفينة بالعراق ثم عادت للعراق.", "العراق", ["العراق", "للعراق"]),
        ("北京大学的学生今天参观了大桥。", "北京 大桥", ["北京", "大桥"]),
        ("タイヤ工場がタイに移る。", "タイ", ["タイ"]),
        ("서울에서 다리가 개통됐다.", "서울", ["서울"]),
        ("รถไฟสายเหนือจะหยุดให้บริการ", "สายเหนือ", ["สายเหนือ"]),
        ("किसानों को लाभ मिलेगा।", "किसानों लाभ", ["किसानों", "लाभ"]),
        ("The wall moved.", '"" * ?', []),
        ("LG는 다리를 지었다.", "LG", ["LG"]),
        ("They teach C++, C# and C.", "C", ["C"]),
        ("They teach C++17, C# and C.", "c++ c#", ["C++", "C#"]),
        ("The canal was on Canal+ today.", "Canal+", ["Canal+"]),
        ("The canal was on Canal+ today.", "canal", ["canal"]),
        ("It was Quill+Velmar again.", "Quill", ["Quill"]),
        ("K&T raised its rates.", "K T", []),
        ("I'm a fan of M&A, or M & A.", "M&A", ["M&A", "M & A"]),
        ("Velmar&Eldonie signed.", "Eldonie", ["Eldonie"]),
        ("Louis flew to St. Louis and St Louis.", "Louis", ["Louis"]),
        ("Louis flew to St. Louis and St Paul.", "St. Louis", ["St. Louis"]),
        ("Se on EU:n päätös.", "EU", ["EU"]),
    ],
)
def test_what_a_query_matches(text, query, expected):
    assert found(text, query) == expected


@pytest.mark.parametrize("name", ["Việt Côte", "서울", "ガス", "İzmir"])
@pytest.mark.parametrize(("text_form", "query_form"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_composed_and_decomposed_forms_match(name, text_form, query_form):
    written = unicodedata.normalize(text_form, name)
    assert found(f"Today {written} won.", [unicodedata.normalize(query_form, name)]) == [written]


@pytest.mark.parametrize("model", MODELS)
def test_a_matching_sentence_comes_first_and_no_match_changes_nothing(model):
    assert summarize(STORY, model, query="million", max_sentences=1)["summary"].startswith("Repairs")
    focused = summarize(STORY, model, query="million", max_words=22)
    assert [s["index"] for s in focused["sentences"] if s["rank"] == 1] == [3]
    assert len(focused["summary"].split()) <= 22
    ordinary = summarize(STORY, model, max_words=22)
    assert summarize(STORY, model, query="volcano", max_words=22) == ordinary | {"matches": []}


def test_a_rare_term_is_not_crowded_out_by_a_common_one():
    assert "Friday" in summarize(STORY, query="harbour Friday", max_sentences=2)["summary"]


def test_a_watchlist_tags_the_terms_hit_and_a_query_outranks_it():
    names = [f"Name{number} Other" for number in range(10_000)]
    message = watch(STORY, [*names, "Friday", "Eldon Harbour"], query="ferries", max_sentences=1)
    assert message["watchlist"] == ["Eldon Harbour", "Friday"]
    assert [match["term"] for match in message["matches"]] == ["Eldon Harbour", "ferries", "Friday"]
    assert message["summary"] == "Two ferries left on time."


def test_matches_are_capped_and_tags_are_not():
    message = watch("The gate opened. " * 500 + "A wall fell.", ["gate", "wall"])
    assert (len(message["matches"]), message["watchlist"]) == (MAX_MATCHES, ["gate", "wall"])


def test_the_title_is_searched_for_queries_and_terms():
    document = {"title": "Velmar buys a ferry", "text": "The firm paid in cash."}
    message = summarize(document, query="ferry", watchlist=["Velmar"])
    assert message["title_matches"] == [
        {"term": "Velmar", "start": 0, "end": 6},
        {"term": "ferry", "start": 14, "end": 19},
    ]
    assert (message["matches"], message["watchlist"]) == ([], ["Velmar"])


@pytest.mark.parametrize("term", ["", "***", "x" * 201])
def test_a_watchlist_term_that_cannot_match_is_refused(term):
    with pytest.raises(UserError, match="watchlist term"):
        Watchlist(["fine", term])
