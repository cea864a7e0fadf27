"""All sample texts are fiction, written by a model."""

import json
import sqlite3
import time
from contextlib import aclosing, closing

import pytest

from stream_app.errors import DocumentError, UserError
from stream_app.messages.reader import DocumentReader
from stream_app.polling import parsing
from stream_app.polling.addresses import AddressRule
from stream_app.polling.articles import ArticleFetcher
from stream_app.polling.destinations import DeliveryError
from stream_app.polling.fetching import Fetcher, HttpSettings
from stream_app.polling.poller import Poller, seconds_to_wait
from stream_app.polling.state import FeedState, open_state
from stream_app.polling.subscriptions import Subscription, web_address
from tests.fixtures.pages import PAGES, STORY
from tests.fixtures.web import item, open_site, rss


@pytest.fixture(scope="module")
def parsers():
    with closing(parsing.ParserPool()) as pool:
        yield pool


class Run:
    """Each call starts a new poller on the same state file, polls one feed, and returns its documents."""

    name = "test"

    def __init__(self, path, parsers):
        self.path, self.parsers, self.is_down = path, parsers, False

    async def deliver(self, records):
        if self.is_down:
            raise DeliveryError("no acknowledgement")
        self.documents += [json.loads(record.body) for record in records]
        return records

    async def __call__(self, url, articles=False, allow="127.0.0.1"):
        self.documents, self.messages, reader = [], [], DocumentReader()
        async with aclosing(Fetcher(HttpSettings(addresses=AddressRule.parse([allow])))) as fetcher:
            with open_state(self.path) as file:
                pages = ArticleFetcher(fetcher, self.parsers, reader) if articles else None
                poller = Poller(fetcher, self.parsers, pages, self, file, reader, self.messages.append)
                await poller.poll_now(Subscription(web_address(url)), file.feed(url, self.name))
                self.state = file.feed(url, self.name)
        return self.documents

    async def ids(self, url):
        return [each["id"] for each in await self(url)]


@pytest.fixture
def run(tmp_path, parsers):
    return Run(tmp_path / "state.sqlite", parsers)


async def test_an_entry_is_sent_once_and_again_when_its_words_change(site, run):
    assert await run.ids(site.serve("/", rss(item("a"), item("b", "Fog.")))) == ["a", "b"]
    assert await run.ids(site.serve("/", rss(item("c"), item("b", "<p>Fog. <img src=7></p>")))) == ["c"]
    assert await run.ids(site.serve("/", rss(item("a"), item("b", "Rain.")))) == ["b"]
    assert await run.ids(site.serve("/", rss(item("a"), item("b", "Fog.")))) == ["b"]
    assert run.state.sent == 5


async def test_entries_without_an_id_or_with_the_same_id_are_each_sent_once(site, run):
    old = ["<item><title>Fog</title></item>", item("x", "One."), item("x", "Two.")]
    assert len(await run(site.serve("/", rss(*old)))) == 3
    assert [
        each["text"] for each in await run(site.serve("/", rss("<item><title>Rain</title></item>", *old)))
    ] == ["Rain"]


async def test_two_feeds_do_not_share_a_plain_id(site, run):
    assert await run.ids(site.serve("/a", rss(item(17)))) == ["17"]
    assert await run.ids(site.serve("/b", rss(item(17)))) == [site.url("/b#17")]
    assert await run.ids(site.serve("/a", rss(item(17, "Changed.")))) == ["17"]


async def test_entries_go_oldest_first_with_whole_addresses(site, run):
    items = (
        item(day, more=f"<link>{day}.html</link><pubDate>{day} Mar 2024 06:00 +0100</pubDate>")
        for day in (5, 4)
    )
    first, _ = await run(site.serve("/news/feed", rss(*items)))
    assert (first["url"], first["published"]) == (site.url("/news/4.html"), "2024-03-04T05:00:00Z")
    assert first["meta"]["url"] == first["url"]


async def test_a_request_is_conditional_only_once_its_entries_have_arrived(site, run):
    headers = {"ETag": '"7"', "Last-Modified": "Mon, 04 Mar 2024 06:00:00 GMT"}
    answers = {None: (200, headers, rss(item("a"))), '"7"': (304, {}, "")}
    url = site.serve("/", lambda asked: answers[asked.headers.get("If-None-Match")])
    run.is_down = True
    assert (await run.ids(url), run.state.sent, run.state.error) == ([], 0, "no acknowledgement")
    run.is_down = False
    assert (await run.ids(url), await run.ids(url), run.state.error) == (["a"], [], None)
    assert site.requests[-1].headers["If-Modified-Since"] == headers["Last-Modified"]


async def test_each_destination_has_its_own_memory(site, run):
    await run(url := site.serve("/", rss(item("a"))))
    run.name = "other"
    assert await run.ids(url) == ["a"]


async def test_a_bad_entry_or_a_cut_feed_costs_no_other_entry(site, run):
    assert await run.ids(site.serve("/", rss(item("a", ""), item("b"), item("c"))[:-60])) == ["b"]
    assert "item 1: the entry has no content" in run.messages[0]
    assert "cut short" in run.state.error


async def test_a_feed_is_read_in_the_encoding_that_its_server_names(site, run):
    answer = (200, {"Content-Type": "text/xml; charset=koi8-r"}, rss(item("a", "Паром")).encode("koi8-r"))
    assert (await run(site.serve("/", answer)))[0]["text"] == "Паром"


