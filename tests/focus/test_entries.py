import pytest

from stream_app import Entry, Watchlist, load_watchlist, summarize
from tests.selection.test_selection import STORY


def hits(text, *entries, title=None):
    message = summarize(text, title=title, watchlist=entries)
    return [(match["term"], text[match["start"] : match["end"]]) for match in message["matches"]]


def test_aliases_are_reported_under_the_name_and_a_mention_counts_once():
    entry = Entry("Velmar Holdings", aliases=["Velmar", "Велмар"])
    found = hits("Velmar Holdings grew. Velmar hired. Они в Велмаре.", entry)
    assert found == [("Velmar Holdings", form) for form in ("Velmar Holdings", "Velmar", "Велмаре")]


def test_a_match_inside_an_excluded_phrase_does_not_count_for_that_entry_alone():
    firm, street = Entry("Velmar", exclude=["Velmar Street", "Old Velmar"]), Entry("Velmar Street")
    assert hits("Old Velmar lies off Velmar Street.", firm, street) == [("Velmar Street", "Velmar Street")]
    assert hits("On Velmar Street, Velmar has a shop.", firm) == [("Velmar", "Velmar")]
    assert summarize("Velmar Street is shut.", title="Velmar wins", watchlist=[firm])["watchlist"] == [
        "Velmar"
    ]
    assert summarize("Velmar wins.", title="Velmar Street", watchlist=[firm])["title_matches"] == []


def test_with_needs_one_of_its_words_in_any_form_in_the_text_or_the_title():
    jaguar = Entry("Jaguar", with_=["car", "factory"])
    assert hits("A jaguar crossed the river.", jaguar) == []
    assert hits("Jaguar is shutting down. Its factories are old.", jaguar) == [("Jaguar", "Jaguar")]
    assert hits("Jaguar is shutting down.", jaguar, title="No more cars") == [("Jaguar", "Jaguar")]


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        ("forms", ["Apple", "APPLE", "apple", "Apples"]),
        ("exact", ["Apple", "APPLE", "apple"]),
        ("case", ["Apple"]),
    ],
)
def test_how_strictly_an_entry_matches(match, expected):
    found = hits("It is Apple or APPLE, an apple or two Apples.", Entry("Apple", match=match))
    assert [form for _, form in found] == expected


def test_case_tells_who_from_who():
    assert hits("Who asked the WHO who came?", Entry("WHO", match="case")) == [("WHO", "WHO")]


def test_a_star_at_the_end_takes_any_ending():
    assert hits("A Velmarian ship left.", Entry("Velmar*")) == [("Velmar*", "Velmarian")]


def test_an_entry_only_tags_unless_it_asks_for_focus():
    def summary(*entries):
        return summarize(STORY, max_sentences=1, watchlist=entries)["summary"]

    assert summary(Entry("Friday")) == summary()
    assert "Friday" in summary(Entry("Friday", focus=True)) and "Friday" not in summary()
    assert summary("Friday") == summary(Entry("Friday", focus=True))


def test_one_name_in_two_lists_is_tagged_once_with_both():
    message = summarize("Velmar grew.", watchlist=[Entry("Velmar", list="b"), Entry("Velmar", list="a")])
    assert (message["watchlist"], message["lists"], len(message["matches"])) == (["Velmar"], ["a", "b"], 1)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "--"}, "needs a letter"),
        ({"name": "A", "aliases": "Velmar"}, "must be a list"),
        ({"name": "A", "exclude": ["x" * 201]}, "200 characters"),
        ({"name": "A", "match": "fuzzy"}, "forms, exact or case"),
        ({"name": "A", "list": "a\nb"}, "list name"),
    ],
)
def test_an_entry_that_cannot_be_used_is_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        Entry(**fields)


def test_a_file_is_loaded_and_not_taken_for_a_list_of_letters(tmp_path):
    (tmp_path / "names.csv").write_text("name,list\nVelmar,acme\nApple -pie,acme\n")
    with pytest.warns(UserWarning, match="names.csv:3"):
        watchlist = load_watchlist(tmp_path / "names.csv")
    assert summarize("Velmar grew.", watchlist=watchlist)["lists"] == ["acme"]
    with pytest.raises(TypeError, match="load_watchlist"):
        Watchlist("names.csv")
