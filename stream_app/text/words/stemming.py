"""The paper's optional preprocessing: stop words and stemming."""

from dataclasses import dataclass

import numpy as np
import Stemmer

from stream_app.errors import UserError
from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.jit.hash_table import add, new_table
from stream_app.text.analysis import FUNCTION_WORD, AnalyzedText
from stream_app.text.language.lexicon import WordLists, language_scripts, lexicon_of, listed_flags
from stream_app.text.words.terms import spellings

STOP_WORD_CHOICES = ("none", "auto", *sorted(language_scripts()))
STEMMING_CHOICES = ("none", "prefix", "auto", *Stemmer.algorithms())


@dataclass(frozen=True, slots=True)
class TextOptions:
    stop_words: str = "none"
    stemming: str = "none"

    def __post_init__(self) -> None:
        for name, choices in (("stop_words", STOP_WORD_CHOICES), ("stemming", STEMMING_CHOICES)):
            if (value := getattr(self, name)) not in choices:
                raise UserError(f"{name} is {value!r}, but must be one of: {', '.join(choices)}")


def reduce_terms(text: AnalyzedText, options: TextOptions) -> Ints:
    """For each term, the first term with the same stem, or -1 for a stop word."""
    if options.stop_words == options.stemming == "none":
        return np.arange(len(text.term_hashes), dtype=np.int32)
    return merge_terms(_stems(text, options.stemming), _stop_flags(text, options.stop_words))


def _stop_flags(text: AnalyzedText, stop_words: str) -> Ints:
    if stop_words in ("auto", text.language):
        return text.term_flags
    flags = np.zeros(len(text.term_hashes), np.int32)
    if stop_words != "none":
        lexicon = lexicon_of(language_scripts()[stop_words])
        column = lexicon.languages.index(stop_words)
        _look_up(text.term_hashes, lexicon.lists, column, flags)
    return flags


def _stems(text: AnalyzedText, stemming: str) -> Hashes:
    if stemming == "none":
        return text.term_hashes
    if stemming == "prefix":
        return text.stem_hashes
    try:
        # A stemmer is not safe to share between threads, and costs little to make without its cache.
        stemmer = Stemmer.Stemmer(text.language if stemming == "auto" else stemming, 0)
    except KeyError:
        return text.stem_hashes
    first_terms: dict[str, int] = {}
    stems = stemmer.stemWords(spellings(text))
    return text.term_hashes[[first_terms.setdefault(stem, term) for term, stem in enumerate(stems)]]


@kernel
def merge_terms(keys: Hashes, flags: Ints) -> Ints:
    """For each term, the first with the same key, or -1 if it is flagged as a function word."""
    table, reduced = new_table(len(keys)), np.empty(len(keys), np.int32)
    for term in range(len(keys)):
        reduced[term] = -1 if flags[term] & FUNCTION_WORD else add(table, keys[term], term)
    return reduced


@kernel
def _look_up(hashes: Hashes, lists: WordLists, column: int, flags: Ints) -> None:
    for term in range(len(hashes)):
        flags[term] = listed_flags(lists, hashes[term], column)
