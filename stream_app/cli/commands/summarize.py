"""`muse-stream summarize`"""

from contextlib import closing
from typing import Annotated

import typer

from stream_app.cli.options.documents import Defaults, Parser, Reader, flag, with_defaults, with_reader
from stream_app.cli.options.files import AsJson, Encoding, Paths, read_records
from stream_app.cli.output.terminal import warn

commands = typer.Typer()


@commands.command()
@with_reader
@with_defaults
def summarize(
    reader: Reader,
    defaults: Defaults,
    files: Paths = None,
    model: Annotated[str, flag("model", "A built-in model's name, or a file.", metavar="M")] = "default",
    parser: Parser = None,
    explain: Annotated[bool, flag("explain", "Add every sentence's score and features.")] = False,
    jobs: Annotated[
        int | None,
        flag("jobs", "Processes for large input. One a core unless set.", min=1, max=256, metavar="N"),
    ] = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Summarize files or standard input, without Kafka."""
    from stream_app.cli.output.summaries import summary_printer
    from stream_app.cli.parallel import default_processes, map_batches
    from stream_app.cli.summary_job import SummaryJob
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import Pipeline
    from stream_app.sources.files import is_folder

    records = read_records(files, reader, encoding)
    several_files = files is not None and (len(files) > 1 or is_folder(files[0]))
    job = SummaryJob(reader, Pipeline(load_model(model, parser), defaults, explain=explain), several_files)
    show, failed = summary_printer(as_json), False
    with closing(map_batches(job, records, jobs or default_processes())) as results:
        for lines, problems in results:
            show(lines)
            for problem in problems:
                warn(problem)
                failed = True
    raise typer.Exit(int(failed))
