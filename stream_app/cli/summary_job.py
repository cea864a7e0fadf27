"""The work of `summarize` that any process can do: raw records in, encoded summaries out."""

from dataclasses import dataclass

from stream_app.errors import UserError
from stream_app.messages.document import Options
from stream_app.messages.reader import DocumentReader
from stream_app.messages.summary import encode, summarize_document
from stream_app.sources.record import Record
from stream_app.summarizer.model import Model


@dataclass(frozen=True)
class SummaryJob:
    reader: DocumentReader
    model: Model
    defaults: Options
    explain: bool
    several_files: bool

    def __call__(self, records: list[Record]) -> tuple[bytes, list[str]]:
        """JSON Lines for the good records, and a message for each of the others."""
        lines, problems = [], []
        for record in records:
            try:
                document = record.document(self.reader, self.several_files)
                message = summarize_document(document, self.model, self.defaults, explain=self.explain)
                lines += [encode(message), b"\n"]
            except UserError as error:
                problems.append(f"{record.place}: {error}")
            except Exception as error:
                # A bug that one document meets must not cost the others their summaries.
                problems.append(f"{record.place}: the summarizer failed with {type(error).__name__}")
        return b"".join(lines), problems
