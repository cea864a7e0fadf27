# ruff: noqa: E501  # A sample text reads best on one line.
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from stream_app import summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.headlines.phrases.finish import balanced
from stream_app.messages.analyzed import analyze_document
from stream_app.messages.document import Document
from stream_app.models.model_file import load_model
from stream_app.pipeline import Pipeline
from stream_app.text.analysis import CLOSED_CLASS
from stream_app.text.analyzer import analyze

# Model-written fiction, like every text in this file.
FERRY = (
    "On Monday, the Port Eldon harbour board (PEHB) approved a new electric ferry for the Marrow Island route "
    "after a year of talks with the islanders, officials said. The ferry will carry 200 people. "
    "The harbour board expects the ferry to start in spring."
)
STORIES = list(load_stories())
each_story = pytest.mark.parametrize("story", STORIES, ids=lambda story: story["lang"])


def headline(text, **options):
    return summarize(text, **options)["headline"]


def phrase(text, **options):
    return headline(text, **options).partition("|")[0].strip()


def test_it_keeps_the_main_clause_and_drops_the_day_the_aside_and_the_source():
    assert phrase(FERRY, headline_chars=80).startswith("Port Eldon harbour board approved")
    assert "electric ferry" in phrase(FERRY, headline_chars=80)
    assert not regex.search("Monday|PEHB|officials", headline(FERRY, headline_chars=80))


@pytest.mark.parametrize(
    ("lang", "text", "day", "ending"),
    [
        ("cs", "Městská rada v pondělí schválila nákup nového elektrického trajektu pro ostrov Marrow, který má nahradit starou loď, uvedla mluvčí.", "pondělí", "ostrov Marrow"),
        ("sr", "Градско веће је у понедељак одобрило куповину новог електричног трајекта за острво Мароу, који ће заменити стари брод.", "понедељак", "трајекта"),
        ("af", "Die stadsraad het Maandag 'n nuwe elektriese veerboot vir die roete na die eiland goedgekeur, nadat die ou skip gebreek het.", "Maandag", "goedgekeur"),
        ("ne", "बन्दरगाह समितिले सोमबार लामो छलफलपछि म्यारो टापुका बासिन्दाका लागि नयाँ विद्युतीय डुङ्गा किन्ने प्रस्ताव स्वीकृत गरेको छ।", "सोमबार", "स्वीकृत"),
    ],
)  # fmt: skip
def test_other_languages_keep_the_subject_and_drop_the_day(lang, text, day, ending):
    written = phrase(text)
    assert analyze(text).language == lang
    assert text.split()[1] in written.lower()
    assert ending in written
    assert day not in written


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("Tutkijat sanovat, että DNA:n tarkasteleminen voi auttaa selittämään saaren lampaiden oudon värin.", "DNA:n"),
        ("Hamnstyrelsen har fått EU:s stöd för en ny elektrisk färja till ön efter ett år av samtal.", "EU:s"),
    ],
)  # fmt: skip
def test_a_colon_inside_a_word_is_no_place_to_cut(text, joined):
    written = [phrase(text, headline_chars=size).lower() for size in range(20, len(text))]
    assert any(joined.lower() in each for each in written)
    for each in written:
        assert set(joined.lower().split(":")).isdisjoint(each.replace(":", "_").split())


def test_it_jumps_over_an_insertion_to_keep_subject_and_verb_together():
    text = "Ada Brill, the longest-serving keeper of the lighthouse on the northern cape, has won the Eldon medal."
    assert regex.fullmatch(r"Ada Brill (has )?won (the )?Eldon medal", phrase(text, headline_chars=40))


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [
        ("Twelve residents of a tall block in the old quarter of Eldon, built in haste, were rescued by boat.", 56, "Twelve residents.* rescued"),
        ("Two days after the worst storm in the memory of the islanders, the port has opened to ships.", 40, "Port (has )?opened"),
        ("Officials in Marrow Island have confirmed that at least 20 sailors were rescued from a reef.", 45, "At least 20 sailors (were )?rescued"),
    ],
)  # fmt: skip
def test_a_long_opening_gives_way_to_the_verb(text, size, expected):
    assert regex.match(expected, phrase(text, headline_chars=size))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("The missing bell of Port Eldon has not been found in the bay.", "not been found"),
        ("The sailor who was bitten near the reef has left hospital.", "who was bitten"),
    ],
)
def test_an_auxiliary_stays_where_the_sense_would_turn_without_it(text, kept):
    written = [phrase(text, headline_chars=size) for size in range(20, len(text) + 1)]
    claims = [each for each in written if regex.search(f" .* {kept.split()[-1]}", each)]
    assert claims
    assert all(kept in each for each in claims)


