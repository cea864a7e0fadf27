"""Reads a request's fields and writes a JSON response."""

import asyncio
import json
from typing import Any, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, ValidationError

from stream_app.console.errors import BadLink, TooLarge
from stream_app.errors import UserError
from stream_app.messages.codecs import exact_json

FIELDS_BYTES = 100_000
BODY_SECONDS = 30


class RequestFields(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


Fields = TypeVar("Fields", bound=RequestFields)


def json_response(value: Any, status: int = 200) -> web.Response:
    return web.Response(body=exact_json.dumps(value), status=status, content_type="application/json")


async def read_body(request: web.Request, max_bytes: int) -> bytes:
    too_large = TooLarge(f"that is larger than the limit of {max_bytes:,} bytes")
    if (request.content_length or 0) > max_bytes:
        raise too_large
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.clone(client_max_size=max_bytes).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (TimeoutError, web.RequestPayloadError, ConnectionError):
        raise UserError(f"the body did not arrive whole in {BODY_SECONDS} s") from None


async def read_fields(request: web.Request, fields: type[Fields], max_bytes: int = FIELDS_BYTES) -> Fields:
    """Read the fields from the query of a GET, or otherwise from a JSON body."""
    body = b"" if request.method == "GET" else await read_body(request, max_bytes)
    try:
        return fields.model_validate(json.loads(body) if body else dict(request.query))
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        place = ".".join(map(str, first["loc"]))[:60] or "the body"
        if first["type"] == "string_pattern_mismatch":  # Only the names in links have patterns.
            raise BadLink(f"its {place} is not one that the console gives out; it may be cut short") from None
        raise UserError(f"{place}: {first['msg']}") from None
    except (ValueError, RecursionError):
        raise UserError("the body is not JSON") from None
