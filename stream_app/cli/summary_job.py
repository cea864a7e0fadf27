"""The part of `summarize` that runs in parallel. It turns raw records into encoded summaries."""

from dataclasses import dataclass, field

from stream_app.cli.output.terminal import counted, warn
from stream_app.errors import DocumentError, InternalError
from stream_app.messages.document import Document
from stream_app.messages.reader import DocumentReader
from stream_app.messages.summary import encode, has_unreadable_date
from stream_app.pipeline import Pipeline, Summarized
from stream_app.sources.record import Record


@dataclass
class Problems:
    """What was wrong with the records of a batch, or of a whole run."""

    failures: list[str] = field(default_factory=list)
    unreadable_dates: int = 0
    has_failed: bool = False

    def add(self, record: Record, error: DocumentError) -> None:
        is_bug = isinstance(error, InternalError)
        cause = f"the summarizer failed with {type(error.__cause__).__name__}" if is_bug else error
        self.failures.append(f"{record.place}: {cause}")

    def count_date(self, summarized: Summarized) -> None:
        self.unreadable_dates += has_unreadable_date(summarized.analyzed.document, summarized.message)

    def report(self, batch: "Problems") -> None:
        for failure in batch.failures:
            warn(failure)
        self.has_failed |= bool(batch.failures)
        self.unreadable_dates += batch.unreadable_dates

    def finish(self) -> int:
        """Says what is left to say, and returns the exit status."""
        if self.unreadable_dates:
            documents = counted(self.unreadable_dates, "document")
            warn(f'"published" was left out of {documents}: it takes ISO 8601, RFC 2822 or an epoch time')
        return int(self.has_failed)


@dataclass(frozen=True)
class SummaryJob:
    reader: DocumentReader
    pipeline: Pipeline
    several_files: bool

    def __call__(self, records: list[Record]) -> tuple[bytes, Problems]:
        """JSON Lines for the good records."""
        lines, problems = [], Problems()
        for record, result in self.pipeline.run_batch(
            records, self._decode, lambda each: (each, encode(each.message))
        ):
            if isinstance(result, DocumentError):
                problems.add(record, result)
            else:
                problems.count_date(result[0])
                lines += [result[1], b"\n"]
        return b"".join(lines), problems

    def _decode(self, record: Record) -> Document:
        return record.document(self.reader, self.several_files)
