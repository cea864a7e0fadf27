"""Writes the default headline."""

from collections.abc import Mapping

from stream_app.summarizer.headline.brief import Brief
from stream_app.text.cutting import collapse, cut


class PhraseHeadliner:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def write(self, brief: Brief) -> str:
        text, sentence, limit = brief.text, brief.sentences[0], brief.limit
        start, chars = text.sentence_starts.item(sentence), min(limit)
        while not limit.holds(headline := collapse(text.source[start : cut(text, sentence, chars, chars)])):
            chars = len(headline) - 1
        return headline or "."
