"""One JSON object a line on standard error. No line holds a document's text or a secret."""

import logging
import traceback
from datetime import UTC, datetime

import orjson

REPEAT_SECONDS = 5
# Each warning from these loggers describes a different fault, so none is dropped.
_NEVER_RATE_LIMITED = (
    "stream_app.control",
    "stream_app.kafka.processing.attempts",
    "stream_app.kafka.processing.topic_watch",
    "stream_app.notify",
    "stream_app.worker.control_plane",
    "stream_app.worker.status_reporter",
)
_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": record.getMessage().encode(errors="replace").decode(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS},
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's own text may quote the document.
            frames = traceback.extract_tb(record.exc_info[2])
            line["error"] = record.exc_info[0].__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return orjson.dumps(line, default=str).decode()


class RateLimit(logging.Filter):
    """Passes one warning from each line of code every few seconds, as a retrying client repeats itself."""

    def __init__(self) -> None:
        super().__init__()
        self._last_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING or record.name.startswith(_NEVER_RATE_LIMITED):
            return True
        place = (record.pathname, record.lineno)
        if record.created - self._last_at.get(place, 0) < REPEAT_SECONDS:
            return False
        self._last_at[place] = record.created
        return True


def _demote_retries(record: logging.LogRecord) -> bool:
    """aiokafka logs as errors what it goes on to retry, even in a healthy start. It raises what is fatal."""
    if record.name.startswith("aiokafka") and record.levelno == logging.ERROR and not record.exc_info:
        record.levelno, record.levelname = logging.WARNING, "WARNING"
    return True


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    handler.addFilter(_demote_retries)
    handler.addFilter(RateLimit())
    # Below warnings, the Kafka client logs whole records and logins.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("stream_app").setLevel(logging.INFO)
    # Faust logs every start and stop of its services under this name.
    logging.getLogger("stream_app.worker.faust_app").setLevel(logging.WARNING)
    logging.captureWarnings(True)
