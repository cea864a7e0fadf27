"""`muse-stream stories`"""

import typer

from stream_app.cli.options.documents import Defaults, ModelName, Parser, Reader, with_defaults, with_reader
from stream_app.cli.options.files import AsJson, Encoding, Jobs, Paths
from stream_app.cli.options.stories import StoryOptions, with_story_options

commands = typer.Typer()


@commands.command()
@with_reader
@with_defaults
@with_story_options
def stories(
    reader: Reader,
    defaults: Defaults,
    story_options: StoryOptions,
    files: Paths = None,
    model: ModelName = "default",
    parser: Parser = None,
    jobs: Jobs = None,
    as_json: AsJson = False,
    encoding: Encoding = None,
) -> None:
    """Group documents into stories and say what is new in each, without Kafka."""
    from stream_app.cli.output.story_events import event_printer
    from stream_app.cli.story_files import SignatureJob
    from stream_app.cli.summary_job import Problems
    from stream_app.models.model_file import load_model
    from stream_app.pipeline import Pipeline
    from stream_app.stories.engine import StoryEngine

    engine = StoryEngine(story_options.settings(defaults.budget))
    pipeline = Pipeline(load_model(model, parser), defaults)
    job = SignatureJob(reader, pipeline, files, story_options.load_encoder(), story_options.scope_path)
    show, problems = event_printer(as_json), Problems()
    for signature, _ in job.run(encoding, jobs, problems):
        show(engine.add(signature).event)
    raise typer.Exit(problems.finish())
