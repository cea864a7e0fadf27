import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import load_model, summarize
from stream_app.features.registry import MUSE_FEATURES
from stream_app.limits import Budget
from stream_app.models.model_file import BUILT_IN, parse_model_file
from stream_app.selection.budget import starting_budget
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.greedy import take_best
from stream_app.text.analyzer import analyze

STORY = (
    "The Eldon harbour reopened on Monday after a storm closed it for nine days. "
    "Two ferries left on time. "
    "Engineers found that the storm had moved the outer wall of the harbour by half a metre. "
    "Repairs will cost four million. "
    "Full service returns on Friday."
)
MODELS = [name for name in BUILT_IN if not name.endswith("-parser")]
limits = st.fixed_dictionaries(
    {},
    optional={
        "max_words": st.integers(1, 60),
        "max_chars": st.integers(1, 300),
        "max_sentences": st.integers(1, 6),
        "ratio": st.floats(0.01, 1),
    },
)
prose = st.lists(st.sampled_from([*STORY.split(), "大桥。", "שלום.", "\n\n", "🙂", "नदी।"]), min_size=1).map(
    " ".join
)


def weighted(**weights):
    return parse_model_file({"format": 1, "name": "test", "weights": weights}).build()


def chosen(*arguments, **options):
    return [sentence["index"] for sentence in summarize(*arguments, **options)["sentences"]]


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(1, 9), st.integers(-1, 8)), min_size=1),
    st.integers(1, 30),
)
def test_the_kernel_takes_what_sorting_would(sentences, budget):
    scores, words, duplicate_group = (list(column) for column in zip(*sentences, strict=True))
    duplicate_group = [min(original, index) for index, original in enumerate(duplicate_group)]
    expected = []
    for index in sorted(range(len(scores)), key=lambda i: -scores[i]):
        is_new = duplicate_group[index] not in [EXCLUDED, *(duplicate_group[i] for i in expected)]
        if is_new and sum(words[i] for i in [*expected, index]) <= budget:
            expected.append(index)
    costs = np.array(words, np.int32)
    text = analyze("One. " * len(costs))
    budget = starting_budget(text, Budget(budget))._replace(
        words=costs, duplicate_group=np.array(duplicate_group, np.int32)
    )
    assert take_best(np.array(scores, float), budget).tolist() == expected


@pytest.mark.parametrize("model", MODELS)
@given((prose | st.text(min_size=1)).filter(str.strip), limits)
def test_every_limit_holds_on_any_text(model, text, options):
    message = summarize(text, model, explain=True, **options)
    summary, sentences = message["summary"], message["sentences"]
    assert 0 < len(summary) <= options.get("max_chars", math.inf)
    assert len(summary.split()) <= options.get("max_words", math.inf if options else 100)
    assert len(sentences) <= options.get("max_sentences", math.inf)
    assert len(sentences) <= math.ceil(options.get("ratio", 1) * message["sentence_count"])
    assert all(text[s["start"] : s["end"]] == s["text"] for s in sentences)
    assert "".join(summary.split()) == "".join("".join(s["text"] for s in sentences).split())
    assert len({s["text"] for s in sentences}) == len(sentences)
    assert [s["index"] for s in sentences] == sorted(s["index"] for s in sentences)
    assert sorted(s["rank"] for s in sentences) == list(range(1, len(sentences) + 1))
    assert all(math.isfinite(x) for s in message["explain"] for x in (s["score"], *s["features"].values()))


def test_weights_decide_and_ranks_follow_the_score():
    message = summarize(STORY, weighted(POS_L=1), max_sentences=2)
    assert [(s["index"], s["rank"], s["score"]) for s in message["sentences"]] == [(3, 2, 0.75), (4, 1, 1)]
    assert chosen(STORY, weighted(LEN_W=1), max_sentences=1) == [2]


def test_a_sentence_that_does_not_fit_is_passed_over():
    earliest = parse_model_file({"format": 1, "name": "earliest", "weights": {"POS_F": 1}}).build()
    assert chosen(STORY, earliest, max_words=24) == [0, 1, 3]


def test_the_joining_space_counts():
    text = "Boats left. Gulls came."
    assert summarize(text, "lead", max_chars=len(text))["summary"] == text
    assert summarize(text, "lead", max_chars=len(text) - 1)["summary"] == "Boats left."


def test_ratio_rounds_up_but_not_on_floating_point_noise():
    text = " ".join(f"Gate {number} is open." for number in range(100))
    assert len(chosen(text, "lead", ratio=0.07)) == 7
    assert len(chosen(text, "lead", ratio=0.071)) == 8


def test_the_best_sentence_is_cut_when_none_fits():
    message = summarize(STORY, weighted(LEN_W=1), max_words=3)
    assert (message["summary"], message["truncated"]) == ("Engineers found that", True)


@pytest.mark.parametrize("model", MODELS)
def test_a_repeated_sentence_and_the_title_are_not_given_back(model):
    text = "Vote postponed again\n\nThe vote was postponed. The vote was postponed. THE VOTE WAS POSTPONED."
    assert (
        summarize(text, model, title="Vote postponed again")["summary"].lower() == "the vote was postponed."
    )


def test_a_text_that_is_only_its_title_still_has_a_summary():
    assert summarize("Vote postponed", title="Vote postponed")["summary"] == "Vote postponed"


def test_explain_gives_raw_features_and_parts_that_sum_to_the_score():
    explained = summarize(STORY, "paper-bilingual", explain=True)["explain"]
    assert [s["features"]["POS_L"] for s in explained] == [1, 2, 3, 4, 5]
    for sentence in explained:
        assert tuple(sentence["features"]) == MUSE_FEATURES
        assert sum(sentence["contributions"].values()) == pytest.approx(sentence["score"], abs=1e-4)


def test_the_api_takes_a_document_and_keywords_go_over_its_options():
    document = {"id": 7, "text": STORY, "options": {"max_sentences": 3}, "meta": {"desk": "ports"}}
    message = summarize(document, load_model("lead"), max_sentences=1)
    assert (message["id"], message["meta"], len(message["sentences"])) == (7, {"desk": "ports"}, 1)
    with pytest.raises(ValueError, match="unknown option 'max_word'"):
        summarize(STORY, max_word=3)


def test_the_api_loads_no_kafka_code():
    check = "import sys; from stream_app import load_model, summarize; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout
    assert "stream_app.messages.summary" in loaded.split()
    assert not {"aiokafka", "faust", "confluent_kafka"} & set(loaded.split())
