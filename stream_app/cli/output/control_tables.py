"""Shows models, history and workers: as a table on a terminal, otherwise as JSON Lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from stream_app.cli.output.listing import print_table, printed_json, utc_time
from stream_app.cli.output.terminal import counted
from stream_app.control.history import HistoryEntry
from stream_app.control.state import ControlState
from stream_app.messages.status import WorkerStatus
from stream_app.models.model_file import BUILT_IN


def show_models(state: ControlState, as_json: bool) -> None:
    roles: dict[str, list[str]] = {model: [] for model in state.published}
    for model, role in state.roles():
        roles[model].append(role)
    if printed_json(as_json, ({"model": m, "offset": state.published[m], "roles": roles[m]} for m in roles)):
        return
    share = {"canary": f"canary on {state.canary_share * 100:g}%"}
    rows = [(m, str(state.published[m]), [share.get(role, role) for role in roles[m]]) for m in roles]
    notes = [] if state.default else ["No model is activated, so each worker runs its own --model."]
    print_table(("Model", "Offset", "Used as"), rows, [*notes, f"Built in: {', '.join(BUILT_IN)}"])


def show_history(entries: Sequence[HistoryEntry], as_json: bool) -> None:
    if printed_json(as_json, (map(asdict, entries))):
        return
    rows = [
        (str(e.offset), utc_time(e.timestamp_ms), e.change or f"refused: {e.refused}", e.note or "")
        for e in entries
    ]
    print_table(("Offset", "Time (UTC)", "Change", "Note"), rows, [] if rows else ["The log is empty."])


def show_workers(workers: Sequence[WorkerStatus], as_json: bool) -> None:
    if printed_json(as_json, (status.model_dump() for status in workers)):
        return
    rows = [(status.worker, str(status.control_offset), list(_in_use(status))) for status in workers]
    print_table(("Worker", "Offset", "Runs"), rows, _problems(workers))


def _in_use(status: WorkerStatus) -> Iterator[str]:
    yield status.model
    for route in status.routes:
        yield f"{route.by}={route.value}: {route.model}"
    if canary := status.canary:
        yield f"canary: {canary.model} on {canary.share * 100:g}%"
    if shadow := status.shadow:
        yield f"shadow: {shadow.model}"
        if shadow.agreement is not None:
            yield f"  agrees {shadow.agreement:.0%} over {counted(shadow.documents, 'document')}"
    if status.watchlist_terms:
        yield f"watchlist: {counted(status.watchlist_terms, 'term')}"


def _problems(workers: Sequence[WorkerStatus]) -> Iterator[str]:
    """List each problem once, because most problems are common to all workers."""
    affected = defaultdict(list)
    for status in workers:
        refusals = (f"Refused offset {refusal.offset}: {refusal.reason}" for refusal in status.refusals)
        for problem in (*refusals, *(f"Warning: {warning}" for warning in status.warnings)):
            affected[problem].append(status.worker)
    for problem, names in affected.items():
        yield problem if len(names) == len(workers) else f"{problem} ({', '.join(names)})"
