# ruff: noqa: E501  # A sample text reads best on one line.
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from stream_app import summarize
from stream_app.cli.demo.stories import load_stories
from stream_app.headlines.finish import balanced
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


@pytest.mark.parametrize(
    ("text", "joined"),
    [
        ("Tutkijat sanovat, että DNA:n tarkasteleminen voi auttaa selittämään saaren lampaiden oudon värin.", "DNA:n"),
        ("Hamnstyrelsen har fått EU:s stöd för en ny elektrisk färja till ön efter ett år av samtal.", "EU:s"),
    ],
)  # fmt: skip
def test_a_colon_inside_a_word_is_no_place_to_cut(text, joined):
    written = [headline(text, headline_chars=size).lower() for size in range(20, len(text))]
    assert any(joined.lower() in each for each in written)
    for each in written:
        assert set(joined.lower().split(":")).isdisjoint(each.replace(":", "_").rstrip("…").split())


def test_a_list_marker_is_left_out():
    text = "1) Divers found a bronze bell. 2) The museum took it."
    assert headline(text) == "Divers found a bronze bell"


@pytest.mark.parametrize(
    "opening", ["PORT ELDON, March 3 (Wire) - ", "PORT ELDON — ", "Photo: Ada Brill\n\n", "By Ada Brill\n\n"]
)
def test_a_dateline_or_a_credit_is_left_out(opening):
    text = opening + "Divers found a bronze bell in the bay. The bell is old."
    for size in (10, 40, 200):
        assert not regex.search("ELDON|Wire|Brill|March", headline(text, headline_chars=size))


@each_story
def test_every_size_is_kept_with_whole_words_and_no_dangling_end(story):
    text = analyze(story["text"])
    spans = list(zip(text.word_starts.tolist(), text.word_ends.tolist(), text.terms.tolist(), strict=True))
    closed = {text.source[start:end] for start, end, term in spans if text.term_flags[term] & CLOSED_CLASS}
    for size in range(30, 200, 7):
        written = headline(story["text"], headline_bytes=size)
        assert 0 < len(written.encode()) <= size
        if text.script not in ("Hani", "Jpan", "Thai"):
            assert set(words(written.casefold())) <= set(words(story["text"].casefold()))
            assert words(written)[-1] not in closed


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


BELL = "Divers found a bell. They come from Marrow Island. Marrow Island will keep it."


@pytest.mark.parametrize(
    ("options", "is_filled"),
    [({}, False), ({"headline_fill": True}, True), ({"model": "uam"}, True), ({"model": "uam", "headline_fill": False}, False)],
)  # fmt: skip
def test_spare_room_takes_keywords_only_in_the_uam_models_or_when_asked(options, is_filled):
    phrase, _, tail = headline(BELL, **options).partition(" | ")
    assert phrase == "Divers found a bell"
    assert ("Marrow Island" in tail) == bool(tail) == is_filled


@pytest.mark.parametrize(
    "sentence",
    [
        "The harbour board (PEHB) has approved a new ferry",
        'Ada Brill calls the new ferry "a fine boat"',
        "Shares of Eldon Ferries fell by 5%",
        "The ferry was built in the U.S.",
        "Le bac s'appelle « Sterne »",
        "Městská rada v pondělí schválila nákup trajektu",
        "霧ノ沢町は古い駅舎に診療所「ひかり」を開設した",
    ],
)
def test_a_sentence_that_fits_is_whole(sentence):
    stop = "。" if sentence.endswith("た") else "" if sentence.endswith(".") else "."
    assert headline(sentence + stop) == sentence


@pytest.mark.parametrize(
    "text",
    [
        "Městská rada v pondělí schválila nákup nového elektrického trajektu pro ostrov Marrow, který má nahradit starou loď.",
        "बन्दरगाह समितिले सोमबार लामो छलफलपछि म्यारो टापुका बासिन्दाका लागि नयाँ विद्युतीय डुङ्गा किन्ने प्रस्ताव स्वीकृत गरेको छ।",
        "The " + "very " * 120 + "old ferry of the harbour is to be sold.",
    ],
    ids=["cs", "ne", "too long to parse"],
)
def test_what_cannot_be_parsed_gets_its_opening_and_an_ellipsis(text):
    written = headline(text)
    assert written.endswith("…")
    assert text.startswith(written[:-1])
    assert text[len(written) - 1] in " ,"
    assert len(written) > 55


def test_thai_is_cut_at_a_space():
    phrase = "คณะกรรมการท่าเรืออนุมัติเรือข้ามฟากลำใหม่"
    assert headline(f"{phrase} ซึ่งจะแล่นไปยังเกาะทางเหนือทุกวันในฤดูร้อน", headline_chars=60) == f"{phrase}…"


def test_a_number_keeps_its_sign_and_unit():
    assert "-5% to $40" in headline(
        "Shares of Eldon Ferries moved -5% to $40 in early trading in the capital."
    )


def test_a_title_that_fits_is_the_headline():
    assert headline(FERRY, title="Island  to get\nelectric ferry") == "Island to get electric ferry"


@pytest.mark.parametrize(
    "site",
    [" - The Greyfell Courier", " | Local news | Eldon Post", " — Port Eldon Gazette", " - eldonpost.example", "｜霧ノ沢新聞", " – Вести Эльдона"],
)  # fmt: skip
def test_a_title_loses_the_name_of_its_site_and_may_then_fit(site):
    title = "Island to get electric ferry"
    assert headline(FERRY, title=title + site, headline_chars=30) == title


@pytest.mark.parametrize(
    "title",
    ["Island to get ferry - sources", "Island to get ferry - Harbour Board", "Eldon - Marrow Island ferry approved", "New ferry approved – Talks took a whole year"],
)  # fmt: skip
def test_a_title_keeps_its_source_and_its_news_after_a_dash(title):
    assert headline(FERRY, title=title) == title


@pytest.mark.parametrize("title", ["Breaking news this hour", "Ferry", "?!"])
def test_a_label_is_not_a_headline(title):
    assert "harbour board approved" in headline(FERRY, title=title)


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
