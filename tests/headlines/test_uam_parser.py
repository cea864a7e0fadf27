"""The texts are model-written fiction."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stream_app import load_model, summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.errors import ModelError
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.headlines.headliner import HeadlineInput
from stream_app.headlines.uam import verb_phrases
from stream_app.headlines.uam.noun_phrases import CRITERIA, find_noun_phrases
from stream_app.headlines.uam.parser import Parser, load_parser
from stream_app.headlines.uam.trees import (
    MAX_SENTENCE_CHARS,
    MAX_SENTENCES,
    Node,
    parse_summary,
    spell,
)
from stream_app.headlines.uam.writer import join_phrases
from stream_app.limits import HeadlineLimit
from stream_app.models.model_file import parse_model_file
from stream_app.text.analyzer import analyze
from tests.fixtures.workers import run_command

# Makes a short text recognizably English, and adds no phrase of any weight.
ENGLISH = " It is what it is, and that is all there is to it."
STORY = (
    "A storm wrecked the harbour wall on Monday. Engineers from Port Eldon have inspected the damage. "
    "The ferry is idle, and the ferry crew is waiting, as it was when the ferry was new."
)


def content(**headline):
    return {"format": 1, "name": "t", "weights": {"POS_F": 1}, "headline": {"method": "parser", **headline}}


@pytest.fixture
def parse(parser_place):
    def run(source):
        text = analyze(source + ENGLISH)
        brief = HeadlineInput(
            text, weigh_terms(text), [], list(range(len(text.sentence_starts) - 1)), HeadlineLimit()
        )
        return parse_summary(brief, load_parser(parser_place))

    return run


@pytest.fixture
def phrases(parse):
    return lambda source: [spell(each.words) for each in verb_phrases.ranked_phrases(parse(source))]


@pytest.fixture
def headline(parser_place):
    def run(source, size=75, **section):
        model = parse_model_file(content(**section)).build(parser_place)
        return summarize(source, model, headline_chars=size)["headline"]

    return run


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        ("On Monday the council quickly closed the old bridge.", "the council closed the old bridge"),
        ("The bridge was closed last week by the council.", "The bridge was closed by the council"),
        ("The council plans to close the bridge.", "The council plans to close the bridge"),
        ("The mayor said that the council closed the bridge.", "the council closed the bridge"),
        ("Half of the crew left the ship.", "Half of the crew left the ship"),
        ("ELDON (Wire) - The council   closed\nthe bridge.", "The council closed the bridge"),
    ],
)
def test_a_phrase_is_a_verb_with_its_arguments(phrases, sentence, phrase):
    assert phrases(sentence) == [phrase]


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("Run quickly!", "no argument"),
        ("The mayor announced a festival.", "speech"),
        ("We repaired the lighthouse.", "first or second person"),
        ("You repaired the lighthouse.", "first or second person"),
        ("They did it.", "no weight"),
    ],
)
def test_a_filter_discards_a_phrase_unless_no_other_is_left(parse, phrases, sentence, reason):
    [phrase] = verb_phrases.ranked_phrases(parse(sentence))
    assert verb_phrases.objection(phrase) == reason
    assert phrases(f"{sentence} Storms closed the port.") == ["Storms closed the port"]


def test_a_passive_needs_its_subject_or_its_agent(parse):
    [phrase] = verb_phrases.ranked_phrases(parse("The pilot was given a medal."))
    assert verb_phrases.objection(phrase) is None
    assert verb_phrases.objection(phrase._replace(subject=frozenset())) == "bare passive"


def test_phrases_are_ranked_by_topic_weight_and_decay(parse):
    sentences = parse("A dog found a hat. The lighthouse keeper painted the lighthouse.")
    for decay, first in ((1, "painted"), (0.001, "found")):
        assert verb_phrases.ranked_phrases(sentences, decay)[0].verb.text == first


def test_a_complement_stays_only_above_the_threshold(parse):
    ranked = verb_phrases.ranked_phrases(parse("Divers found a wreck near the lighthouse."))
    assert join_phrases(ranked, 1, HeadlineLimit()) == "Divers found a wreck near the lighthouse"
    assert join_phrases(ranked, 1e9, HeadlineLimit()) == "Divers found a wreck"
    assert join_phrases(ranked, 1, HeadlineLimit(max_chars=19)) == "Divers found wreck"


def test_phrases_are_joined_in_order_with_their_own_conjunctions(parse):
    source = "The council closed the bridge after inspectors found cracks. Buses replaced trams."
    assert join_phrases(verb_phrases.ranked_phrases(parse(source)), 100, HeadlineLimit(max_chars=200)) == (
        "The council closed the bridge after inspectors found cracks; Buses replaced trams"
    )


@pytest.mark.parametrize(
    ("sentence", "negation"),
    [
        ("The council did not close the bridge.", "not"),
        ("The council didn’t close the bridge.", "n’t"),
        ("The council will never close the bridge.", "never"),
        ("The council no longer funds the bridge.", "no longer"),
        ("No inspector visited the bridge.", "No"),
        ("Inspectors found no cracks.", "no"),
        ("None of the inspectors visited the bridge.", "None"),
        ("Neither the mayor nor the council approved the bridge.", "Neither"),
        ("The council will not repair the bridge or replace the tunnel.", "not"),
        ("The council opened the bridge without a permit.", "without"),
        ("The council decided not to close the bridge.", "not"),
        ("The mayor denied that the council closed the bridge.", "denied"),
        ("The mayor did not say that the council closed the bridge.", "not"),
        ("It is not true that the council closed the bridge.", "not"),
        ("No ship that left the harbour reached the island.", "No"),
        ("The mayor allegedly sold the bridge.", "allegedly"),
    ],
)
def test_no_phrase_loses_its_negation(parse, sentence, negation):
    ranked = verb_phrases.ranked_phrases(parse(sentence))
    written = {
        join_phrases([each], 100, HeadlineLimit(max_chars=size)) for each in ranked for size in range(10, 80)
    }
    assert written - {""} and all(negation in each for each in written - {""})


def test_a_condition_is_not_given_as_a_fact(phrases):
    assert phrases("If the dam bursts, the town will flood.") == ["the town will flood"]


def test_noun_phrases_have_the_six_criteria(parse):
    found = find_noun_phrases(parse("A tug reached New Port Eldon."), {"DT NN": 0.5})
    criteria = {each.text: dict(zip(CRITERIA, each.criteria, strict=True)) for each in found}
    assert 0 < criteria["A tug"].pop("topic") < criteria["New Port Eldon"].pop("topic") == 1
    assert criteria == {
        "A tug": {"length": 2, "proper_head": 0, "proper_nouns": 0, "collocations": 0, "pattern": 0.5},
        "New Port Eldon": {"length": 1, "proper_head": 1, "proper_nouns": 3, "collocations": 1, "pattern": 0},
    }


@pytest.mark.parametrize("mark", [".", "█", "|"])
def test_a_mark_that_is_tagged_as_a_noun_is_no_noun_phrase(mark):
    node = Node(mark, "NNP", "pobj", 0, 1)
    node.unit.append(node)
    assert find_noun_phrases([[node]], {}) == []


def test_spare_room_takes_a_keyword_and_then_the_best_noun_phrase(headline):
    section = {"decay": 0.001, "threshold": 1e9}
    start = "ferry, A storm wrecked the harbour wall"
    assert headline(STORY, 39, **section) == start
    assert headline(STORY, 51, weights={"proper_nouns": 1}, **section) == f"{start}, Port Eldon"
    assert headline(STORY, 51, weights={"proper_nouns": -1}, **section) == f"{start}, Engineers"


def test_a_title_that_fits_is_the_headline(parser_place):
    model, title = load_model("uam-parser", parser_place), "Storm breaks Eldon harbour"
    assert summarize(STORY, model, title=title)["headline"] == title


def test_other_languages_get_the_default_method(parser_place):
    model = parse_model_file(content()).build(parser_place)
    for story in (each for each in load_stories() if each["lang"] != "en"):
        assert summarize(story["text"], model)["headline"] == summarize(story["text"], "uam")["headline"]


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from([*STORY.split(), "not", "(", '"', "-", "\n", "é🙂", "\u200b"]) | st.text(max_size=3)
    ),
    st.integers(4, 90),
)
def test_any_text_gets_a_headline_within_its_budget(parser_place, words, size):
    source = " ".join(words) + ENGLISH
    written = summarize(source, load_model("uam-parser", parser_place), headline_bytes=size)["headline"]
    assert 0 < len(written.encode()) <= size


def test_the_parser_gets_a_bounded_part_of_any_document(parser_place, monkeypatch):
    given, parse = [], Parser.parse
    monkeypatch.setattr(Parser, "parse", lambda self, texts: given.extend(texts) or parse(self, texts))
    source = (
        ENGLISH * 99
        + " The "
        + "big, " * 150
        + "end. "
        + " ".join(f"The crew found crate {n}." for n in range(30))
    )
    assert summarize(source, load_model("uam-parser", parser_place), ratio=1)["headline"]
    assert len(given) == MAX_SENTENCES and max(map(len, given)) <= MAX_SENTENCE_CHARS


def test_threads_share_the_parser_and_it_keeps_no_words(parser_place):
    model, strings = load_model("uam-parser", parser_place), load_parser(parser_place)._pipeline.vocab.strings
    sources = [STORY.replace("Eldon", f"Eldon{letter}") for letter in "abcdefgh"]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda source: summarize(source, model), sources))
    assert together == [summarize(source, model) for source in sources]
    assert "Eldona" not in strings


@pytest.mark.parametrize("key", ["parser", "pipeline", "path"])
def test_a_model_file_cannot_say_where_the_parser_is(key):
    with pytest.raises(ModelError, match="unknown key"):
        parse_model_file(content(**{key: "some_package"}))


def test_a_missing_or_wrong_parser_is_refused_with_the_remedy(parser_place, tmp_path):
    import spacy

    with pytest.raises(ModelError, match="spacy download en_core_web_sm"):
        load_model("uam-parser", tmp_path)
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ModelError, match="with a tagger and a parser"):
        load_model("uam-parser", tmp_path)


def test_without_spacy_the_file_is_read_and_the_model_is_refused():
    script = (
        "import sys; sys.modules['spacy'] = None\n"
        "from stream_app.models.model_file import read_model_file\n"
        "file = read_model_file('uam-parser'); print(file.id); file.build()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.startswith("uam-parser@")
    assert "ModelError" in done.stderr and "pip install 'muse-stream[english]'" in done.stderr


def test_the_command_takes_the_parser_from_its_flag(parser_place):
    command = [sys.executable, "-m", "stream_app", "summarize", "--model", "uam-parser"]
    done = subprocess.run(
        [*command, "--parser", parser_place],
        input=json.dumps({"text": STORY}),
        capture_output=True,
        text=True,
    )
    expected = summarize(STORY, load_model("uam-parser", parser_place))["headline"]
    assert json.loads(done.stdout)["headline"] == expected != summarize(STORY)["headline"]


@pytest.mark.slow
def test_a_worker_runs_an_activated_model_only_if_it_has_the_parser(
    parser_place, embedded_kafka, start_worker, tmp_path
):
    assert run_command(embedded_kafka, "model", "activate", "uam-parser").returncode == 0
    without = start_worker(embedded_kafka, "--parser", tmp_path)
    assert without.wait_ready()["model"].startswith("default@") and "spacy download" in without.log
    without.stop()
    worker = start_worker(embedded_kafka, "--parser", parser_place)
    _, body = worker.http("/v1/summarize", json.dumps({"text": STORY}).encode())
    assert (
        json.loads(body)["headline"] == summarize(STORY, load_model("uam-parser", parser_place))["headline"]
    )
