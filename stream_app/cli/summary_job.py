"""The part of `summarize` that runs in parallel. It turns raw records into encoded summaries."""

from dataclasses import dataclass

from stream_app.errors import DocumentError, InternalError
from stream_app.messages.document import Document
from stream_app.messages.reader import DocumentReader
from stream_app.messages.summary import encode
from stream_app.pipeline import Pipeline
from stream_app.sources.record import Record


@dataclass(frozen=True)
class SummaryJob:
    reader: DocumentReader
    pipeline: Pipeline
    several_files: bool

    def __call__(self, records: list[Record]) -> tuple[bytes, list[str]]:
        """JSON Lines for the good records, and a message for each of the others."""
        lines, problems = [], []
        for record, result in self.pipeline.run_batch(
            records, self._decode, lambda each: encode(each.message)
        ):
            if isinstance(result, InternalError):
                problems.append(
                    f"{record.place}: the summarizer failed with {type(result.__cause__).__name__}"
                )
            elif isinstance(result, DocumentError):
                problems.append(f"{record.place}: {result}")
            else:
                lines += [result, b"\n"]
        return b"".join(lines), problems

    def _decode(self, record: Record) -> Document:
        return record.document(self.reader, self.several_files)
