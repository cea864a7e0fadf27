"""The models: who runs what, the history, the weights, and the two changes that a page can make."""

import asyncio
from dataclasses import asdict, dataclass, field
from typing import Any

from aiohttp import web
from pydantic import Field

from stream_app.console.api.requests import RequestFields, json_response, read_fields
from stream_app.console.errors import Outdated
from stream_app.console.explain.analysis_pool import AnalysisPool
from stream_app.console.explain.model_catalog import find_model, list_models
from stream_app.console.explain.weights import describe_model
from stream_app.console.live.connection import Connection
from stream_app.console.settings import ConsoleSettings
from stream_app.control.admin import ControlAdmin
from stream_app.control.state import ControlState
from stream_app.messages.status import WorkerStatus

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
            web.get("/weights", self.weights),
            web.post("/activate", self.activate),
            web.post("/rollback", self.rollback),
        ]

    async def models(self, _: web.Request) -> web.Response:
        return json_response(await list_models(self.connection))

    async def rollout(self, _: web.Request) -> web.Response:
        async with self.connection.control() as admin:
            state, history, workers = await admin.state(), await admin.history(), await admin.workers()
        last_offset = history[-1].offset if history else -1
        return json_response(
            {
                "default": state.default,
                "previous": state.defaults[-2] if len(state.defaults) > 1 else None,
                "routes": [
                    {"by": by, "value": value, "model": each[-1]}
                    for (by, value), each in state.routes.items()
                ],
                "canary": state.canary and {"model": state.canary, "share": state.canary_share},
                "shadow": _shadow(state, workers),
                "workers": [
                    {**worker.model_dump(), "behind": worker.control_offset < last_offset}
                    for worker in workers
                ],
                "history": [asdict(entry) for entry in reversed(history[-LATEST_CHANGES:])],
                "gap": admin.log.gap,
            }
        )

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


def _shadow(state: ControlState, workers: list[WorkerStatus]) -> dict[str, Any] | None:
    if state.shadow is None:
        return None
    reports = [each.shadow for each in workers if each.shadow and each.shadow.model == state.shadow]
    documents = sum(report.documents for report in reports)
    agreed = sum(report.documents * (report.agreement or 0) for report in reports)
    return {
        "model": state.shadow,
        "documents": documents,
        "agreement": agreed / documents if documents else None,
    }
