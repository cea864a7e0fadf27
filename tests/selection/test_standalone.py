"""Summaries that stand alone, under every selector. The texts are model-written fiction."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import summarize
from stream_app.features.table import FeatureTable
from stream_app.focus.watchlist import Watchlist
from stream_app.messages.document import Document, Options
from stream_app.models.model_file import parse_model_file, read_model_file
from stream_app.pipeline import Pipeline
from stream_app.selection.duplicates import EXCLUDED
from stream_app.selection.units import LARGEST_UNIT, find_units
from stream_app.text.analyzer import analyze

LEAD = "Police arrested the mayor of Port Eldon on Monday."
CONFESSION = (
    f"{LEAD} The case began with a complaint by the harbour accountant, Tom Rill, who had himself been "
    "questioned for several weeks last spring by the auditors. He has admitted taking the money."
)
AUDIT = "Auditors spent four months on the harbour accounts."


@pytest.fixture(scope="module", params=["coverage", "muse", "textrank", "uam"])
def model(request):
    content = read_model_file(request.param).model_dump(mode="json", exclude_defaults=True)
    return parse_model_file({**content, "standalone": True}).build()


def unit(text, sentence=-1):
    """The sentences that come with one, or None if it may not be chosen."""
    units = find_units(FeatureTable(analyze(text)))
    sentence %= len(units.groups)
    return None if units.groups[sentence] == EXCLUDED else units.members(sentence)


@pytest.mark.parametrize("query", [None, "admitted"])
def test_a_pronoun_never_comes_without_the_person_that_it_means(model, query):
    assert summarize(CONFESSION, model, max_chars=100, query=query)["summary"] == LEAD
    assert summarize(CONFESSION, model, max_chars=300, query="admitted")["summary"] == CONFESSION


def test_a_watchlist_hit_brings_its_context_and_outranks_the_lead(model):
    pipeline = Pipeline(model, Options(max_sentences=2), Watchlist(["money"]))
    assert pipeline.run(Document(text=CONFESSION)).extract.indexes == [1, 2]


@pytest.mark.parametrize(
    "last",
    [
        "She denies the charges of the Port Eldon police.",
        "This surprised many people in Port Eldon.",
        "Such payments are banned in Port Eldon.",
        "But nobody in Port Eldon saw the report.",
        "Nobody in Port Eldon, however, saw the report.",
        "Detectives identified them as Port Eldon forgeries.",
        '"Nothing was taken in Port Eldon," he said.',
    ],
)
def test_a_sentence_that_refers_back_needs_the_one_before(last):
    assert 1 in unit(f"{LEAD} {AUDIT} {last}")


@pytest.mark.parametrize(
    "last",
    [
        "Local fishermen said they would block the quay this week.",
        "Judge Ada Quill said she would try the arrested mayor in June.",
        "Port Eldon ferries such as the night boat will run as usual.",
    ],
)
def test_a_sentence_that_refers_to_nothing_outside_it_stands_alone(last):
    assert unit(f"{LEAD} {AUDIT} {last}") == [2]


@pytest.mark.parametrize(
    "text",
    [
        "Die Polizei hat am Montag den Bürgermeister festgenommen. Die Anzeige kam von Tom Rill. "
        "Er hat die Tat inzwischen gestanden.",
        "Полиция в понедельник задержала мэра города. Жалобу на него подал бухгалтер порта Иван Рилл. "
        "Он уже признал свою вину полностью.",
        "La policía detuvo el lunes al alcalde de la ciudad. La denuncia la puso el contable Tomás Ril. "
        "Confesó haber robado todo el dinero.",
        "اعتقلت الشرطة رئيس البلدية يوم الاثنين. تقدم محاسب الميناء بشكوى في الربيع الماضي. "
        "وهو اعترف بأخذ المال من الصندوق.",
        "警察は月曜日に市長を逮捕した。港の会計係が春に告発していた。現金を受け取ったと認めている。",
        "警方周一逮捕了市长。港口会计在春天提出了投诉。他已经承认拿走了那笔钱。",
        # A language with no list of cues.
        "පොලිසිය සඳුදා නගරාධිපති අත්අඩංගුවට ගත්තේය. වරායේ ගණකාධිකාරී පසුගිය වසරේ පැමිණිල්ලක් කළේය. ඔහු නගරාධිපති මුදල් ගත් බව පිළිගෙන ඇත.",
    ],
    ids=["de", "ru", "es", "ar", "ja", "zh", "unlisted"],
)
def test_references_are_followed_in_other_languages_with_or_without_a_pronoun(text):
    assert 1 in unit(text, 2)


def test_a_surname_needs_the_sentence_that_introduces_its_owner():
    text = f"{LEAD} Harbour accountant Tom Rill made the complaint. {AUDIT} Mr Rill left Port Eldon in May."
    assert unit(text) == [1, 3]


@pytest.mark.parametrize(
    "quotation",
    [
        '"The books were in order. Nothing was ever taken," said the lawyer Ada Quill.',
        "“The books were in order.\n\n“Nothing was ever taken,” said the lawyer Ada Quill.",
        "„The books were in order. Nothing was ever taken“, said the lawyer Ada Quill.",
        "»The books were in order. Nothing was ever taken«, said the lawyer Ada Quill.",
        "‘The books were in order. Nothing was ever taken,’ said the lawyer Ada Quill.",
        "– The books were in order. Nothing was ever taken, said the lawyer Ada Quill.",
        'The lawyer Ada Quill said that the case was weak. "Nothing was ever taken from the fund."',
    ],
)
def test_a_quotation_is_whole_and_has_its_speaker(model, quotation):
    text = f"{LEAD}\n\n{quotation}\n\n{AUDIT}"
    assert unit(text, 2) == [1, 2]
    for chars in (60, 110, 150):
        summary = summarize(text, model, max_chars=chars, query="taken")["summary"]
        assert ("taken" in summary) == ("Ada Quill" in summary) == (chars > 60)


@pytest.mark.parametrize(
    "quotation", ['"Nothing was ever taken from the fund."', '"Nothing was ever taken from the fund.']
)
def test_a_quotation_with_no_speaker_or_no_end_is_left_out(quotation):
    assert unit(f"{LEAD}\n\n{AUDIT}\n\n{quotation}") is None


@pytest.mark.parametrize(
    "line",
    [
        "By Ada Quill and Tom Rill",
        "The mayor of Port Eldon leaves the police station. (Photo: Tom Rill)",
        "Police cars stand outside the Port Eldon town hall. REUTERS/Tom Rill",
        "What the police know about the mayor",
        "Read more: Why the mayor of Port Eldon fell out with the police.",
        "Related:\nThe mayor of Port Eldon has never been far from the police.",
        "Sign up for the latest news on the Port Eldon mayor and police.",
        "Get the Port Eldon police news in your inbox every Monday.",
        "Yes.",
    ],
)
@pytest.mark.parametrize("text", ["{line}\n\n{lead}\n\n{audit}", "{lead}\n\n{line}\n\n{audit}"])
def test_furniture_and_filler_are_not_chosen_even_for_a_query(model, line, text):
    summary = summarize(
        text.format(line=line, lead=LEAD, audit=AUDIT), model, query="police auditors yes Quill"
    )
    assert summary["summary"] == f"{LEAD} {AUDIT}"


@pytest.mark.parametrize(
    "prefix", ["PORT ELDON (Reuters) - ", "By Ada Quill ", "BACKGROUND ", "A shock for the harbour town"]
)
def test_furniture_that_is_glued_to_a_sentence_is_left_behind(prefix):
    sentence = "The mayor of Port Eldon was arrested on Monday."
    message = summarize(f"{prefix}{sentence} {AUDIT}", max_chars=len(sentence))
    assert (message["summary"], message["truncated"]) == (sentence, False)
    assert message["sentences"][0]["start"] == len(prefix)


def test_a_query_does_not_bring_in_two_sentences_that_say_the_same(model):
    text = (
        f"{LEAD} The harbour fund lost two million crowns in one year. {AUDIT} "
        "In one year, two million crowns were lost from the harbour fund."
    )
    assert summarize(text, model, query="crowns")["summary"].count("crowns") == 1


def test_the_summary_opens_with_what_happened(model):
    text = f"Gulls circled the quiet quay at dawn as usual. {LEAD} {AUDIT}"
    assert summarize(text, model, title="Police arrest Port Eldon mayor", max_sentences=1)["summary"] == LEAD


def test_a_text_with_no_sentence_that_stands_alone_is_still_summarized(model):
    assert summarize('"Nothing was ever taken."', model)["summary"] == '"Nothing was ever taken."'


def test_explain_says_why():
    def why(**options):
        message = summarize(f"By Ada Quill\n\n{CONFESSION}", explain=True, **options)
        return [each["reason"] for each in message["explain"]]

    byline, lead, _, confession = why(max_chars=100)
    assert byline.startswith("passed over: it is not part of the story")
    assert lead == "chosen as the opening, which says what happened"
    assert confession.startswith("passed over: it needs sentence 2 to show what a pronoun refers to")
    assert why(query="admitted")[2:] == [
        "brought along for sentence 3, to show what a pronoun refers to",
        "chosen for a match with the query or the watchlist",
    ]


def test_lead_stops_at_the_first_sentence_that_does_not_fit():
    assert summarize(CONFESSION, "lead", max_chars=100)["summary"] == LEAD
    assert summarize(CONFESSION, "lead", max_chars=40)["summary"] == "Police arrested the mayor of Port Eldon"


PIECES = ["He ", "But ", "Tom Rill ", "Rill ", "said ", "the fund ", "lost money ", "this ", "東京",
          ". ", ". ", "? ", ": ", '"', "“", "”", "– ", "\n\n", "(", ")", "Photo: ", "By ", "…"]  # fmt: skip


@given(
    pieces=st.lists(st.sampled_from(PIECES), max_size=120),
    options=st.fixed_dictionaries(
        {"max_chars": st.integers(1, 400)},
        optional={
            "max_words": st.integers(1, 60),
            "max_sentences": st.integers(1, 9),
            "query": st.just("fund"),
        },
    ),
)
def test_every_limit_holds_and_every_sentence_has_all_that_it_needs(model, pieces, options):
    result = Pipeline(model, Options(**options), explain=True).run(Document(text="Ships " + "".join(pieces)))
    summary, chosen, units = result.message["summary"], result.extract.indexes, result.extract.units
    assert 0 < len(summary) <= options["max_chars"] and len(summary.split()) <= options.get("max_words", 999)
    assert len(set(chosen)) == len(chosen) <= options.get("max_sentences", 999)
    if units and not result.extract.truncated:
        assert all(set(units.members(each)) <= set(chosen) for each in chosen)
        assert EXCLUDED not in units.groups[chosen]


def test_an_endless_chain_of_references_is_followed_only_a_short_way():
    units = find_units(
        FeatureTable(analyze(LEAD + "".join(f" He paid {n} crowns, {n + 9000} euros." for n in range(2000))))
    )
    assert units.sizes.max() == LARGEST_UNIT
    assert (units.groups != EXCLUDED).sum() == LARGEST_UNIT


def test_a_short_sentence_with_a_figure_completes_the_one_before_it():
    assert unit(f"{LEAD} {AUDIT} Aged 94.") == [1, 2]
    assert unit(f"{LEAD} {AUDIT} Aged well.") is None


def test_a_scandinavian_den_is_a_pronoun_only_where_it_opens_a_sentence():
    law = "Regjeringen vil fjerne loven om private skoler, og det er ikke klart når det skal skje."
    assert unit(f"{law} Den berører cirka to prosent av elevene i landet.") == [0, 1]
    assert unit(f"{law} Lærerne ved den største videregående institusjonen er i streik.") == [1]


def test_the_sentence_after_the_lead_is_not_passed_over_for_later_ones_with_commoner_words():
    toll = "Over fifty people drowned when a boat broke up on rocks in December."
    later = "The mayor of Port Eldon was arrested at the Port Eldon town hall."
    court = "Police took the mayor to a court in the capital on Tuesday."
    assert summarize(f"{LEAD} {toll} {court} {later}", max_sentences=2)["summary"] == f"{LEAD} {toll}"


def test_a_sentence_that_a_blank_line_has_split_stays_whole():
    first = (
        "Police arrested the mayor of Port Eldon at his home on the old harbour front early on Monday morning"
    )
    text = f"{first} after a long inquiry\n\nand seized two cars at the town hall. {AUDIT} {AUDIT} {LEAD}"
    assert unit(text, 0) == [0, 1]
    assert sorted(unit(text, 1)) == [0, 1]


def test_an_impersonal_pronoun_can_open_a_text_that_has_no_title():
    lead = "Il naît en France un peu plus de bébés en été, selon une étude parue mardi."
    text = f"{lead} Les naissances sont moins nombreuses en hiver dans la plupart des régions."
    assert summarize(text, max_sentences=1)["summary"] == lead


def test_a_news_summary_does_not_jump_to_a_sentence_that_would_seem_to_be_about_another_thing():
    opening = (
        "Eldon Audio announced two music players on Monday. The larger player holds forty thousand songs."
    )
    between = (
        "Shops will also sell a pocket radio, which comes in five colours and runs on one battery, "
        "from the first week of next year in most of the larger towns along the coast and on the islands."
    )
    text = f"{opening} {between} There are currently three sizes, at modest prices."
    assert summarize(text, max_chars=200)["summary"] == opening
