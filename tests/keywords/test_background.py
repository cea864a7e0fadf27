import pytest
from scipy.stats import chi2_contingency

from stream_app import summarize
from stream_app.errors import ModelError
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.models.model_file import parse_model_file
from stream_app.text.analyzer import analyze
from stream_app.text.words.terms import spellings

# Model-written fiction.
BANK = (
    "The Bank of Eldon raised its interest rate on Monday to 4.5 percent. Governor Ada Brill said the "
    "interest rate would stay high in 2031. Brill blamed the harvest. Poor harvests have lifted prices, and "
    "the government fears that prices will rise in 2031. The government meets on Monday."
)


def keywords(text, **options):
    return summarize(text, **options)["keywords"]


def model_with(background):
    return parse_model_file(
        {"format": 1, "name": "m", "weights": {"POS_F": 1}, "background": background}
    ).build()


def weights(source, background):
    text = analyze(source)
    return dict(
        zip(spellings(text), weigh_terms(text, model_with(background).background).weights, strict=True)
    )


def test_the_weight_is_pearsons_statistic():
    found = weights(
        BANK, {"en": {"words": 90_000, "counts": {"40": "prices", "9000": "government", "2": "x"}}}
    )
    size = len(analyze(BANK).terms)
    expected = chi2_contingency([[2, size - 2], [40, 90_000 - 40]], correction=False).statistic
    assert found["prices"] == pytest.approx(expected)
    assert found["government"] == found["the"] == 0
    assert found["interest"] > found["prices"]


def test_another_languages_background_is_not_used():
    assert weights(BANK, {"fr": {"words": 90_000, "counts": {"9000": "government"}}}) == weights(BANK, {})


def test_a_background_demotes_common_words_and_joins_its_collocations():
    model = model_with(
        {"en": {"words": 90_000, "counts": {"9000": "prices"}, "collocations": ["poor harvests"]}}
    )
    assert "prices" in keywords(BANK)
    assert "prices" not in keywords(BANK, model=model)
    assert "Poor harvests" in keywords(BANK.replace("the harvest", "it"), model=model)


@pytest.mark.parametrize(
    "background",
    [
        {"English": {"words": 9, "counts": {}}},
        {"en": {"words": 0, "counts": {}}},
        {"en": {"words": 9, "counts": {"5": "two words"}}},
        {"en": {"words": 9, "counts": {"-1": "word"}}},
        {"en": {"words": 9, "counts": {}, "collocations": ["one"]}},
        {"en": {"words": 9, "counts": {}, "collocations": ["one two\n"]}},
    ],
)
def test_a_faulty_background_is_refused(background):
    with pytest.raises(ModelError, match="background"):
        model_with(background)


def test_an_empty_background_works():
    assert keywords(BANK, model=model_with({"en": {"words": 1, "counts": {}}}))
