import pytest
from aiohttp.test_utils import make_mocked_request

from stream_app.console.access import Access
from stream_app.console.errors import NeedsToken, OtherSite

TOKEN = "a-token-for-these-tests"
SIGNED = {"Authorization": f"Bearer {TOKEN}"}


def check(headers, changes=False, on_loopback=True):
    request = make_mocked_request("GET", "/api/feed", {"Host": "127.0.0.1:6067", **headers})
    Access(TOKEN, on_loopback).check(request, changes)


@pytest.mark.parametrize("host", ["127.0.0.1:6067", "localhost:9000", "LOCALHOST", "[::1]:6067"])
def test_on_loopback_reading_is_free_and_a_change_is_not(host):
    check({"Host": host})
    check({"Host": host, **SIGNED}, changes=True)
    for headers in ({}, {"Authorization": "Bearer é"}, {"Authorization": f"Bearer {TOKEN[:-1]}"}):
        with pytest.raises(NeedsToken):
            check({"Host": host, **headers}, changes=True)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "news.example"},
        {"Host": "127.0.0.1.example"},
        {"Host": "["},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_another_host_name_or_a_proxy_needs_the_token_to_read(headers):
    check(headers | SIGNED)
    with pytest.raises(NeedsToken):
        check(headers)


def test_off_loopback_reading_needs_the_token_whatever_the_host_header_says():
    check(SIGNED, on_loopback=False)
    with pytest.raises(NeedsToken):
        check({}, on_loopback=False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:8000"},
        {"Origin": "null"},
    ],
)
def test_another_site_is_refused_even_with_the_token(headers):
    check({"Origin": "http://127.0.0.1:6067"})
    with pytest.raises(OtherSite):
        check(headers | SIGNED)
