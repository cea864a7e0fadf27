import pytest
from scipy.stats import chi2_contingency

from stream_app import summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.errors import ModelError
from stream_app.features.topic.term_weights import weigh_terms
from stream_app.models.model_file import parse_model_file
from stream_app.text.analysis import FUNCTION_WORD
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


def test_names_and_collocations_are_one_keyword():
    assert {"Bank of Eldon", "interest rate", "Governor Ada Brill"} <= set(keywords(BANK))


def test_no_number_day_verb_or_near_duplicate():
    found = keywords(BANK)
    assert not {"2031", "4.5", "Monday", "raised", "Brill", "rate"} & set(found)
    assert sum(keyword.startswith("harvest") for keyword in found) == 1


@pytest.mark.parametrize("story", load_stories(), ids=lambda story: story["lang"])
def test_five_to_eight_in_the_sources_spelling_and_no_function_word(story):
    found, text = keywords(story["text"]), analyze(story["text"])
    function_words = {
        w for w, flags in zip(spellings(text), text.term_flags, strict=True) if flags & FUNCTION_WORD
    }
    assert 5 <= len(set(found)) == len(found) <= 8
    assert all(keyword in story["text"] and keyword.casefold() not in function_words for keyword in found)


def test_an_unlisted_language_loses_its_short_words():
    text = "Zq bralimo kwu tavenki zq murado. Tavenki zq pelisha kwu bralimo. Murado kwu sandoki zq bralimo."
    assert analyze(text).language == ""
    assert {keyword.lower() for keyword in keywords(text)} == {
        "bralimo",
        "tavenki",
        "murado",
        "pelisha",
        "sandoki",
    }


STORIES = {story["lang"]: story["text"] for story in load_stories()}
QUOTATIONS = {
    "The head of the port said that the end of the strike was in the hands of the crew of the ferry, and "
    "that the rest of the fleet was in the care of the state.": {"the", "of", "of the"},
    "Le chef de la police de la ville a dit que la fin de la grève de la flotte est dans les mains de la "
    "maire et de la reine de la région.": {"de", "la", "de la"},
    "यह नाव नई है और यह पुल पुराना है लेकिन यह घाट बंद है और यह सड़क खुली है और यह गाँव दूर है।": {"है", "यह", "और"},
}


@pytest.mark.parametrize("quotation", QUOTATIONS, ids=["en", "fr", "hi"])
@pytest.mark.parametrize("language", STORIES)
def test_no_function_word_of_a_quoted_language(language, quotation):
    summary = summarize(f"{STORIES[language]}\n\n{quotation}")
    tags = summary["headline"].partition("|")[2].replace(",", " ").split()
    assert len(summary["keywords"]) >= 5
    assert not QUOTATIONS[quotation] & {word.lower() for word in summary["keywords"] + tags}


def test_a_word_that_only_looks_foreign_stays():
    text = (
        "A war has closed the port. The war began in the north, and a man who fled the war says that many "
        "will die. Few boats have sailed since the war reached the coast."
    )
    assert "war" in keywords(text)


def test_a_title_of_address_is_no_keyword_and_initials_keep_their_dot():
    summary = summarize(
        "Mr. Brill sold the ferry. The U.N. had asked Mr. Brill and Mr. Okoro for it at 6 p.m. on Monday. "
        "Mr. Okoro met the U.N. at 7 p.m. and Dr. Vane at 8 p.m. in the harbour."
    )
    found = summary["keywords"] + summary["headline"].partition(" | ")[2].split(", ")
    assert "U.N." in found
    assert not {"Mr", "Dr", "p.m", "p.m.", "U.N"} & set(found)


def test_a_title_lifts_its_words():
    assert "government" not in keywords(BANK)[:3]
    assert "government" in keywords(BANK, title="Government")[:3]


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


def test_korean_keywords_lose_their_particles_but_not_their_own_endings():
    found = keywords("해솔시가 산업단지를 열었다. 해솔시는 전문가 회의도 열었다. 전문가 모두 찬성했다.")
    assert {"해솔시", "산업단지", "전문가"} <= set(found)
