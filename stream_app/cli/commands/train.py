"""`muse-stream train`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from stream_app.cli.options.corpora import Corpora, with_corpora
from stream_app.cli.options.documents import flag
from stream_app.cli.options.training import Start, Training, with_settings
from stream_app.cli.output.terminal import counted, harmless, warn

commands = typer.Typer()

_HELD_OUT = "The share of documents kept for testing. Without it: 0.2, or cross-validation if they are few."


@commands.command()
@with_settings
@with_corpora
def train(
    corpora: Corpora,
    settings: Training,
    out: Annotated[Path, flag("out", "The model file to write.", metavar="FILE", readable=False)],
    name: Annotated[str | None, flag("name", "The model's name, if not the file's.", metavar="NAME")] = None,
    description: Annotated[str, flag("description", "A note to keep in the model.", metavar="TEXT")] = "",
    held_out: Annotated[float | None, flag("held-out", _HELD_OUT, min=0, max=0.9, metavar="X")] = None,
    against: Annotated[
        str | None, flag("against", "The model to compare with, if not --start or default.", metavar="M")
    ] = None,
    no_fingerprints: Annotated[
        bool, flag("no-fingerprints", "Record no hashes of the training documents.")
    ] = False,
    start: Start = None,
    background: Annotated[
        list[Path] | None,
        flag("background", "Documents whose word counts the model keeps.", metavar="CORPUS", readable=False),
    ] = None,
) -> None:
    """Fit a model to documents that people have summarized, and say whether it is better."""
    from stream_app.cli.output.score_tables import print_tables, showing_progress
    from stream_app.models.model_file import read_model_file
    from stream_app.training import trainer
    from stream_app.training.fit.background_counts import count_background
    from stream_app.training.fit.methods import METHODS

    corpora.check_output(out)
    labels = {"name": name or out.stem, "description": description}
    trainer.revised(read_model_file("lead"), **labels)  # A bad name is refused before the work.
    first, target = read_model_file(start) if start else None, METHODS[settings.method].target
    rival = read_model_file(against) if against else None
    if background:
        collection = replace(corpora, paths=background)
        collection.check_output(out)
        texts = (example.text for example in collection.read([], replace(settings, corpus_weights={})))
        settings = replace(settings, background=count_background(texts))
        corpora.had_problems = collection.had_problems
    examples = corpora.read([target] if target else [], settings)
    with showing_progress() as progress:
        trained = trainer.train(examples, settings, first, held_out, progress, rival, not no_fingerprints)
    model = trainer.revised(trained.model, **labels)
    content = model.model_dump(mode="json", exclude_defaults=True)
    out.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    if tables := trained.verdict.tables:
        print_tables(tables[:1], [tables])
    print(harmless(f"Wrote {model.id} to {out}, from {counted(len(examples), 'document')}."), flush=True)
    if target == "summaries" and not model.lead_first:
        warn('the references make little use of the opening sentence, so the model has "lead_first": false')
    if trained.verdict.warning:
        warn(f"warning: {trained.verdict.warning}")
    print(harmless(str(trained.verdict)))
    raise typer.Exit(int(corpora.had_problems))
