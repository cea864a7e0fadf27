"""Reads a request and writes an answer."""

import asyncio
import json
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

from stream_app.console.errors import TooLarge
from stream_app.errors import UserError
from stream_app.messages.codecs import exact_json

FORM_BYTES = 100_000
BODY_SECONDS = 30


class Form(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


SomeForm = TypeVar("SomeForm", bound=Form)


def answer(value: Any, status: int = 200) -> web.Response:
    return web.Response(body=exact_json.dumps(value), status=status, content_type="application/json")


async def read_body(request: web.Request, most_bytes: int) -> bytes:
    too_large = TooLarge(f"that is larger than the limit of {most_bytes:,} bytes")
    if (request.content_length or 0) > most_bytes:
        raise too_large
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.clone(client_max_size=most_bytes).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (TimeoutError, web.RequestPayloadError, ConnectionError):
        raise UserError(f"the body did not arrive whole in {BODY_SECONDS} s") from None


async def read_form(request: web.Request, form: type[SomeForm], most_bytes: int = FORM_BYTES) -> SomeForm:
    """From the query of a GET, else from a JSON body."""
    body = b"" if request.method == "GET" else await read_body(request, most_bytes)
    try:
        return form.model_validate(json.loads(body) if body else dict(request.query))
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        raise UserError(f"{'.'.join(map(str, first['loc']))[:60] or 'the body'}: {first['msg']}") from None
    except (ValueError, RecursionError):
        raise UserError("the body is not JSON") from None
