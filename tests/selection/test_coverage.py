from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import load_model, summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.errors import ModelError
from stream_app.features.table import FeatureTable
from stream_app.limits import Budget
from stream_app.models.model_file import parse_model_file, read_model_file
from stream_app.selection.budget import starting_budget
from stream_app.selection.coverage import search as searching
from stream_app.selection.coverage.network import AGAIN, USED, Network, predict
from stream_app.selection.coverage.search import search
from stream_app.selection.coverage.sentence_costs import BOOST, COST, OPENING
from stream_app.text.analyzer import analyze
from stream_app.training import trainer
from stream_app.training.settings import Settings
from tests.fixtures.corpora import as_examples, made_up_records
from tests.selection.test_selection import STORY, chosen

CONTENT = read_model_file("coverage").model_dump(mode="json", exclude_defaults=True)


@given(st.integers(0, 1000))
def test_the_network_kernel_is_two_matrix_products(seed):
    shapes = (5, 9), (2, 6), (8, 37)
    hidden, output, inputs = (np.random.default_rng(seed).normal(size=s).astype(np.float32) for s in shapes)
    active = np.maximum(hidden[:, :-1] @ inputs + hidden[:, -1:], 0)
    expected = (output[:, :-1] @ active + output[:, -1:]).clip(-20, 20)
    np.testing.assert_allclose(predict(Network(hidden, output), inputs), expected, atol=1e-4)


def expected_gain(known, sentences):
    """The plain twin: an item's k-th use is worth its chance of one use, times that of each further one."""
    uses = np.zeros(len(known.value), int)
    for sentence in sentences:
        entries = slice(known.starts[sentence], known.starts[sentence + 1])
        uses[known.items[entries]] += known.counts[entries]
    chances = known.odds / (1 + known.odds)
    return (known.value * chances[USED] * (1 - chances[AGAIN] ** uses) / (1 - chances[AGAIN])).sum()


def test_the_search_comes_close_to_trying_every_set():
    model, shares = load_model("coverage"), []
    for story in load_stories():
        text = analyze(story["text"], story["title"])
        known, count = model.selector.rank(FeatureTable(text)).forecast, len(text.budget_words)
        sets = [s for size in range(1, 7) for s in combinations(range(count), size)]
        for words in (45, 70):
            budget, order = starting_budget(text, Budget(words)), np.arange(count, dtype=np.int32)
            costs = np.zeros((OPENING + 1, count))
            costs[BOOST], costs[COST], costs[OPENING] = 1, text.budget_words, 1
            found = search(known, (1.0, 1.0), budget, costs, order, order[:0])
            best = max(expected_gain(known, s) for s in sets if text.budget_words[list(s)].sum() <= words)
            assert text.budget_words[found].sum() <= words
            shares.append(expected_gain(known, found) / best)
    assert min(shares) > 0.96
    assert np.mean(shares) > 0.995


def test_a_long_summary_takes_several_pools():
    text = " ".join(record["text"] for record in made_up_records(30))
    assert len(chosen(text, "coverage", ratio=0.5)) == 180 > searching.TABLE_SIZE


def test_one_sentence_of_a_news_story_is_nearly_always_its_lead():
    picks = [chosen(story, "coverage", max_sentences=1) for story in load_stories()]
    assert picks.count([0]) >= 0.9 * len(picks)


def test_a_near_duplicate_is_left_out_even_with_room_to_spare():
    again = "Engineers found on Sunday that the storm had moved the outer wall of the harbour."
    for query in (None, "Sunday", "metre"):
        assert summarize(f"{STORY} {again}", "coverage", query=query)["summary"].count("Engineers") == 1


def test_a_heading_or_a_fragment_does_not_fill_room():
    summary = summarize(f"{STORY} Oh well.\n\nMore on storms\n\n{STORY[:75]}", "coverage")["summary"]
    assert summary == STORY


def test_a_fragment_is_whole_where_nothing_else_fits_but_a_heading_is_not():
    assert summarize(f"{STORY} Oh well.", "coverage", max_words=3)["summary"] == "Oh well."
    assert summarize(f"Storm news\n\n{STORY}", "coverage", max_words=3)["summary"] == "The Eldon harbour"


def test_a_summary_avoids_opening_on_a_dangling_word():
    text = "Ferries stayed in port for nine long days while a winter storm blew over Eldon. {}"
    pair = "{} the harbour wall moved in the storm. {} the harbour cranes stood in the storm."
    assert chosen(text.format(pair.format("But", "All")), "coverage", max_words=9) == [2]
    assert chosen(text.format(pair.format("All", "But")), "coverage", max_words=9) == [1]


def test_feature_weights_tilt_the_choice():
    tilted = parse_model_file({**CONTENT, "weights": {"POS_L": 19, "POS_F": -1, "LEN_W": -1}}).build()
    assert chosen(STORY, tilted, max_sentences=1) != chosen(STORY, "coverage", max_sentences=1)


def test_contributions_name_words_and_sum_to_the_score():
    explained = summarize(STORY, "coverage", explain=True)["explain"]
    assert "word:harbour" in explained[0]["contributions"]
    for sentence in explained:
        assert min(sentence["contributions"].values()) > 0
        assert sum(sentence["contributions"].values()) == pytest.approx(sentence["score"], abs=1e-4)


@pytest.mark.parametrize("layer", ["hidden", "output"])
def test_a_network_of_the_wrong_shape_is_refused(layer):
    selection = CONTENT["selection"]
    pairs = {**selection["pairs"], layer: [row[1:] for row in selection["pairs"][layer]]}
    with pytest.raises(ModelError, match=f"each row of pairs.{layer}"):
        parse_model_file({**CONTENT, "selection": {**selection, "pairs": pairs}})


@pytest.mark.parametrize("start", [None, "coverage"])
def test_training_learns_a_habit_and_carries_it_to_another_language(start):
    def train():
        examples = as_examples(made_up_records(60))
        settings = Settings(method="coverage", standalone=False)
        return trainer.fit(examples, settings, start and read_model_file(start))

    model = train()
    assert model.id == train().id
    picks = [chosen(record, model.build(), max_sentences=1) for record in made_up_records(20, "ru")]
    assert picks.count([11]) >= 15
