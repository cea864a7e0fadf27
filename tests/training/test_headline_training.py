import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from stream_app import summarize
from stream_app.cli.commands.train import commands
from stream_app.errors import ModelError, UserError
from stream_app.models.model_file import parse_model_file, read_model_file
from stream_app.text.analyzer import analyze
from stream_app.training.fit.background_counts import count_background
from stream_app.training.fit.headline_weights import labelled_words, logistic_regression
from stream_app.training.settings import Settings
from stream_app.training.trainer import fit, revised
from tests.fixtures.corpora import as_examples, made_up_records, write_corpus


def train(*arguments):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_regression_finds_each_groups_rate():
    rows = np.repeat([[0], [1]], 1000, axis=0)
    labels = np.concatenate([np.arange(1000) < 200, np.arange(1000) < 700]).astype(float)
    weights = logistic_regression(rows, labels, np.full(2000, 100.0))
    assert 1 / (1 + np.exp(-weights[:2])) == pytest.approx([0.2, 0.7], abs=0.001)


def news(ending):
    """Model-written. Each headline keeps one of two phrases, and only one fits."""
    things = ["bell", "boat", "chest", "anchor", "cannon", "clock", "statue", "coin"]
    lead = "Divers have found the {} in the harbour of the town after a search of the bay."
    return [
        {"text": lead.format(each), "headlines": [f"Divers found {each} {ending}"]} for each in things * 8
    ]


def test_it_learns_which_words_headlines_use():
    def chance_of(word, ending):
        weights = fit(as_examples(news(ending)), Settings(method="headline")).build().headliner.weights.words
        text = analyze("Divers have found the lamp in the harbour of the town after a search of the bay.")
        rows, _ = labelled_words(text, ["-"], {})
        return 1 / (1 + np.exp(-weights[rows[text.source.split().index(word)]].sum()))

    assert chance_of("harbour", "in harbour") > 0.7 > 0.3 > chance_of("harbour", "after search")
    assert chance_of("search", "after search") > 0.7 > 0.3 > chance_of("search", "in harbour")


def test_a_language_with_no_parser_leaves_the_weights_as_they_were():
    assert fit(as_examples(made_up_records(5)), Settings(method="headline")).headline.weights is None


def test_weights_from_before_the_parser_still_open_and_count():
    file = Path(__file__).parents[1] / "compatibility/releases/26ad15b/models/headline.json"
    stored, shipped = (read_model_file(each).build() for each in (file, "default"))
    assert (stored.headliner.weights.words != shipped.headliner.weights.words).any()
    assert summarize(news("")[0]["text"], model=stored, headline_chars=45)["headline"].startswith(
        "Divers have found"
    )


def test_the_rest_of_the_model_stays(tmp_path):
    corpus, out = write_corpus(tmp_path / "news.jsonl", news("in harbour")), tmp_path / "m.json"
    train(corpus, "--method", "headline", "--start", "muse", "--out", out)
    trained, start = read_model_file(out), read_model_file("muse")
    assert trained.headline.weights
    assert (trained.weights, trained.text, trained.selection) == (start.weights, start.text, start.selection)


def test_a_parser_model_gets_a_new_fallback():
    start = read_model_file("uam-parser")
    trained = fit(as_examples(news("in harbour")), Settings(method="headline"), start)
    assert trained.headline.weights == start.headline.weights
    assert trained.headline.fallback.weights


def test_headlines_that_share_no_word_are_refused():
    records = [{**record, "headlines": ["qqq"]} for record in news("")]
    with pytest.raises(UserError, match="no headline shares a word"):
        fit(as_examples(records), Settings(method="headline"))


def test_weights_of_the_wrong_shape_are_refused():
    with pytest.raises(ModelError, match="32 for count"):
        revised(read_model_file("lead"), headline={"method": "phrases", "weights": {"place": [1.0]}})


def test_a_background_counts_words_and_finds_collocations():
    texts = [analyze(f"The Marrow Island ferry and the number {n} bus are late. " * 10) for n in range(60)]
    section = count_background(texts)["en"]
    assert section["words"] == 60 * 10 * 11
    assert {"marrow", "ferry"} <= set(section["counts"]["600"].split())
    assert "the" not in " ".join(section["counts"].values()).split()
    assert "marrow island" in section["collocations"]


def test_a_background_keeps_to_its_room_with_the_commonest_words():
    records = made_up_records(60) + made_up_records(60, "ru")
    texts = [analyze(record["text"]) for record in records]
    whole, small = count_background(texts), count_background(texts, max_bytes=3000)
    content = {"format": 1, "name": "m", "weights": {"POS_F": 1}}
    assert len(parse_model_file({**content, "background": small}).canonical) < 3300
    assert len(small) == 2
    for language, section in small.items():
        assert max(map(int, section["counts"])) == max(map(int, whole[language]["counts"]))
        assert min(map(int, section["counts"])) > min(map(int, whole[language]["counts"]))


def test_too_small_a_collection_is_refused():
    with pytest.raises(UserError, match="5,000 words"):
        count_background([analyze("One short text.")])


def test_the_command_takes_an_unlabelled_collection_alone_or_beside_a_corpus(tmp_path, endings_corpus):
    plain = write_corpus(tmp_path / "plain.jsonl", [{"text": r["text"]} for r in made_up_records(60)])
    alone, beside = tmp_path / "alone.json", tmp_path / "beside.json"
    train(plain, "--method", "background", "--out", alone)
    train(endings_corpus, "--background", plain, "--population", "10", "--out", beside)
    assert json.loads(alone.read_text())["background"] == json.loads(beside.read_text())["background"]
    assert read_model_file(alone).selection == read_model_file("default").selection
