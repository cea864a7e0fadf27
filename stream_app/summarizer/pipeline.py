"""The one path that the worker, the command line, HTTP and training all take."""

from typing import NamedTuple

from stream_app.features.table import FeatureTable
from stream_app.summarizer.extract import Extract, extract
from stream_app.summarizer.model import Model, Ranking
from stream_app.summarizer.room import Budget, measure_room


class Summary(NamedTuple):
    extract: Extract
    ranking: Ranking


def summarize(table: FeatureTable, model: Model, budget: Budget) -> Summary:
    ranking = model.selector.rank(table, model)
    return Summary(extract(table.text, ranking, measure_room(table.text, budget)), ranking)
