"""Takes files through the two stages that a worker runs: documents to signatures, and those to stories."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from stream_app.cli.options.files import are_several, read_records
from stream_app.cli.parallel import default_processes, map_batches
from stream_app.cli.summary_job import Problems
from stream_app.errors import DocumentError
from stream_app.messages.document import Document
from stream_app.messages.field_map import follow
from stream_app.messages.reader import DocumentReader
from stream_app.pipeline import Pipeline, Summarized
from stream_app.sources.record import Record
from stream_app.stories.signatures.builder import Encoder, as_name, make_signature
from stream_app.stories.signatures.signature import Signature


class Signed(NamedTuple):
    signature: Signature
    story: str | None  # the one that the document names, with --group-by


@dataclass(frozen=True)
class SignatureJob:
    reader: DocumentReader
    pipeline: Pipeline
    files: list[Path] | None
    encoder: Encoder | None = None
    scope_path: str | None = None
    story_path: str | None = None

    def run(self, encoding: str | None, jobs: int | None, problems: Problems) -> Iterator[Signed]:
        records = read_records(self.files, self.reader, encoding)
        # The encoder's threads do not survive a fork.
        processes = 1 if self.encoder else jobs or default_processes()
        with closing(map_batches(self, records, processes)) as results:
            for signed, found in results:
                problems.report(found)
                yield from signed

    def __call__(self, records: list[Record]) -> tuple[list[Signed], Problems]:
        signed, problems = [], Problems()
        for record, result in self.pipeline.run_batch(records, self._decode, self._sign):
            if isinstance(result, DocumentError):
                problems.add(record, result)
            else:
                summarized, signature = result
                problems.count_date(summarized)
                signed.append(Signed(signature, self._named_story(record, summarized)))
        return signed, problems

    def _decode(self, record: Record) -> Document:
        return record.document(self.reader, self._several_files)

    @cached_property
    def _several_files(self) -> bool:
        return are_several(self.files)

    def _sign(self, summarized: Summarized) -> tuple[Summarized, Signature]:
        return summarized, make_signature(summarized, encoder=self.encoder, scope_path=self.scope_path)

    def _named_story(self, record: Record, summarized: Summarized) -> str | None:
        """The path may lead into the summary, as --field has shaped it, or into the record as it was."""
        if not self.story_path:
            return None
        value = follow(summarized.message, self.story_path)
        return as_name(follow(record.fields(), self.story_path) if value is None else value) or None
