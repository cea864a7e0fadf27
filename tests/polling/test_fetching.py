import asyncio
import gzip
import time
from contextlib import aclosing
from email.utils import formatdate

import pytest
from yarl import URL

from stream_app.polling.addresses import AddressRule
from stream_app.polling.fetching import Fetcher, FetchError, HttpSettings
from tests.fixtures.web import open_site

LOOPBACK = AddressRule.parse(["127.0.0.1"])


async def get(url, is_trusted=True, **settings):
    async with aclosing(Fetcher(HttpSettings(**settings))) as fetcher:
        return (await fetcher.get(URL(url), {}, is_trusted=is_trusted)).body


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_a_link_or_redirect_does_not_reach_loopback(site, host):
    target = site.serve("/private", "secret").replace("127.0.0.1", host)
    for url, is_trusted in ((target, False), (site.serve("/feed", (302, {"Location": target}, "")), True)):
        with pytest.raises(FetchError, match="not public"):
            await get(url, is_trusted)
    assert not site.asked("/private")


async def test_redirects_are_followed_and_take_no_password_to_another_host(site):
    with open_site() as other:
        site.serve("/b", (307, {"Location": other.serve("/c", "found")}, ""))
        url = site.serve("/a", (301, {"Location": "b"}, "")).replace("//", "//me:secret@")
        assert await get(url, addresses=LOOPBACK) == b"found"
        assert ["Authorization" in each.headers for each in site.requests + other.requests] == [
            True,
            True,
            False,
        ]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((302, {"Location": "/"}, ""), "more than 10 redirects"),
        ((302, {"Location": "file:///notes"}, ""), "no http or https address"),
        ((302, {}, ""), "no http or https address"),
        ((404, {}, ""), "status 404"),
        ((200, {}, "x" * 1001), "limit of 1000 bytes"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 500_000)), "limit of 1000 bytes"),
        ((200, {"Content-Encoding": "gzip"}, "plain"), "request failed"),
        ((200, {"Content-Length": "900"}, "short"), "request failed"),
    ],
    ids=range(8),
)
async def test_a_bad_answer_gets_its_cause(site, answer, cause):
    with pytest.raises(FetchError, match=cause):
        await get(site.serve("/", answer), max_bytes=1000, addresses=LOOPBACK)


async def test_a_server_that_hangs_is_left(site):
    with pytest.raises(FetchError, match="--timeout"):
        await get(site.serve("/", site.hang), timeout=0.1)


@pytest.mark.parametrize(("value", "seconds"), [("120", 120), ("date", 600), ("9" * 500, 86400), ("soon", 0)])
async def test_retry_after_is_seconds_or_a_date(site, value, seconds):
    value = formatdate(time.time() + 600, usegmt=True) if value == "date" else value
    with pytest.raises(FetchError) as failure:
        await get(site.serve("/", (503, {"Retry-After": value}, "")))
    assert failure.value.retry_after == pytest.approx(seconds, abs=60)


async def test_a_busy_host_has_a_limit_and_holds_up_no_other(site):
    async with aclosing(Fetcher(HttpSettings(per_host=2))) as fetcher:
        url = URL(site.serve("/", site.hang))
        waiting = asyncio.gather(*(fetcher.get(url, {}, is_trusted=True) for _ in range(70)))
        while len(site.requests) < 2:
            await asyncio.sleep(0.01)
        with open_site() as other:
            assert (await fetcher.get(URL(other.serve("/", "free")), {}, is_trusted=True)).body == b"free"
        assert len(site.requests) == 2
        site.released.set()
        assert len(await waiting) == 70


async def test_a_proxy_is_used_and_does_not_lift_the_address_rule(site, monkeypatch):
    url = site.serve("/feed", "direct")
    with open_site() as proxy:
        proxy.serve(url, "proxied")
        assert await get(url, proxy=URL(proxy.url(""))) == b"proxied"
        monkeypatch.setenv("HTTP_PROXY", proxy.url(""))
        assert await get(url, is_trusted=False, addresses=LOOPBACK) == b"proxied"
        with pytest.raises(FetchError, match="not public"):
            await get(url, is_trusted=False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert await get(url) == b"direct"
        assert len(proxy.requests) == 2
