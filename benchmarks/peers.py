"""Other summarizers. Each takes a text and a budget in characters, and gives its sentences, best first."""

import re

import lede
from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from summa.summarizer import summarize as summa_summarize
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.summarizers.text_rank import TextRankSummarizer
from sumy.utils import get_stop_words

from stream_app import load_model
from tests.features import twin


class PlainTokenizer:
    """For any script, and much faster than sumy's own."""

    to_sentences = staticmethod(re.compile(r"(?<=[.!?؟۔।։])\s+|(?<=。)").split)
    to_words = staticmethod(re.compile(r"[\u3040-\u9fff]|[\w\u0900-\u0963\u0970-\u0dff]+").findall)


class EnglishTokenizer:
    """What sumy's own does with NLTK, but for Punkt's list of abbreviations, which is a download."""

    to_sentences = staticmethod(PunktSentenceTokenizer().tokenize)
    _split = staticmethod(NLTKWordTokenizer().tokenize)

    def to_words(self, sentence):
        words = (word for part in self.to_sentences(sentence) for word in self._split(part))
        return tuple(filter(Tokenizer._is_word, words))


def _as_documented(kind):
    """With a stemmer and stop words, as sumy's README sets it up for English."""
    summarizer = kind(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return _sumy(summarizer, EnglishTokenizer())


def _sumy(summarizer, tokenizer):
    def rank(text, _chars):
        ranked = []

        def keep_all(sentences):
            ranked.extend(str(each.sentence) for each in sentences)
            return sentences

        summarizer(PlaintextParser.from_string(text, tokenizer).document, keep_all)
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
    "sumy TextRank": _as_documented(TextRankSummarizer),
    "sumy LexRank": _as_documented(LexRankSummarizer),
    "sumy TextRank, bare": _sumy(TextRankSummarizer(), PlainTokenizer()),
    "sumy LexRank, bare": _sumy(LexRankSummarizer(), PlainTokenizer()),
    "networkx twin": _twin,
}


def summary_by(peer, text, chars):
    """The best sentences that fit, as our own plain models take them. If none does, the best one cut."""
    ranked, taken = PEERS[peer](text, chars), []
    for sentence in ranked:
        if len(" ".join([*taken, sentence])) <= chars:
            taken.append(sentence)
    return " ".join(taken) or "".join(ranked[:1])[:chars]
