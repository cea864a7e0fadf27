"""What the control log asks for, as a pure fold over its records.

The state names models by id and offset only. It knows nothing of a worker's release or settings, and
stays small however many models were published.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from aiokafka import ConsumerRecord

from stream_app.errors import UserError
from stream_app.focus.entries import DEFAULT_LIST
from stream_app.messages.control import (
    Activate,
    Canary,
    ControlMessage,
    Publish,
    Rollback,
    Route,
    RouteField,
    SetEntries,
    SetWatchlist,
    Shadow,
    parse_control,
)
from stream_app.messages.status import Refusal

KEPT_REFUSALS = 20
KEPT_UPLOADS = 20
REASON_LENGTH = 300

RouteKey = tuple[RouteField, str]
ListVersion = tuple[int, ...]  # the offsets of its parts
UploadKey = tuple[str, int, tuple[str, ...]]  # its id, its number of parts and its lists


@dataclass(frozen=True)
class ControlState:
    """In each tuple the last entry is in force. A worker that cannot build it uses the one before."""

    published: Mapping[str, int] = field(default_factory=dict)  # model id -> offset
    defaults: tuple[str, ...] = ()
    routes: Mapping[RouteKey, tuple[str, ...]] = field(default_factory=dict)
    canary: str | None = None
    canary_share: float = 0.0
    shadow: str | None = None
    lists: Mapping[str, tuple[ListVersion, ...]] = field(default_factory=dict)
    # The latest uploads that still lack a part, each with the offsets of the parts that it has.
    uploads: Mapping[UploadKey, Mapping[int, int]] = field(default_factory=dict)
    refusals: tuple[Refusal, ...] = ()  # the latest
    refused: int = 0

    @property
    def default(self) -> str | None:
        """None leaves each worker on its own --model."""
        return self.defaults[-1] if self.defaults else None

    def roles(self) -> Iterator[tuple[str, str]]:
        """Each model in use, with what it is used for."""
        for role, model in (("default", self.default), ("canary", self.canary), ("shadow", self.shadow)):
            if model is not None:
                yield model, role
        for (by, value), choices in self.routes.items():
            yield choices[-1], f"{by}={value}"


def fold(state: ControlState, records: Iterable[ConsumerRecord]) -> ControlState:
    for record in records:
        state, _ = step(state, record)
    return state


def step(state: ControlState, record: ConsumerRecord) -> tuple[ControlState, ControlMessage | Refusal]:
    try:
        message = parse_control(record.value)
        return apply(state, message, record.offset), message
    except Exception as error:
        # A bug becomes a refusal too. The log is replayed at every start, so a crash would repeat for ever.
        refused = refusal(record.offset, explain(error))
        latest = (*state.refusals, refused)[-KEPT_REFUSALS:]
        return replace(state, refusals=latest, refused=state.refused + 1), refused


def apply(state: ControlState, message: ControlMessage, offset: int) -> ControlState:
    """The state after one message. Raises UserError if the message is invalid in this state."""
    match message:
        case Publish():
            model = message.model.id
            state = replace(state, published={**state.published, model: offset})
            return _activate(state, model) if message.activate else state
        case Rollback():
            return _roll_back(state, message.to)
        case SetWatchlist():
            return _replace_lists(state, [DEFAULT_LIST], (offset,) if message.terms else None)
        case SetEntries():
            return _add_part(state, message, offset)
        case _ if message.model is not None and message.model not in state.published:
            raise UserError(f"no model with the id {message.model!r} was published")
        case Activate():
            return _activate(state, message.model)
        case Route():
            return _route(state, route_key(message.by, message.value), message.model)
        case Canary():
            return replace(state, canary=message.model, canary_share=message.share if message.model else 0.0)
        case Shadow():
            return replace(state, shadow=message.model)


def route_key(by: RouteField, value: str) -> RouteKey:
    if by in ("lang", "language"):
        return by, value.lower().replace("_", "-")
    return by, value.title() if by == "script" else value


def refusal(offset: int, reason: str) -> Refusal:
    """A reason may quote the message, so it is cut short and kept to one printable line."""
    short = reason if len(reason) <= REASON_LENGTH else f"{reason[: REASON_LENGTH - 1]}…"
    return Refusal(offset=offset, reason="".join(char if char.isprintable() else " " for char in short))


def explain(error: Exception) -> str:
    return str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"


def _activate(state: ControlState, model: str) -> ControlState:
    # Activating a model ends its canary or shadow role, or it would keep that role after a rollback.
    if state.canary == model:
        state = replace(state, canary=None, canary_share=0.0)
    if state.shadow == model:
        state = replace(state, shadow=None)
    return state if state.default == model else replace(state, defaults=(*state.defaults, model))


def _add_part(state: ControlState, message: SetEntries, offset: int) -> ControlState:
    key, uploads = (message.upload, message.parts, tuple(message.lists)), dict(state.uploads)
    offsets = {**uploads.pop(key, {}), message.part: offset}
    if len(offsets) < message.parts:
        return replace(state, uploads=dict([*uploads.items(), (key, offsets)][-KEPT_UPLOADS:]))
    version = (
        tuple(offsets[part] for part in sorted(offsets)) if message.entries or message.parts > 1 else None
    )
    return _replace_lists(replace(state, uploads=uploads), message.lists, version)


def _replace_lists(state: ControlState, names: list[str], version: ListVersion | None) -> ControlState:
    lists = dict(state.lists)
    for name in names:
        earlier = lists.pop(name, ())
        if version:
            lists[name] = (*earlier, version)
    return replace(state, lists=lists)


def _roll_back(state: ControlState, model: str | None) -> ControlState:
    if model is None:
        return replace(state, defaults=())
    if model not in state.defaults:
        raise UserError(f"{model!r} is not an earlier default")
    undone = state.defaults[::-1].index(model)
    return replace(state, defaults=state.defaults[: len(state.defaults) - undone])


def _route(state: ControlState, key: RouteKey, model: str | None) -> ControlState:
    routes = dict(state.routes)
    earlier = routes.pop(key, ())
    if model is not None:
        routes[key] = (*(other for other in earlier if other != model), model)
    return replace(state, routes=routes)
