import pytest

from stream_app.errors import UserError
from stream_app.polling.subscriptions import read_subscriptions

OPML = """<?xml version="1.0" encoding="{}"?><opml version="2.0"><head><title/></head><body>
<outline text="Côte & îles"><outline type="rss" xmlUrl="http://localhost/é?a=1&copy=2&amp;b=3" interval="5m"/>
<outline text="A page" htmlUrl="http://localhost/page"/></outline>
<!-- <outline xmlUrl="http://localhost/old"/> -->
<outline xmlUrl=" feed://localhost/b "/><outline xmlUrl="file:///notes.rss"/></body></opml>"""


def read(tmp_path, content):
    (tmp_path / "feeds").write_bytes(content)
    feeds, problems = read_subscriptions([str(tmp_path / "feeds")], None)
    return [(each.name, each.interval) for each in feeds], problems


@pytest.mark.parametrize("encoding", ["utf-8", "iso-8859-1", "utf-16"])
def test_opml_gives_its_feeds_and_names_a_bad_one(tmp_path, encoding):
    feeds, [problem] = read(tmp_path, OPML.format(encoding).encode(encoding))
    assert feeds == [("http://localhost/%C3%A9?a=1&copy=2&b=3", 300), ("http://localhost/b", None)]
    assert "feed 3: 'file:///notes.rss' is not an http" in problem


def test_a_plain_list_has_each_feed_once_and_without_its_password(tmp_path):
    lines = "# Mine\r\n\r\nhttp://me:secret@localhost/a 2h\r\nhttp://localhost/b\nhttp://localhost/b#top\n"
    feeds, problems = read(tmp_path, f"{lines}http://localhost/c often".encode("utf-8-sig"))
    assert feeds == [("http://localhost/a", 7200), ("http://localhost/b", None)]
    assert "line 6: 'often' is not an interval" in problems[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "name a feed"), (b"<rss></rss>", "not OPML"), (b"#" * 5_000_001, "limited to")],
    ids=range(3),
)
def test_a_list_without_feeds_is_refused(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, content)
