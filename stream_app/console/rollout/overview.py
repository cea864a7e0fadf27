"""Sets what the control log asks for beside what the workers report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any

from stream_app.console.live.examples import example_name
from stream_app.control.fleet import Report
from stream_app.control.state import ControlState
from stream_app.control.usage import EXAMPLES
from stream_app.messages.status import CanaryInUse, RouteInUse, ShadowInUse, WorkerStatus

InUse = WorkerStatus | RouteInUse | CanaryInUse | ShadowInUse


class Overview:
    def __init__(self, state: ControlState, reports: Sequence[Report], last_offset: int) -> None:
        self._state, self._reports, self._last_offset = state, reports, last_offset
        self._live = [report.status for report in reports if report.is_live()]

    def shown(self) -> dict[str, Any]:
        state = self._state
        return {
            "default": state.default,
            "previous": state.defaults[-2] if len(state.defaults) > 1 else None,
            "usual": self._role(state.default, self._live),
            "canary": self._canary(),
            "shadow": self._shadow(),
            "routes": [self._route(*key, models[-1]) for key, models in state.routes.items()],
            "workers": list(map(self._worker, self._reports)),
            "problems": list(self._problems()),
        }

    def _role(self, asked: str | None, in_use: Sequence[InUse]) -> dict[str, Any]:
        """`asked` is the model that the log gives this role. `in_use` has each worker's report on it."""
        offset = self._state.published.get(asked or "")
        counts = [each.handled for each in in_use if each.handled]
        documents, failures = sum(each.documents for each in counts), sum(each.failures for each in counts)
        return {
            "model": asked,
            "running": Counter(each.model for each in in_use).most_common(),
            "live": len(self._live),
            "refused": sum(any(each.offset == offset for each in worker.refusals) for worker in self._live),
            # Workers of an earlier release do not count.
            "handled": {"documents": documents, "failures": failures} if counts else None,
        }

    def _route(self, by: str, value: str, asked: str) -> dict[str, Any]:
        routes = [
            each for worker in self._live for each in worker.routes if (each.by, each.value) == (by, value)
        ]
        return {"by": by, "value": value, **self._role(asked, routes)}

    def _canary(self) -> dict[str, Any] | None:
        if (asked := self._state.canary) is None:
            return None
        canaries = [each.canary for each in self._live if each.canary and each.canary.model == asked]
        return {
            **self._role(asked, canaries),
            "share": self._state.canary_share,
            "examples": _examples(canaries),
        }

    def _shadow(self) -> dict[str, Any] | None:
        if (asked := self._state.shadow) is None:
            return None
        shadows = [each.shadow for each in self._live if each.shadow and each.shadow.model == asked]
        documents = sum(each.documents for each in shadows)
        agreed = sum(each.documents * (each.agreement or 0) for each in shadows)
        return {
            **self._role(asked, shadows),
            "documents": documents,
            "agreement": agreed / documents if documents else None,
            "examples": _examples(shadows),
        }

    def _worker(self, report: Report) -> dict[str, Any]:
        return {
            **report.status.model_dump(),
            "behind": report.status.control_offset < self._last_offset,
            "silent_since": None if report.is_live() else report.timestamp_ms,
        }

    def _problems(self) -> Iterator[str]:
        live = self._live
        if not live:
            yield "No worker is running. Documents wait on their topic until one starts."
        if silent := [report.status.worker for report in self._reports if not report.is_live()]:
            yield f"No longer reporting, and may have died: {', '.join(silent)}."
        # A message that is invalid for everyone changed nothing, and the history shows it.
        invalid = {each.offset for each in self._state.refusals}
        refusals = Counter(each for worker in live for each in worker.refusals if each.offset not in invalid)
        for refusal, count in refusals.items():
            yield f"Refused by {_share(count, live)}: {refusal.reason}"
        if len(models := Counter(worker.model for worker in live)) > 1:
            parts = (f"{model} on {_share(count, live)}" for model, count in models.most_common())
            yield f"The workers run different defaults: {', '.join(parts)}."
        for warning, count in Counter(each for worker in live for each in worker.warnings).items():
            yield f"Reported by {_share(count, live)}: {warning}"


def _share(count: int, workers: Sequence[WorkerStatus]) -> str:
    return f"{count} of {len(workers)} worker{'' if len(workers) == 1 else 's'}"


def _examples(in_use: Sequence[CanaryInUse | ShadowInUse]) -> list[str]:
    places = [place for each in in_use for place in each.examples]
    return list(map(example_name, sorted(places, key=attrgetter("timestamp_ms"), reverse=True)[:EXAMPLES]))
