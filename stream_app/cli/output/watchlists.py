"""Prints what `watchlist test` and `watchlist suggest` found."""

import json
from collections.abc import Sequence
from dataclasses import replace

from stream_app.cli.output.terminal import counted, harmless
from stream_app.focus.entries import DEFAULT_LIST, Entry, Term
from stream_app.focus.suggestions import Suggestion
from stream_app.focus.trial import EntryHits, Trial
from stream_app.sources.watchlist_file import format_table

Suggestions = Sequence[tuple[Entry | Term, list[Suggestion]]]

_MOST_NAMED = 50


def show_trial(trial: Trial, as_json: bool) -> None:
    entries = sorted(trial.entries.items(), key=lambda each: -each[1].documents)
    missed = [entry for entry in trial.watchlist.entries if entry not in trial.entries]
    for entry, hits in (*entries, *((each, EntryHits()) for each in missed if as_json)):
        forms = sorted(hits.forms.items(), key=lambda each: -each[1].hits)
        if as_json:
            listed = [
                {
                    "form": spelling,
                    "hits": form.hits,
                    "examples": [{"id": i, "text": t} for i, t in form.examples],
                }
                for spelling, form in forms
            ]
            print(
                json.dumps(
                    {"name": entry.name, "list": entry.list, "documents": hits.documents, "forms": listed}
                )
            )
            continue
        print(f"{_label(entry)}: {counted(hits.documents, 'document')}")
        for spelling, form in forms:
            print(f"  {harmless(spelling)}: {counted(form.hits, 'hit')}")
            for document, example in form.examples:
                print(f"    {harmless(document[:60])}: {harmless(example)}")
    if not as_json:
        if missed:
            more = f", and {len(missed) - _MOST_NAMED:,} more" if len(missed) > _MOST_NAMED else ""
            print(f"No hit: {', '.join(map(_label, missed[:_MOST_NAMED]))}{more}")
        print(f"{trial.documents_hit:,} of {counted(trial.documents, 'document')} had a hit.")


def show_suggestions(found: Suggestions, as_json: bool) -> None:
    for entry, suggestions in found:
        if as_json:
            aliases = [each._asdict() for each in suggestions]
            print(json.dumps({"name": entry.name, "list": entry.list, "suggestions": aliases}))
            continue
        print(_label(entry))
        for alias, documents, example in suggestions:
            print(f"  {harmless(alias)}: {counted(documents, 'document')}: {harmless(example)}")


def show_entries(entries: Sequence[Entry | Term], found: Suggestions = ()) -> None:
    """As a file that `watchlist set` takes, with any suggestions added to the aliases."""
    if not found and all(isinstance(each, Term) for each in entries):
        lines = [each.name for each in entries]
    else:
        added = {entry: [each.alias for each in suggestions] for entry, suggestions in found}
        lines = format_table(_with_aliases(each, added.get(each, [])) for each in entries).split("\n")[:-1]
    for line in lines:
        print(harmless(line))


def _with_aliases(entry: Entry | Term, aliases: list[str]) -> Entry | Term:
    if not aliases:
        return entry
    if isinstance(entry, Term):
        return Entry(entry.name, aliases, focus=True)
    return replace(entry, aliases=(*entry.aliases, *aliases))


def _label(entry: Entry | Term) -> str:
    return harmless(entry.name if entry.list == DEFAULT_LIST else f"{entry.name} ({entry.list})")
