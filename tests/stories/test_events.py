import pytest
from hypothesis import given
from hypothesis import strategies as st

from stream_app import StoryTracker
from tests.fixtures.stories import (
    BANK,
    CHINESE,
    FOOTER,
    FORECAST,
    HEBREW,
    LATER_TOLL,
    NEWS,
    RUSSIAN,
    TOLL,
    reprint,
)


def follow(*documents, **settings):
    tracker = StoryTracker(**settings)
    return [tracker.add(document) for document in documents]


def new(event):
    return [sentence["text"] for sentence in event["new"]]


def edited(document, old, replacement, **changes):
    assert old in document["text"]
    return {**document, "title": None, "text": document["text"].replace(old, replacement), **changes}


def test_each_event_is_one_story_in_any_language():
    events = follow(*NEWS)
    storm = [event["id"] for event in events if event["story"] == events[0]["story"]]
    assert storm == ["forecast", "toll", "later", "russian"]
    assert len({event["story"] for event in events}) == 4
    assert [event["size"] for event in events] == [1, 2, 1, 1, 1, 3, 4]
    for document, event in zip(NEWS, events, strict=True):
        assert all(document["text"][each["start"] : each["end"]] == each["text"] for each in event["new"])


@pytest.mark.parametrize("original", [TOLL, HEBREW, CHINESE, RUSSIAN], ids=lambda each: each["id"])
@pytest.mark.parametrize("share", [0.6, 0.8, 1])
def test_a_trimmed_retitled_and_wrapped_reprint_is_a_copy(original, share):
    first, _, copy = follow(original, BANK, reprint(original, share))
    assert (copy["copy_of"], copy["story"], copy["new"]) == (original["id"], first["story"], [])
    assert (copy["size"], copy["summary"]) == (2, first["summary"])


def test_two_reports_in_the_same_long_boilerplate_are_no_copies():
    notice = " ".join(
        f"Clause {word} of the licence forbids {word}ing this page." for word in ("print", "sell")
    )
    short = [
        {**each, "text": each["text"].split(". ")[0] + f".\n\n{notice}{FOOTER}"} for each in (TOLL, BANK)
    ]
    assert follow(*short)[1]["copy_of"] is None


def test_a_footer_that_many_stories_share_is_not_news():
    footer = " Readers of the Bugle can win a holiday in Marrow Bay."
    events = follow(*({**each, "text": each["text"] + footer} for each in (HEBREW, CHINESE, TOLL, BANK)))
    assert footer.strip() in new(events[0])
    assert footer.strip() not in " ".join([*new(events[-1]), events[-1]["summary"]])


@pytest.mark.parametrize(
    ("old", "replacement"),
    [
        ("12 people", "14 people"),
        ("12 people", "two people"),
        ("Ilse Varga", "Marta Quill"),
        ("was closed", "was not closed"),
        ("fallen trees.", "fallen trees. The storm also destroyed the Eldon lighthouse, built in 1871."),
    ],
)
def test_a_version_with_a_changed_fact_is_no_copy_and_tells_only_that(old, replacement):
    first, second = follow(TOLL, edited(TOLL, old, replacement, id="again", source="Ledger"))
    assert (second["story"], second["copy_of"], len(second["new"])) == (first["story"], None, 1)
    assert replacement.split(". ")[-1] in new(second)[0]


def test_a_rewording_tells_nothing_new():
    text = (
        "Twelve people died when Storm Brenna hit Port Eldon on Monday, according to police. "
        "Before dawn the old harbour was flooded as the Tarn burst its banks. "
        "Two schools were opened as shelters by Mayor Ilse Varga."
    )
    first, second = follow(TOLL, {"text": text})
    assert (second["story"], second["copy_of"], second["new"]) == (first["story"], None, [])


def test_a_new_number_and_a_new_name_are_new():
    assert new(follow(TOLL, LATER_TOLL)[1]) == [
        "The death toll from Storm Brenna in Port Eldon rose to 31 on Monday evening.",
        "The prime minister, Osric Dunmore, promised to visit the flooded town.",
    ]


def test_a_changed_figure_is_new_even_if_the_story_has_that_number_elsewhere():
    first = edited(TOLL, "fallen trees", "31 fallen trees")
    assert "rose to 31" in new(follow(first, LATER_TOLL)[1])[0]
    repeated = {"text": "Storm Brenna closed the coast road of Port Eldon with 31 fallen trees on Monday."}
    assert [(each["size"], new(each)) for each in follow(first, repeated)[1:]] == [(2, [])]


def test_another_language_is_new_only_in_its_numbers():
    assert new(follow(TOLL, LATER_TOLL, RUSSIAN)[-1]) == []
    assert len(new(follow(TOLL, RUSSIAN)[-1])) == 1


def test_an_update_replaces_its_earlier_version():
    first, second, third = follow(TOLL, *[edited(TOLL, "killed 12", "injured 12")] * 2)
    assert (second["story"], second["size"], second["copy_of"]) == (first["story"], 1, None)
    assert "injured 12" in new(second)[0]
    assert "killed" not in second["summary"]
    assert third == {**second, "new": []}