async def test_a_stray_byte_does_not_cost_a_feed_but_a_wrong_encoding_is_named(site, run):
    feed = rss(item("a", f"{STORY[1]} Café"), item("b"))
    assert await run.ids(site.serve("/", feed.encode("cp1252"))) == ["a", "b"]
    assert await run.ids(site.serve("/", rss(item("c", "Паром")).encode("cp1251"))) == []
    assert "not in UTF-8" in run.state.error


async def test_retry_after_outlasts_a_restart(site, run):
    await run(url := site.serve("/", (429, {"Retry-After": "7200"}, "")))
    await run(url)
    assert len(site.requests) == 1
    assert run.state.next_poll > time.time() + 7000


async def test_failures_lengthen_the_wait_until_a_success(site, run):
    waits = []
    for answer in ((500, {}, ""), "<html>Moved</html>", (410, {}, ""), rss("<ttl>20</ttl>")):
        await run(site.serve("/", answer))
        waits.append(run.state.next_poll - run.state.last_poll)
    assert waits == pytest.approx([900, 1800, 3600, 1200], rel=0.06)


@pytest.mark.parametrize(
    ("state", "interval", "seconds"),
    [
        ({"failures": 5000}, 60, 21600),
        ({"failures": 3}, 86400, 86400),
        ({"asked_interval": 1e6}, None, 7200),
        ({"asked_interval": 1e6}, 5, 5),
    ],
)
def test_waits_have_bounds(state, interval, seconds):
    assert seconds_to_wait(FeedState("", "", **state), interval) == seconds


def teasers(site, *paths):
    return site.serve("/feed", rss(*(item(path, "A teaser…", f"<link>{path}</link>") for path in paths)))


async def test_a_teaser_gets_its_article_once_and_a_whole_story_does_not(site, run):
    site.serve("/a", PAGES["over a megabyte"])
    more = "<link>/a</link><title>Boats &amp; fog</title>"
    url = site.serve(
        "/feed", rss(item("a", "A teaser…", more), item("b", " ".join(STORY * 2), "<link>/b</link>"))
    )
    article, _ = await run(url, articles=True)
    assert (article["title"], article["format"], article["url"]) == ("Boats & fog", "text", site.url("/a"))
    assert article["text"].endswith("\n\n".join(STORY))
    assert await run(url, articles=True) == []
    assert [each.path for each in site.requests] == ["/feed", "/robots.txt", "/a", "/feed"]


async def test_robots_txt_is_obeyed_after_a_redirect_too(site, run):
    site.serve(
        "/robots.txt",
        "User-agent: *\nDisallow: /\n\nUser-agent: muse-stream\nDisallow: /*.old$\nCrawl-delay: 0.2",
    )
    with open_site() as other:
        other.serve("/robots.txt", "User-agent: *\nDisallow: /")
        site.serve("/moved", (302, {"Location": other.serve("/a", PAGES["plain"])}, ""))
        for path in ("/a", "/a.old"):
            site.serve(path, PAGES["plain"])
        started = time.monotonic()
        documents = await run(teasers(site, "/a.old", "/a", "/moved"), articles=True)
        assert not other.asked("/a")
    assert [STORY[0] in each["text"] for each in documents] == [False, True, False]
    assert (site.asked("/a.old"), len(site.asked("/robots.txt")), run.state.teasers) == ([], 1, 2)
    assert site.requests[-1].time - started >= 0.2


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/robots.txt", (503, {}, ""), "robots.txt: HTTP status 503"),
        ("/a", (403, {}, ""), "status 403"),
        ("/a", (200, {"Content-Type": "application/pdf"}, "%PDF"), "not to an HTML page"),
        ("/a", "<html><body>Log in</body></html>", "no more text"),
    ],
)
async def test_a_teaser_is_sent_when_its_article_cannot_be_had(site, run, path, answer, cause):
    site.serve("/a", PAGES["plain"])
    site.serve(path, answer)
    assert (await run(teasers(site, "/a"), articles=True))[0]["text"] == "A teaser…"
    assert cause in run.messages[0]


async def test_a_site_that_asks_for_a_pause_gets_no_more_requests_for_pages(site, run):
    paths = [f"/{number}" for number in range(9)]
    site.answers |= dict.fromkeys(paths, (429, {"Retry-After": "60"}, ""))
    assert len(await run(teasers(site, *paths), articles=True)) == 9
    assert not any(map(site.asked, paths[4:]))


async def test_a_link_to_loopback_is_not_followed_without_leave(site, run):
    assert len(await run(teasers(site, "/a"), articles=True, allow="")) == 1
    assert [each.path for each in site.requests] == ["/feed"]
    assert "--allow-address" in run.messages[0]


async def test_parsing_is_stopped_when_its_time_is_up(parsers, monkeypatch):
    monkeypatch.setattr(parsing, "CPU_SECONDS", 0.05)
    with pytest.raises(DocumentError, match="not parsed in"):
        await parsers.run(exec, "while True: pass")


def test_a_state_file_has_one_poller_and_a_format(tmp_path):
    path = tmp_path / "state.sqlite"
    with open_state(path), pytest.raises(UserError, match="another poller"), open_state(path):
        pass
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(UserError, match="format 2, and this release reads format 1"), open_state(path):
        pass
    path.write_text("notes " * 100)
    with pytest.raises(UserError, match="not a database"), open_state(path):
        pass
