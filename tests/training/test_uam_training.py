import pytest

from stream_app.errors import UserError
from stream_app.messages.document import Options
from stream_app.models.model_file import parse_model_file
from stream_app.pipeline import Pipeline
from stream_app.training.corpora.example import Length
from stream_app.training.optimizers.search import Search
from stream_app.training.settings import Settings
from stream_app.training.trainer import fit
from tests.fixtures.corpora import as_examples, made_up_records

ONE_SENTENCE = Options(max_sentences=1)
SEARCH = Search(population=60, generations=4)


@pytest.mark.parametrize("key", [0, 11])
def test_the_extractor_learns_where_the_summary_stands(key):
    search = Search(population=200, patience=3)
    settings = Settings("uam", length=Length(ONE_SENTENCE), search=search, standalone=False)
    records = made_up_records(30, key=key)
    for record in records:
        record["text"] = record["text"].replace(". ", ".\n\n")
    examples = as_examples(records)
    file = fit(examples[:20], settings)
    summaries = [
        Pipeline(file.build(), ONE_SENTENCE).summarize(each.analyzed).message for each in examples[20:]
    ]
    assert sum(each["sentences"][0]["index"] == key for each in summaries) >= 8
    assert fit(examples[:20], settings).id == file.id


def test_a_warm_start_begins_with_the_models_own_weights():
    selection = {"method": "uam", "sentence_position": 0.625, "alpha": -10.9375, "theta": 2}
    start = parse_model_file({"format": 1, "name": "start", "selection": selection})
    settings = Settings("uam", length=Length(ONE_SENTENCE), search=SEARCH, standalone=False)
    assert fit(as_examples(made_up_records(8)), settings, start).selection == start.selection


@pytest.mark.parametrize(("wanted", "other"), [("Port Eldon", "old boats"), ("old boats", "Port Eldon")])
def test_the_parser_method_learns_which_noun_phrases_headlines_have(parser_place, wanted, other):
    text = "A storm wrecked the wall. It was there that they had seen old boats from Port Eldon."
    examples = as_examples([{"text": text, "headlines": [f"A storm wrecked the wall, {wanted}"]}] * 2)
    options = Options(headline_chars=37)
    file = fit(examples, Settings("parser", length=Length(options), search=SEARCH, parser=parser_place))
    headline = Pipeline(file.build(parser_place), options).summarize(examples[0].analyzed).message["headline"]
    assert wanted in headline and other not in headline
    assert file.headline.patterns["DT NN"] == 1
    assert parser_place.encode() not in file.canonical


def test_the_parser_method_needs_english_documents():
    with pytest.raises(UserError, match="English"):
        fit(as_examples(made_up_records(3, "ru")), Settings("parser"))