def test_a_copy_of_a_correction_names_the_correction():
    correction = edited(TOLL, "12 people", "9 people", id="correction")
    events = follow(TOLL, correction, reprint(correction, 1), reprint(TOLL, 1))
    assert [event["copy_of"] for event in events] == [None, None, "correction", "toll"]
    assert "9 people" in events[-1]["summary"]


def test_events_of_one_kind_in_different_places_stay_apart():
    template = (
        "An earthquake shook {0} on Tuesday, the Geological Survey said. Buildings swayed across {0}, "
        "and residents ran into the streets. Officials in {0} said that no damage had been reported."
    )
    places = ("Marrowby", "Quillon", "Marrowby")
    texts = [template.format(place) for place in places]
    first, second, third = follow(*texts[:2], texts[2].replace("no damage", "a collapsed church"))
    assert first["story"] == third["story"] != second["story"]
    assert follow(*texts[:2], template.format("Marrowby and Quillon"))[-1]["merged"] == []


def test_stories_that_turn_out_to_be_one_are_merged():
    ship = "The tanker Halcyon ran aground on Skerry Reef near Dunmarsh. Its crew of 19 was lifted off."
    oil = "Crude oil is washing up on beaches at Tolliver Bay, where volunteers are cleaning seabirds."
    link = (
        "Oil from the grounded tanker Halcyon reached Tolliver Bay. Volunteers are cleaning seabirds on the "
        "beaches, and the crew of 19 has left Skerry Reef for Dunmarsh."
    )
    first, second, both = follow(ship, oil, link)
    assert first["story"] != second["story"]
    assert {both["story"], *both["merged"]} == {first["story"], second["story"]}
    assert both["size"] == 3


def test_the_threshold_narrows_stories():
    assert len({event["story"] for event in follow(TOLL, LATER_TOLL, threshold=0.8)}) == 2


def test_a_story_ends_after_its_window():
    assert len({event["story"] for event in follow(FORECAST, TOLL, window="12h")}) == 2


def test_a_later_figure_replaces_an_earlier_one_in_summary_and_headline():
    event = follow(FORECAST, TOLL, LATER_TOLL)[-1]
    assert event["headline"] == LATER_TOLL["title"]
    assert event["summary"].startswith("The death toll from Storm Brenna")
    assert "12" not in event["summary"]
    assert "expected" not in event["summary"]
    assert "will stay" not in event["summary"]
    assert event["summary"].count("schools") == event["summary"].count("Tarn") == 1


def test_nothing_of_a_preview_stays_once_the_event_is_reported():
    assert "move their cars" not in follow(FORECAST, TOLL, max_words=200)[-1]["summary"]


def test_an_interim_state_does_not_outlive_a_later_report():
    state = " The harbour pilot of Port Eldon is in a critical condition at the Tarn river hospital."
    first = edited(TOLL, "police said.", f"police said.{state}")
    later = {"text": "The harbour pilot hurt by Storm Brenna in Port Eldon died.", "published": "2026-03-04"}
    before, after = follow(first, later)
    assert after["size"] == 2 and "critical" in before["summary"] and "critical" not in after["summary"]


def test_spare_room_is_not_filled_with_a_sign_off():
    event = follow(TOLL, edited(LATER_TOLL, "evening.", "evening. Noor Quill reports from the Tarn."))[-1]
    assert event["size"] == 2 and "reports" not in event["summary"]


def test_a_date_in_a_later_lead_replaces_no_figure():
    text = "Port Eldon will mourn the victims of Storm Brenna on 9 March 2026, Mayor Ilse Varga said."
    assert "12 people" in follow(TOLL, {"text": text, "published": "2026-03-03"})[-1]["summary"]


def test_later_means_by_date_and_not_by_arrival():
    assert "12" not in follow(LATER_TOLL, TOLL)[-1]["summary"]


def test_the_summary_is_in_one_language_which_can_be_chosen():
    assert follow(TOLL, LATER_TOLL, RUSSIAN)[-1]["summary"].isascii()
    chosen = follow(TOLL, LATER_TOLL, RUSSIAN, language="ru-RU")[-1]
    assert (chosen["headline"], chosen["summary"]) == (RUSSIAN["title"], RUSSIAN["text"])


@pytest.mark.parametrize("limit", [1, 30, 90, 200])
def test_a_summary_keeps_to_its_length(limit):
    assert all(0 < len(event["summary"]) <= limit for event in follow(*NEWS, max_chars=limit))
    assert all(len(event["summary"].split()) <= limit for event in follow(*NEWS, max_words=limit))


@given(st.lists(st.text('ab1. \n"。東א!', min_size=1, max_size=40).filter(str.strip), min_size=2, max_size=4))
def test_any_text_gets_an_event(texts):
    for event in follow(*texts, *({"id": 1, "text": text, "title": text} for text in texts), max_chars=20):
        assert 0 < len(event["summary"]) <= 20


def test_a_huge_document_is_read_only_as_far_as_the_limit():
    sentences = " ".join(f"Ferry {number} left the harbour on time." for number in range(20_000))
    many, one = follow(sentences, "x" * 900_000)
    assert (len(many["new"]), one["size"]) == (300, 1)


@pytest.mark.parametrize(
    "setting", [{"threshold": 0}, {"window": "soon"}, {"memory": 0}, {"language": "?"}, {"max_words": 0}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        StoryTracker(**setting)
