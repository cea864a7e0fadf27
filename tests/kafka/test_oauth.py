"""Where tokens come from. test_security.py logs in to Apache Kafka with them."""

import asyncio
import ssl

import pytest
import typer

from stream_app.cli.app import build_app
from stream_app.cli.options.kafka import build_oauth
from stream_app.errors import UserError
from stream_app.kafka import oauth
from stream_app.kafka.protocol.sasl import TokenError, TokenUnavailable
from stream_app.kafka.settings import OAuth, Security
from tests.fixtures.oauth import SECRET, IdentityProvider

CLIENT = {"token_url": "http://127.0.0.1/token", "client_id": "worker", "client_secret": SECRET}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(oauth, "PAUSE_SECONDS", 0)
    with IdentityProvider() as server:
        yield server


def provider(**settings):
    return oauth.TokenProvider(OAuth(**settings), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


def client_of(server, **settings):
    return provider(**CLIENT | {"token_url": server.url} | settings)


async def test_connections_share_a_token_until_the_broker_refuses_it(server):
    tokens = client_of(server, scope="kafka read", audience="brokers")
    (first,) = {*await asyncio.gather(*(tokens.token() for _ in range(5))), await tokens.token()}
    assert server.forms == [
        {"grant_type": "client_credentials", "scope": "kafka read", "audience": "brokers"}
    ]
    tokens.forget()
    assert await tokens.token() != first


async def test_a_token_is_renewed_and_outlasts_a_provider_that_is_down(server, caplog):
    server.lifetime, tokens = 0, client_of(server)
    assert await tokens.token() != (latest := await tokens.token())
    server.answer = (503, {})
    assert await tokens.token() == latest
    assert "HTTP 503" in caplog.text and latest not in caplog.text


@pytest.mark.parametrize(
    ("answer", "kind", "cause"),
    [
        (None, TokenError, "HTTP 401, invalid_client"),
        ((400, {"error": "no hush\n"}), TokenError, "(HTTP 400)"),
        ((307, {}), TokenError, "HTTP 307"),
        ((429, b""), TokenUnavailable, "HTTP 429"),
        ((200, b"<html>hush"), TokenError, "has no access_token"),
        ((200, ["hush"]), TokenError, "has no access_token"),
        ((200, {"access_token": "hush\x01a=b"}), TokenError, "has no access_token"),
    ],
)
async def test_a_bad_answer_is_named_and_not_quoted(server, answer, kind, cause):
    server.answer = answer
    with pytest.raises(TokenError) as failure:
        await client_of(server, client_secret="hush").token()
    assert failure.type is kind and cause in str(failure.value) and "hush" not in str(failure.value)
    assert len(server.forms) == 1


async def test_a_token_file_is_read_for_each_connection(tmp_path):
    tokens = provider(token_file=(file := tmp_path / "token"))
    with pytest.raises(TokenError, match="cannot read the OAuth token"):
        await tokens.token()
    file.write_text('{"access_token":"one"}')
    with pytest.raises(TokenError, match="token and nothing else"):
        await tokens.token()
    # A file that is being rewritten is empty for a moment.
    for written, token in (("\ufeffone\r\n", "one"), ("", "one"), ("two", "two")):
        file.write_text(written, encoding="utf-8")
        assert await tokens.token() == token


@pytest.mark.parametrize(
    ("mechanism", "settings", "cause"),
    [
        ("OAUTHBEARER", {}, "needs either"),
        ("OAUTHBEARER", CLIENT | {"client_secret": ""}, "needs either"),
        ("OAUTHBEARER", CLIENT | {"token_file": "token"}, "needs either"),
        ("OAUTHBEARER", CLIENT | {"token_url": "127.0.0.1/token"}, "must begin with"),
        ("OAUTHBEARER", CLIENT | {"token_url": "http://a:b@127.0.0.1/"}, "hold no login"),
        ("OAUTHBEARER", CLIENT | {"extensions": (("pool", ""),)}, "NAME=VALUE"),
        (None, CLIENT, "need --sasl-mechanism OAUTHBEARER"),
    ],
)
def test_a_mistake_in_the_settings_is_named(mechanism, settings, cause):
    with pytest.raises(UserError, match=cause):
        Security(sasl_mechanism=mechanism, oauth=OAuth(**settings))
    assert SECRET not in repr(OAuth(**settings))


def test_extensions_are_taken_as_kafka_s_own_clients_write_them():
    settings = build_oauth(oauth_extension=["logicalCluster=lkc-1, identityPoolId=pool-2", "a=b=c"])
    expected = {"logicalCluster": "lkc-1", "identityPoolId": "pool-2", "a": "b=c"}
    assert provider(extensions=settings.extensions).extensions() == expected


def test_every_command_that_takes_a_broker_takes_oauth():
    def leaves(command):
        children = getattr(command, "commands", {}).values()
        return [leaf for child in children for leaf in leaves(child)] or [command]

    flags = [{each.name for each in leaf.params} for leaf in leaves(typer.main.get_command(build_app()))]
    assert {"oauth_token_url" in names for names in flags if "broker" in names} == {True}
