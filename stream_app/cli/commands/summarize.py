"""`muse-stream summarize`"""

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from stream_app.cli.options.documents import (
    Defaults,
    ModelName,
    Parser,
    Reader,
    flag,
    with_defaults,
    with_reader,
)
from stream_app.cli.options.files import AsJson, Encoding, Jobs, Paths, are_several, read_records
from stream_app.cli.options.watchlist import with_watchlist
from stream_app.errors import UserError

if TYPE_CHECKING:
    from stream_app.focus.watchlist import Watchlist

commands = typer.Typer()

# Plain Python reads this much in a few seconds.
_HURRIED_BYTES = 20_000


@commands.command()
@with_reader
@with_defaults
@with_watchlist
def summarize(
    reader: Reader,
    defaults: Defaults,
    watchlist: "Watchlist | None",
    files: Paths = None,
    model: ModelName = "default",
    parser: Parser = None,
    explain: Annotated[bool, flag("explain", "Add every sentence's score and features.")] = False,
    jobs: Jobs = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, flag("csv", "Print CSV that is safe to open in a spreadsheet.")] = False,
    encoding: Encoding = None,
) -> None:
    """Summarize files or standard input, without Kafka."""
    from stream_app.cli.output.summaries import summary_printer
    from stream_app.cli.output.summary_table import table_printer
    from stream_app.cli.parallel import default_processes, map_batches
    from stream_app.cli.summary_job import Problems, SummaryJob
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import Pipeline

    if as_csv and (as_json or explain or defaults.include_text):
        raise UserError("--csv cannot go with --json, --explain or --include-text")
    records = read_records(files, reader, encoding)
    several_files = are_several(files)
    job = SummaryJob(reader, Pipeline(load_model(model, parser), defaults, watchlist, explain), several_files)
    show, problems = table_printer() if as_csv else summary_printer(as_json), Problems()
    # Only these kernels are compiled in the background. Any others would stay slow for ever.
    hurried = _HURRIED_BYTES if model == "default" and not (watchlist or explain) else 0
    with closing(map_batches(job, records, jobs or default_processes(), hurried)) as results:
        for lines, found in results:
            show(lines)
            problems.report(found)
    raise typer.Exit(problems.finish())
