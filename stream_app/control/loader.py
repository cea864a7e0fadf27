"""Builds the models and the watchlist that the control log asks for, and drops unused ones."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypeVar

from stream_app.control.log import ControlLog
from stream_app.control.routing import Routing
from stream_app.control.state import explain, refusal
from stream_app.control.watchlists import WatchlistLoader
from stream_app.errors import UserError
from stream_app.messages.status import Refusal
from stream_app.models.model import Model
from stream_app.pipeline import warm_up

Built = TypeVar("Built")


class Loader:
    def __init__(
        self, log: ControlLog, initial: Model, parser: str | None, summary_only: bool = False
    ) -> None:
        self.refusals: list[Refusal] = []
        self._log = log
        self._initial = initial
        self._parser = parser
        self._summary_only = summary_only
        self._initial_is_warm = False
        self._models: dict[str, Model] = {}
        self._watchlists = WatchlistLoader(log)
        self._failures: dict[int, str] = {}

    async def load(self) -> Routing:
        """The routing for the log's present state, with every model warm."""
        state, self._failures = self._log.state, {}
        routes = {key: await self._newest(choices) for key, choices in state.routes.items()}
        routing = Routing(
            default=await self._newest(state.defaults) or await self._own_model(),
            routes={key: model for key, model in routes.items() if model is not None},
            canary=await self._newest([state.canary] if state.canary else []),
            canary_share=state.canary_share,
            shadow=await self._newest([state.shadow] if state.shadow else []),
            watchlist=await self._watchlists.watchlist(),
        )
        self._failures |= self._watchlists.failures
        in_use = {model for model, _ in routing.roles()}
        self._models = {key: model for key, model in self._models.items() if key in in_use}
        self.refusals = [refusal(offset, reason) for offset, reason in sorted(self._failures.items())]
        return routing

    async def _newest(self, choices: Sequence[str]) -> Model | None:
        """The last of the choices that this worker can build."""
        for model in reversed(choices):
            offset = self._log.state.published[model]
            if model not in self._models and offset not in self._failures:
                try:
                    self._models[model] = await self._build(model)
                except UserError as error:
                    self._failures[offset] = f"cannot run {model}: {error}"
            if model in self._models:
                return self._models[model]
        return None

    async def _build(self, model_id: str) -> Model:
        file = await self._log.model_file(model_id)
        model = await _in_thread(lambda: file.build(self._parser))
        await _in_thread(lambda: warm_up(model, self._summary_only))
        return model

    async def _own_model(self) -> Model:
        if not self._initial_is_warm:
            await asyncio.to_thread(warm_up, self._initial, self._summary_only)
            self._initial_is_warm = True
        return self._initial


async def _in_thread(build: Callable[[], Built]) -> Built:
    try:
        return await asyncio.to_thread(build)
    except Exception as error:
        raise UserError(explain(error)) from error
