"""All sample texts are fiction, written by a model."""

import pytest

from stream_app import summarize
from stream_app.text import analysis
from stream_app.text.analyzer import analyze

STORY = "The old pier reopened on Monday after a year of repairs. Hundreds of people came to see it."


def flagged(source, flag, title=None):
    text = analyze(source, title)
    spans = zip(text.sentence_starts, text.sentence_ends, text.sentence_flags, strict=True)
    return [source[start:end] for start, end, flags in spans if flags & flag]


def dateline(source):
    text = analyze(source)
    return source[: max(text.word_ends[text.word_flags & analysis.IN_DATELINE != 0], default=0)]


def test_roles():
    source = 'Pier news\n\nWill it last? "We hope so," Orr said. But few agree.\n- new rails\n\nThe end'
    assert flagged(source, analysis.HEADING) == ["Pier news"]
    assert flagged(source, analysis.QUESTION) == ["Will it last?"]
    assert flagged(source, analysis.QUOTED) == ['"We hope so," Orr said.']
    assert flagged(source, analysis.DANGLING_OPENER) == ["But few agree."]
    assert flagged(source, analysis.LIST_ITEM) == ["- new rails"]
    assert len(flagged(source, analysis.ENDS_WITH_STOP)) == 3


def test_an_opener_may_be_a_phrase():
    source = "El puerto abre en mayo. Sin embargo, no hay barcos. Sin barcos no hay pesca."
    assert flagged(source, analysis.DANGLING_OPENER) == ["Sin embargo, no hay barcos."]


@pytest.mark.parametrize(
    "furniture",
    [
        "Workers on the pier in May. Photo: Coast Agency",
        "Workers on the pier (photo: Ann Lee)",
        "Photo by Ann Lee",
        "By Ann Lee and Tom Orr",
        "Updated 6:40 a.m.",
        "Monday, March 3, 2031",
        "Read more: the pier through the years",
        "Advertisement",
        "© Coast Agency",
        "https://example.org/news/pier",
        "-----",
    ],
)
def test_boilerplate(furniture):
    assert " ".join(flagged(f"{furniture}\n\n{STORY}", analysis.BOILERPLATE)) == furniture


@pytest.mark.parametrize(
    "prose",
    [
        "By Monday the water had gone.",
        "Sources in Eldon said so.",
        "Photos of the pier sold well.",
        "The survey gave this picture: few care.",
        "He was 64.",
    ],
)
def test_prose_is_not_boilerplate(prose):
    assert flagged(f"{prose}\n\n{STORY}", analysis.BOILERPLATE) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ELDON (Wire) - The pier reopened on Monday.", "ELDON (Wire"),
        ("PORT ELDON, N.C., March 3 (Wire) -- Crews reopened the pier.", "PORT ELDON, N.C., March 3 (Wire"),
        ("ELDON, Fla. - The pier reopened on Monday.", "ELDON, Fla"),
        ("ELDON, Mo. — Crews reopened the old pier.", "ELDON, Mo"),
        ("Port Eldon, N.Y. – A crew reopened the old pier.", "Port Eldon, N.Y"),
        ("— Thank you, Ann. — The pier is open again.", ""),
        ("ELDON: Crews reopened the old pier.", "ELDON"),
        ("(Wire) Crews reopened the old pier.", "(Wire"),
        ("دبي (وكالة) - افتتح الرصيف القديم يوم الاثنين.", "دبي (وكالة"),
        ("【海港通信】古い桟橋が再開した。", "【海港通信"),
        ("海港社东城3月1日电 旧码头今天重新开放。", "海港社东城3月1日电"),
        ("The mayor - Ann Lee - reopened the pier.", ""),
        ("NATO-led crews reopened the pier.", ""),
    ],
)
def test_datelines(source, expected):
    assert dateline(source) == expected


@pytest.mark.parametrize(
    ("place", "lead"),
    [
        ("Port Eldon, Mar 3 (Wire) ", "The keeper reopened the old pier on Monday"),
        ("ELDON, March 3. /WIRE/. ", "The keeper reopened the old pier on Monday"),
        ("Puerto Eldon, 3 mar (Agencia).- ", "El alcalde reabrió el lunes el viejo muelle"),
        ("Ciudad de Eldon.- ", "El alcalde reabrió el lunes el viejo muelle"),
        ("Eldon, 3 mar. (Agenzia) - ", "Il sindaco ha riaperto lunedì il vecchio molo"),
        ("(AGEN) - ELDON, 03 MAR - ", "Il sindaco ha riaperto lunedì il vecchio molo"),
        ("Элдон. 3 марта. ВЕСТНИК - ", "Мэр в понедельник открыл старый причал"),
        ("海港社东城3月1日电（记者林舟）", "旧码头今天重新开放"),
        ("ELDON (Wire) - ", "$5 million was spent on the old pier"),
        ("ELDON (Agence) - ", "« Le vieux quai est rouvert », a dit le maire Ada Brill"),
        ("", "Tragically, 3 drowned. The keeper closed the old pier on Monday"),
    ],
)
def test_a_summary_starts_after_each_agencys_dateline(place, lead):
    assert summarize(f"{place}{lead}.")["summary"] == f"{lead}."


@pytest.mark.parametrize("place", ["ELDON, Fla. - ", "ELDON, Ark. (Wire) – ", "PORT ELDON, Mich. -\n\n"])
@pytest.mark.parametrize(
    "top",
    [
        "Updated: May 3, 2031 - 6:38 PM\n\n",
        "Photo: Eldon Wire\n\n" * 6,
        "Old pier is open again after a long year\n\n",
    ],
)
def test_a_dateline_below_a_pages_furniture_stays_out_of_the_text(top, place):
    lead = "The keeper Ada Brill reopened the old pier on Monday"
    message = summarize(f"{top}{place}{lead}. Her crew had worked on it for a year.")
    assert message["headline"] == lead
    assert message["summary"].startswith(lead)


@pytest.mark.parametrize(
    "top",
    [
        "Old pier reopens after repairs\n\n",
        "OLD PIER REOPENS AFTER REPAIRS. ",
        "Old pier reopens after repairs ",
    ],
)
def test_a_repeated_title_is_flagged(top):
    assert flagged(top + STORY, analysis.REPEATS_TITLE, "Old pier reopens after repairs") == [top.strip()]


def test_a_title_may_add_the_publisher():
    source = f"Old pier reopens after repairs\n\n{STORY}"
    assert len(flagged(source, analysis.REPEATS_TITLE, "Old pier reopens after repairs | Wire")) == 1


def test_a_lead_that_says_more_than_the_title_is_no_repeat():
    assert flagged(STORY, analysis.REPEATS_TITLE, "The old pier reopened") == []
    assert len(analyze(STORY, "The old pier reopened").sentence_starts) == 2
