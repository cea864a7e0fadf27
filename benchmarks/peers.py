"""Other summarizers. Each takes a text and a budget in characters, and gives its sentences, best first."""

import re

import lede
from summa.summarizer import summarize as summa_summarize
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer

from stream_app import load_model
from tests.features import twin


class PlainTokenizer:
    """sumy's own needs NLTK data from the internet. This one is faster, so the comparison favours sumy."""

    to_sentences = staticmethod(re.compile(r"(?<=[.!?؟۔।։])\s+|(?<=。)").split)
    to_words = staticmethod(re.compile(r"[\u3040-\u9fff]|[\w\u0900-\u0963\u0970-\u0dff]+").findall)


def _sumy(summarizer):
    def rank(text, _chars):
        ranked = []

        def keep_all(sentences):
            ranked.extend(str(each.sentence) for each in sentences)
            return sentences

        summarizer(PlaintextParser.from_string(text, PlainTokenizer()).document, keep_all)
        return ranked

    return rank


def _summa(text, _chars):
    scored = summa_summarize(text, ratio=1, scores=True)
    return [sentence for sentence, _ in sorted(scored, key=lambda pair: -pair[1])]


def _lede(text, chars):
    return [lede.summarize(text, max_length=chars).summary]


def _twin(text, _chars):
    written = [each for each in PlainTokenizer.to_sentences(text) if each.strip()]
    features = twin.features([PlainTokenizer.to_words(each.lower()) for each in written], None, written)
    scores = [0.0] * len(written)
    for name, weight in load_model("muse").weights.items():
        low, high = min(features[name]), max(features[name])
        for index, value in enumerate(features[name]):
            scores[index] += weight * twin.ratio(value - low, high - low)
    return [sentence for _, sentence in sorted(zip(scores, written, strict=True), reverse=True)]


PEERS = {
    "lede": _lede,
    "summa": _summa,
    "sumy TextRank": _sumy(TextRankSummarizer()),
    "sumy LexRank": _sumy(LexRankSummarizer()),
    "networkx twin": _twin,
}


def summary_by(peer, text, chars):
    """The best sentences that fit, as our own plain models take them. If none does, the best one cut."""
    ranked, taken = PEERS[peer](text, chars), []
    for sentence in ranked:
        if len(" ".join([*taken, sentence])) <= chars:
            taken.append(sentence)
    return " ".join(taken) or "".join(ranked[:1])[:chars]