@pytest.mark.parametrize(
    "text",
    [
        "1) Divers found a bronze bell. 2) The museum took it.",
        "Updates from the bay: 7:15 a.m.Divers found a bronze bell.",
    ],
)
def test_a_list_marker_or_a_time_stamp_is_left_out(text):
    assert phrase(text) == "Divers found a bronze bell"


def test_where_the_verb_comes_last_the_end_of_the_sentence_stays():
    text = (
        "霧ノ沢新聞によると、霧ノ沢町は3月10日、長年にわたって放置されていた古い駅舎の中に診療所を開設した。"
    )
    assert phrase(text, headline_chars=20).endswith(("診療所を開設", "診療所を開設した"))


@pytest.mark.parametrize(
    "opening", ["PORT ELDON, March 3 (Wire) - ", "PORT ELDON — ", "Photo: Ada Brill\n\n", "By Ada Brill\n\n"]
)
def test_a_dateline_or_a_credit_is_left_out(opening):
    text = opening + "Divers found a bronze bell in the bay. The bell is old."
    for size in (10, 40, 200):
        assert not regex.search("ELDON|Wire|Brill|March", headline(text, headline_chars=size))


@pytest.mark.parametrize(
    ("text", "claim", "negation"),
    [
        ("The council of Port Eldon will not close the old bridge over the river this year.", "close", "not"),
        ("It is not true that the mayor of Port Eldon sold the old bridge to a bank.", "sold", "not"),
        ("Le maire de Port Eldon ne fermera pas le vieux pont de la ville cette année.", "fermera", "pas"),
        ("Der Stadtrat von Eldon schließt die alte Brücke über den Fluss in diesem Jahr nicht.", "schließt", "nicht"),
        ("Совет города в этом году не закроет старый мост через реку у вокзала.", "закроет", "не "),
        ("नगर परिषद इस साल नदी पर बना पुराना पुल बंद नहीं करेगी।", "पुल बंद", "नहीं"),
        ("霧ノ沢町の議会は今年、川に架かる古い橋を閉鎖しないことを決めた。", "橋を閉鎖", "ない"),
        ("霧ノ沢町の議会は今年、川に架かる古い橋を閉鎖しませんでした。", "橋を閉鎖", "ません"),
        ("云杉岭市议会今年不会关闭河上的旧桥。", "关闭", "不"),
    ],
)  # fmt: skip
def test_what_is_kept_keeps_its_negation(text, claim, negation):
    written = [headline(text, headline_chars=size) for size in range(5, len(text) + 5)]
    phrases = [each.partition("|")[0] for each in written]
    claims = [each for each in phrases if claim in each and "," not in each and each.strip() != claim]
    assert claims
    assert all(negation in each for each in claims)


@each_story
def test_every_size_is_kept_with_whole_words_and_no_dangling_end(story):
    text = analyze(story["text"])
    spans = list(zip(text.word_starts.tolist(), text.word_ends.tolist(), text.terms.tolist(), strict=True))
    closed = {text.source[start:end] for start, end, term in spans if text.term_flags[term] & CLOSED_CLASS}
    for size in range(30, 200, 7):
        written = headline(story["text"], headline_bytes=size)
        assert 0 < len(written.encode()) <= size
        if text.script not in ("Hani", "Jpan", "Thai"):
            # A Korean keyword loses its particle.
            whole = written.partition("|")[0] if story["lang"] == "ko" else written
            assert set(words(whole.casefold())) <= set(words(story["text"].casefold()))
            assert words(written.partition("|")[0])[-1] not in closed


def words(text):
    return regex.findall(r"[\w\p{M}]+", text)


@each_story
def test_the_summary_does_not_move_it(story):
    assert headline(story["text"], max_words=3) == headline(story["text"], model="lead", max_words=500)


