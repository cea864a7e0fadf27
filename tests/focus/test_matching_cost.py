"""Matching takes work and memory in proportion to its input. Work is counted, not timed."""

from hypothesis import given, settings
from hypothesis import strategies as st

from stream_app import Entry, Watchlist, summarize
from stream_app.focus.matching.index import MAX_TOKENS
from stream_app.focus.matching.scan import KEPT_MATCHES, USUAL_MATCHES, find_phrases
from stream_app.focus.queries import Query
from stream_app.text.analyzer import analyze

few = settings(max_examples=15)
pieces = st.sampled_from(["a ", "a, ", "A&", "Aa'a ", "b ", "a. ", "ア", "北", "가", "ובב "])
patterns = st.lists(pieces, min_size=1, max_size=3).map("".join)


@few
@given(patterns, st.lists(st.integers(1, 400), min_size=1, max_size=30), st.booleans(), st.booleans())
def test_repetition_costs_no_more_for_each_character_and_keeps_few_matches(pattern, lengths, star, in_title):
    phrases = [(pattern * length).strip() + "*" * star for length in lengths]
    short = [phrase[:200] for phrase in phrases]
    for index in (Query(phrases).index, Watchlist(map(Entry, short)).indexes[0]):
        source = pattern * 3000
        scan = find_phrases(index, analyze("x", source) if in_title else analyze(source))
        # Up to three scans, as the room for matches grows.
        assert scan.steps <= 3 * MAX_TOKENS * len(source)
        assert len(scan.rows) <= max(USUAL_MATCHES, KEPT_MATCHES * len(index.phrases))


def test_twice_the_text_takes_twice_the_work():
    index = Query(["a " * length for length in range(1, 101)]).index
    small, large = (find_phrases(index, analyze("a " * size)) for size in (20_000, 40_000))
    assert large.steps <= 2.1 * small.steps
    assert len(large.rows) == len(small.rows) <= 100 * KEPT_MATCHES


@given(
    st.lists(st.sampled_from("abc"), min_size=1, max_size=40),
    st.lists(
        st.lists(st.sampled_from("abc"), min_size=1, max_size=4), min_size=1, max_size=6, unique_by=tuple
    ),
)
def test_every_match_that_a_plain_search_finds_is_found(words, phrases):
    text, terms = " ".join(words), [" ".join(phrase) for phrase in phrases]
    expected = {(start, term) for term in terms for start in range(len(text)) if text.startswith(term, start)}
    assert {(match.start, match.term) for match in Query(terms).find(analyze(text))} == expected


def test_no_entry_is_lost_behind_thousands_of_other_matches():
    entries = [Entry("Velmar", exclude=["Velmar Street"]), Entry("street"), Entry("Quill", with_=["ferry"])]
    text = "Velmar Street is long. " * 5000 + "Velmar sold Quill a ferry."
    message = summarize(text, title="The street", watchlist=entries)
    assert message["watchlist"] == ["street", "Velmar", "Quill"]
    assert [match["term"] for match in message["title_matches"]] == ["street"]
