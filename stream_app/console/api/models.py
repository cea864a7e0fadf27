"""The models: who runs what, the history, the weights, and the two changes that a page can make."""

import asyncio
from dataclasses import asdict, dataclass, field

from aiohttp import web
from pydantic import Field

from stream_app.console.api.requests import RequestFields, json_response, read_fields
from stream_app.console.errors import Outdated
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.explain.model_catalog import built_in_files, find_model, list_models, running_model
from stream_app.console.explain.weights import describe_model
from stream_app.console.live.connection import Connection
from stream_app.console.rollout.commands import training_steps
from stream_app.console.rollout.overview import Overview
from stream_app.console.settings import ConsoleSettings
from stream_app.control.admin import ControlAdmin

LATEST_CHANGES = 200


class ModelQuery(RequestFields):
    model: str = Field(max_length=100)


class Rollback(RequestFields):
    replaces: str | None = Field(description="The default that the page showed.")
    note: str = ""


class Activation(Rollback, ModelQuery):
    pass


@dataclass(frozen=True)
class ModelsApi:
    settings: ConsoleSettings
    connection: Connection
    analysis_pool: AnalysisPool
    _change_lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/models", self.models),
            web.get("/rollout", self.rollout),
            web.get("/training-steps", self.steps),
            web.get("/weights", self.weights),
            web.post("/activate", self.activate),
            web.post("/rollback", self.rollback),
        ]

    async def models(self, _: web.Request) -> web.Response:
        return json_response(await list_models(self.connection))

    async def rollout(self, _: web.Request) -> web.Response:
        async with self.connection.control() as admin:
            state, history, reports = await admin.state(), await admin.history(), await admin.reports()
        overview = Overview(state, reports, history[-1].offset if history else -1)
        changes = [asdict(entry) for entry in reversed(history[-LATEST_CHANGES:])]
        return json_response({**overview.shown(), "history": changes, "gap": admin.log.gap})

    async def steps(self, _: web.Request) -> web.Response:
        async with self.connection.control() as admin:
            running = await running_model(admin)
            is_known = running in built_in_files() or running in (await admin.state()).published
        file = await find_model(self.connection, running) if is_known else None
        return json_response([step._asdict() for step in training_steps(self.settings, running, file)])

    async def weights(self, request: web.Request) -> web.Response:
        query = await read_fields(request, ModelQuery)
        async with self.analysis_pool.reserve():
            file = await find_model(self.connection, query.model)
            return json_response(
                await self.analysis_pool.run(lambda: describe_model(file, self.settings.samples))
            )

    async def activate(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, Activation)
        async with self.connection.control() as admin, self._change_lock:
            await _check_default(admin, fields.replaces)
            return json_response(
                {"change": (await admin.activate(fields.model, fields.note or None)).description}
            )

    async def rollback(self, request: web.Request) -> web.Response:
        fields = await read_fields(request, Rollback)
        async with self.connection.control() as admin, self._change_lock:
            await _check_default(admin, fields.replaces)
            return json_response({"change": (await admin.rollback(fields.note or None)).description})


async def _check_default(admin: ControlAdmin, shown: str | None) -> None:
    """Refuse a change from an outdated page, or two people could roll back the same model twice."""
    if (await admin.state()).default != shown:
        raise Outdated("someone has changed the default model meanwhile, so nothing was done")
