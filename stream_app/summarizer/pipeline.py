"""The one path that the worker, the command line, HTTP and training all take."""

from typing import NamedTuple

from stream_app.features.table import FeatureTable
from stream_app.summarizer.extract import Extract, extract
from stream_app.summarizer.focus import Match, Terms, prefer
from stream_app.summarizer.foreign import is_foreign_function_word, with_foreign_function_words
from stream_app.summarizer.headline.brief import Brief, Limit
from stream_app.summarizer.keywords import find_keywords
from stream_app.summarizer.model import Model, Ranking
from stream_app.summarizer.room import Budget, measure_room
from stream_app.summarizer.topics import find_topics
from stream_app.text.analysis import Text


class Summary(NamedTuple):
    extract: Extract
    ranking: Ranking
    queried: list[Match]
    watched: list[Match]


def summarize(
    table: FeatureTable,
    model: Model,
    budget: Budget,
    query: Terms | None = None,
    watchlist: Terms | None = None,
) -> Summary:
    text = table.text
    ranking = model.selector.rank(table, model)
    queried = query.find(text) if query else []
    watched = watchlist.find(text) if watchlist else []
    preferred = prefer(queried, watched, ranking.scores) if queried or watched else None
    return Summary(extract(text, ranking, measure_room(text, budget), preferred), ranking, queried, watched)


def brief_headline(text: Text, model: Model, summary: Summary, limit: Limit) -> Brief:
    """The keywords, and all else that `model.headliner` writes from."""
    topics = find_topics(text, model.background)
    keywords = find_keywords(text, topics)
    # Few documents quote another language at length, so only those pay for a second reading.
    if any(is_foreign_function_word(text, topics, term) for term in keywords.suspects):
        text = with_foreign_function_words(text, topics)
        topics = find_topics(text, model.background)
        keywords = find_keywords(text, topics)
    sentences = [piece.sentence for piece in summary.extract.pieces]
    return Brief(text, topics, keywords.spellings, sentences, limit)
