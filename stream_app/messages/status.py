"""What a worker reports on the status topic."""

from pydantic import BaseModel, ConfigDict, Field

from stream_app.messages.control import RouteField

HEARTBEAT_SECONDS = 3.0
SILENCE_SECONDS = 15.0


class _Part(BaseModel):
    # Unknown fields are ignored, so that an older command can read a newer worker.
    model_config = ConfigDict(frozen=True)


class Refusal(_Part):
    """A control message that changed nothing on this worker."""

    offset: int = Field(description="The message's offset on the control topic.")
    reason: str


class RecordPlace(_Part):
    """Where an input record is. A status never holds a document's text."""

    topic: str
    partition: int
    offset: int
    timestamp_ms: int


class Handled(_Part):
    """What a model has been given in one role, since the models in use last changed."""

    documents: int
    failures: int = Field(description="How many of those it failed on.")


class RouteInUse(_Part):
    by: RouteField
    value: str
    model: str
    handled: Handled | None = None


class CanaryInUse(_Part):
    model: str
    share: float
    handled: Handled | None = None
    examples: list[RecordPlace] = Field(default=[], description="The latest documents that it summarized.")


class ShadowInUse(_Part):
    model: str
    documents: int = Field(description="How many it has scored since the models last changed.")
    agreement: float | None = Field(description="Their mean agreement with the default, from 0 to 1.")
    handled: Handled | None = None
    examples: list[RecordPlace] = Field(default=[], description="The latest documents where it disagreed.")


class WorkerStatus(_Part):
    """Sent after each control message, every few seconds, and at stop. Its key is `worker`."""

    worker: str
    stopped: bool = Field(default=False, description="True in a worker's last message.")
    control_offset: int = Field(description="The last control offset that is in effect, or -1.")
    model: str = Field(description="The id of the default model.")
    handled: Handled | None = Field(default=None, description="By the default model.")
    routes: list[RouteInUse] = []
    canary: CanaryInUse | None = None
    shadow: ShadowInUse | None = None
    watchlist_terms: int = 0
    refusals: list[Refusal] = Field(
        default=[], description="What the log asks for and this worker cannot build, and the latest junk."
    )
    warnings: list[str] = Field(default=[], description="Faults of the control topic itself.")
