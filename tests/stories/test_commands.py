import json

import jsonschema
import pytest
import turbohtml
from markdown_it import MarkdownIt

from schemas.generator.files import json_schema
from stream_app import StoryTracker
from stream_app.stories.brief import to_html, to_markdown
from tests.fixtures.stories import BANK, FORECAST, HEBREW, LATER_TOLL, NEWS, TOLL, reprint
from tests.fixtures.workers import run_command

DOCUMENTS = [*NEWS, reprint(TOLL)]


@pytest.fixture
def write(tmp_path):
    def write(documents):
        file = tmp_path / "news.jsonl"
        file.write_text("".join(json.dumps(each) + "\n" for each in documents))
        return str(file)

    return write


def lines(*arguments):
    done = run_command(None, *arguments)
    return done, [json.loads(line) for line in done.stdout.split("\n")[:-1]]


def tracked(documents, **settings):
    tracker = StoryTracker(**settings)
    for document in documents:
        tracker.add(document)
    return tracker


def firsts(stories):
    return [story["documents"][0] for story in stories]


def test_stories_prints_the_events_of_the_api_and_reports_a_bad_document(write):
    done, events = lines("stories", write([{"id": 1}, *DOCUMENTS]))
    tracker = StoryTracker()
    assert events == [tracker.add(document) for document in DOCUMENTS]
    assert (done.returncode, "line 1" in done.stderr) == (1, True)
    for event in events:
        jsonschema.validate(event, json_schema("story"))


def test_digest_gives_each_sentence_its_source(write):
    _, stories = lines("digest", write(DOCUMENTS), "--format", "json", "--top", "0")
    assert stories == tracked(DOCUMENTS).digest(0)
    assert stories[0]["documents"] == ["forecast", "toll", "toll-copy", "later", "russian"]
    assert stories[0]["independent_sources"] == 3
    texts = {document["id"]: document["text"] for document in DOCUMENTS}
    for story in stories:
        jsonschema.validate(story, json_schema("digest"))
        assert all(texts[s["document"]][s["start"] : s["end"]] == s["text"] for s in story["sentences"])


def test_the_sample_news_makes_a_brief_with_each_event_once_and_the_latest_toll():
    _, stories = lines("digest", "examples/news.jsonl", "--format", "json")
    assert [len(story["documents"]) for story in stories] == [7, 3, 1, 1]
    assert "7 people" in stories[0]["summary"] and "4 people" not in stories[0]["summary"]
    assert not any(story["related"] for story in stories)


def test_digest_groups_by_a_field_and_watches_a_name(write):
    file = write(
        [{**each, "meta": {"event": name}} for each, name in ((TOLL, 1), (BANK, 1), (LATER_TOLL, 2))]
    )
    _, stories = lines("digest", file, "--format", "json", "--group-by", "meta.event", "--watch", "velmar")
    assert [(story["story"], story["documents"]) for story in stories] == [("1", ["toll", "bank"])]


@pytest.mark.parametrize(
    "arguments",
    [["digest", "--since", "soon"], ["stories", "--story-window", "3"], ["stories", "--stories-by", "x"]],
)
def test_a_bad_flag_gets_one_line(write, arguments):
    done = run_command(None, *arguments, write([BANK]))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert repr(arguments[-1]) in done.stderr


def test_ranking_counts_sources_recency_and_the_watchlist_but_hardly_reprints():
    assert firsts(tracked(NEWS).digest()) == ["forecast", "bank", "chinese", "hebrew"]
    assert firsts(tracked(NEWS, watchlist=["Norrbro"]).digest(2)) == ["forecast", "hebrew"]
    reprints = [reprint(BANK, id=number, source=f"Paper {number}") for number in range(8)]
    assert firsts(tracked([BANK, *reprints, TOLL, LATER_TOLL]).digest()) == ["toll", "bank"]
    assert firsts(tracked([TOLL, LATER_TOLL, {**BANK, "published": "2026-03-09"}]).digest()) == [
        "bank",
        "toll",
    ]


def test_since_takes_a_date_or_a_length_of_time():
    tracker = tracked(NEWS)
    assert firsts(tracker.digest(since="2026-03-02T11:30Z")) == ["forecast", "bank"]
    assert firsts(tracker.digest(since="2h")) == ["forecast"]
    assert "no stories" in to_markdown(tracker.digest(since="2027-01-01"), "Brief")


def test_stories_on_a_like_subject_are_related():
    later, earlier = tracked([FORECAST, TOLL, BANK], window="12h").digest(0)[-2:]
    assert (later["related"], earlier["related"]) == ([earlier["story"]], [later["story"]])


RENDERERS = {
    "html": to_html,
    "markdown": lambda *brief: MarkdownIt("commonmark").enable("strikethrough").render(to_markdown(*brief)),
}


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
@pytest.mark.parametrize(
    "text",
    [
        "<img src=x> &amp; <b>bold</b>",
        "![a](http://x.example) *b* `c` ~~d~~ \\",
        "12) # one _two_ #",
        "- [x]",
    ],
)
def test_what_a_document_says_stays_text(render, text):
    story = tracked([{**BANK, "source": text, "url": "javascript:alert(1)"}]).digest()[0]
    story["headline"] = story["sentences"][0]["text"] = text
    page = turbohtml.parse(render([story], text)).select_one("body")
    assert {node.tag for node in page.select("*")} <= {"body", "div", "h1", "h2", "p", "span"}
    assert page.text.count(text) == 4


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_a_brief_links_to_its_sources(render):
    documents = [TOLL, {**LATER_TOLL, "url": 'https://courier.example/a (1)"?x=1&y=2'}, reprint(TOLL)]
    page = turbohtml.parse(render(tracked(documents).digest(), "Brief"))
    assert {link.attrs["href"] for link in page.select("a")} == {
        TOLL["url"],
        "https://courier.example/a%20%281%29%22?x=1&y=2",
    }
    assert "1 reprint" in page.select_one("body").text


def test_right_to_left_stories_say_so():
    stories = tracked([BANK, HEBREW]).digest()
    headings = turbohtml.parse(to_html(stories, "Brief")).select("h2")
    assert [(each.attrs["dir"], each.attrs["lang"]) for each in headings] == [
        ("ltr", "en"),
        ("rtl", "he"),
    ]
    assert f"\u2067{HEBREW['title']}\u2069" in to_markdown(stories, "Brief")