def test_both_limits_hold_together_and_the_default_is_75_characters():
    text = STORIES[3]["text"]
    assert len(headline(text)) <= 75 < len(headline(text).encode())
    assert len(headline(text, headline_bytes=400)) > 75
    assert len(headline(text, headline_bytes=400, headline_chars=30)) <= 30
    assert len(headline(text, headline_bytes=30, headline_chars=400).encode()) <= 30


def test_spare_room_takes_keywords():
    text = "A bell was found. Divers from Marrow Island raised it. Marrow Island will keep it."
    assert "Marrow Island" in headline(text).partition(" | ")[2]


def test_a_number_keeps_its_sign_and_unit():
    assert "-5% to $40" in headline(
        "Shares of Eldon Ferries moved -5% to $40 in early trading in the capital."
    )


def test_a_title_that_fits_is_the_headline():
    assert headline(FERRY, title="Island  to get\nelectric ferry") == "Island to get electric ferry"


@pytest.mark.parametrize("title", ["Breaking news this hour", "Ferry", "?!"])
def test_a_label_is_not_a_headline(title):
    assert "harbour board approved" in headline(FERRY, title=title)


def test_a_longer_title_guides_it():
    title = "After a year of talks with the islanders, the long wait of all the islanders has come to its end"
    assert not regex.search("talks|islanders", headline(FERRY, headline_chars=90))
    assert regex.search("talks|islanders", headline(FERRY, title=title, headline_chars=90))


@pytest.mark.parametrize(
    ("cut", "mended"),
    [
        ('He called it "a fine', "He called it a fine"),
        ('Tern" replaces the old name "Gull', "Tern replaces the old name Gull"),
        ('Ferry "Tern" sails', None),
        ('Ferry "Tern", and "Gull" sail', None),
        ('le bac " Tern " part', None),
        ("Arche de Noé » ouverte", "Arche de Noé ouverte"),
        ("Marrow Nine' freed", "Marrow Nine freed"),
        ("「診療所が開業", "診療所が開業"),
        ("l'île « Marrow » et O’Neill", None),
        ("the workers' ferry", None),
        ("Raad koop 'n veerboot in 's-Hertogenbosch", None),
        ("a ferry of the '90s", None),
        ('דובר צה"ל', None),
    ],
)
def test_a_lone_quotation_mark_goes(cut, mended):
    assert balanced(cut) == (mended or cut)


@pytest.mark.parametrize(
    ("text", "size", "expected"),
    [("Antidisestablishmentarianism", 4, "Anti"), ("👨‍👩‍👧👍", 20, "👨‍👩‍👧"), ("किताब", 7, "कि"), ("橋", 2, "."), ("!!!", 75, "!!!")],
)  # fmt: skip
def test_when_no_word_fits_whole_graphemes_do(text, size, expected):
    assert headline(text, headline_bytes=size) == expected


PARTS = [*"()[]\"'«»,.:-$% \n\t\x1f\xa0ßŉ東のを。、", "the ", "not ", "was ", "Monday ", "said ", "5", "Eldon ", "した", "é"]  # fmt: skip


@given(
    st.text(min_size=1) | st.lists(st.sampled_from(PARTS), min_size=1, max_size=60).map("".join),
    st.none() | st.text(max_size=20),
    st.integers(1, 90),
    st.integers(1, 90),
)
def test_any_text_gets_a_headline_within_both_limits(text, title, max_bytes, max_chars):
    written = headline(f"{text}x", title=title, headline_bytes=max_bytes, headline_chars=max_chars)
    assert written.strip()
    assert len(written) <= max_chars
    assert len(written.encode()) <= max_bytes


@pytest.mark.parametrize(
    "text", ["a" * 900_000, "Go. " * 100_000, "word, " * 100_000, "(a) " * 100_000], ids=lambda text: text[:5]
)
def test_huge_input_with_a_huge_limit(text):
    assert headline(text, model="lead", headline_chars=10**9)


def test_decomposed_accents_change_nothing():
    text = "Le musée de Port Eldon a été fermé hier après un incendie dans la réserve des tableaux anciens."
    decomposed = headline(unicodedata.normalize("NFD", text), headline_chars=200)
    assert unicodedata.normalize("NFC", decomposed) == headline(text, headline_chars=200)


def test_a_shadow_model_writes_none():
    message = (
        Pipeline(load_model(), summary_only=True).summarize(analyze_document(Document(text=FERRY))).message
    )
    assert (message["headline"], message["keywords"]) == ("", [])
