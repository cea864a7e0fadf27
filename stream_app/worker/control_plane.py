"""A worker's side of the control topic: follow the log, swap models, report."""

import asyncio
import logging
from contextlib import AsyncExitStack
from dataclasses import replace

from stream_app.control.loader import Loader
from stream_app.control.log import ControlLog
from stream_app.control.routing import Routing
from stream_app.control.topic_check import check_topic
from stream_app.control.usage import Usage
from stream_app.errors import UserError
from stream_app.kafka.clients import explained, open_admin
from stream_app.kafka.reader import open_reader
from stream_app.kafka.settings import KafkaSettings
from stream_app.messages.status import CanaryInUse, Refusal, RouteInUse, ShadowInUse, WorkerStatus
from stream_app.models.model import Model
from stream_app.worker.status_reporter import StatusReporter
from stream_app.worker.tasks import run_until_one_ends
from stream_app.worker.telemetry.metrics import Metrics

RETRY_SECONDS = 1.0

logger = logging.getLogger(__name__)


class ControlPlane:
    """`routing` is replaced whole, and only once all of its models are built and warm."""

    def __init__(
        self,
        kafka: KafkaSettings,
        initial: Model,
        metrics: Metrics,
        worker_id: str,
        parser: str | None = None,
        summary_only: bool = False,
    ) -> None:
        self.routing = Routing(initial)
        self._kafka = kafka
        self._initial = initial
        self._parser = parser
        self._summary_only = summary_only
        self._metrics = metrics
        self._reporter = StatusReporter(kafka, self.status)
        self._clients = AsyncExitStack()
        self._status = WorkerStatus(worker=worker_id, control_offset=-1, model=initial.id)
        self._topic_faults: list[str] = []
        self._refused = 0

    async def start(self) -> None:
        """Returns once the whole log is in effect. After a failure it may be called again."""
        async with AsyncExitStack() as clients:
            reader = await clients.enter_async_context(open_reader(self._kafka, self._kafka.control_topic))
            await self._check_topic()
            self._log = ControlLog(reader)
            self._loader = Loader(self._log, self._initial, self._parser, self._summary_only)
            await self._log.read_to_end()
            routing = await self._loader.load()
            # More messages may have arrived while the first models were being built.
            if await self._log.read_to_end():
                routing = await self._loader.load()
            self._swap(routing, at_start=True)
            await self._reporter.start()
            self._clients = clients.pop_all()

    async def run(self) -> None:
        await run_until_one_ends(self._reporter.run(), self._follow())

    async def stop(self) -> None:
        await self._reporter.stop()
        await self._clients.aclose()

    def status(self) -> WorkerStatus:
        return self._status.model_copy(update=_models_in_use(self.routing))

    async def _follow(self) -> None:
        pending, generation = False, self._log.generation
        while True:
            try:
                with explained():
                    if pending := await self._log.read_more() or pending:
                        if generation != self._log.generation:
                            await self._check_topic()
                        await self._apply_log()
                        pending, generation = False, self._log.generation
            except UserError as error:
                self._report(warnings=[*self._log_faults(), f"cannot read the control topic: {error}"])
                pending = True
                await asyncio.sleep(RETRY_SECONDS)

    async def _check_topic(self) -> None:
        async with open_admin(self._kafka) as admin:
            self._topic_faults = await check_topic(admin, self._kafka.control_topic)

    async def _apply_log(self) -> None:
        if self._log.generation and self._log.next_offset == self._log.state.refused:
            # The topic was recreated and has no valid message yet, so nobody has asked for a change.
            self._report(control_offset=self._log.next_offset - 1, warnings=self._log_faults())
        else:
            self._swap(await self._loader.load())

    def _swap(self, routing: Routing, at_start: bool = False) -> None:
        before, roles = self.routing, routing.roles()
        changed = at_start or roles != before.roles()
        usage = Usage(self._metrics.shadow_agreement.observe) if changed else before.usage
        self.routing = replace(routing, usage=usage)
        if changed:
            self._metrics.set_models(roles)
            logger.info("Models in use: %s", ", ".join(f"{model} ({role})" for model, role in sorted(roles)))
        if routing.watchlist is not before.watchlist:
            self._metrics.set_lists(routing.watchlist.lists if routing.watchlist else set())
        if routing.default.id != before.default.id and not at_start:
            self._metrics.swaps.inc()
        self._note_refusals(at_start)
        self._report(
            control_offset=self._log.next_offset - 1,
            watchlist_terms=len(routing.watchlist.entries) if routing.watchlist else 0,
            refusals=self._refusals(),
            warnings=self._log_faults(),
        )

    def _note_refusals(self, at_start: bool) -> None:
        for refusal in self._refusals():
            if refusal not in self._status.refusals:
                logger.warning("Refused control message %d: %s", refusal.offset, refusal.reason)
        unbuilt = sum(refusal not in self._status.refusals for refusal in self._loader.refusals)
        # Invalid messages from before the start are not counted, or every restart would raise the counter.
        invalid = 0 if at_start else max(0, self._log.state.refused - self._refused)
        self._metrics.refusals.inc(unbuilt + invalid)
        self._refused = self._log.state.refused

    def _report(self, **fields: object) -> None:
        before, self._status = self._status, self._status.model_copy(update=fields)
        for warning in self._status.warnings:
            if warning not in before.warnings:
                logger.warning("%s", warning)
        self._metrics.control_problems.set(len(self._status.warnings) + len(self._loader.refusals))
        self._metrics.control_offset.set(self._status.control_offset)
        self._reporter.report_now()

    def _refusals(self) -> list[Refusal]:
        return sorted((*self._log.state.refusals, *self._loader.refusals), key=lambda each: each.offset)

    def _log_faults(self) -> list[str]:
        return [*self._topic_faults, *filter(None, [self._log.gap])]


def _models_in_use(routing: Routing) -> dict[str, object]:
    """The fields of a status that name the models and count their work."""
    usage = routing.usage
    routes = [
        RouteInUse(by=by, value=value, model=model.id, handled=usage.handled((by, value)))
        for (by, value), model in routing.routes.items()
    ]
    canary = routing.canary and CanaryInUse(
        model=routing.canary.id,
        share=routing.canary_share,
        handled=usage.handled("canary"),
        examples=usage.examples("canary"),
    )
    documents, agreement = usage.agreement()
    shadow = routing.shadow and ShadowInUse(
        model=routing.shadow.id,
        documents=documents,
        agreement=agreement,
        handled=usage.handled("shadow"),
        examples=usage.examples("shadow"),
    )
    default = {"model": routing.default.id, "handled": usage.handled("default")}
    return {**default, "routes": routes, "canary": canary, "shadow": shadow}
