"""Reads a document's opening sentences as far as word lists allow. Writing and training both start here."""

from typing import NamedTuple

import numpy as np

from stream_app.features.topic.term_weights import TermWeights
from stream_app.headlines.phrases.asides import mark_asides
from stream_app.headlines.phrases.clauses import mark_clauses
from stream_app.headlines.phrases.roles import mark_roles
from stream_app.headlines.phrases.signals import SIGNALS, read_signals
from stream_app.headlines.phrases.words import lay_out
from stream_app.jit.compiler import Hashes, Ints, kernel
from stream_app.text.analysis import AnalyzedText
from stream_app.text.language.grammar import VERB_LAST, Grammar, grammar_of
from stream_app.text.unicode.characters import FOLDS


class Reading(NamedTuple):
    grammar: Grammar
    table: Ints
    signals: Ints  # a row for each column of the table


def read_opening(text: AnalyzedText, term_weights: TermWeights) -> Reading:
    grammar, table = grammar_of(text.language, text.script), lay_out(text)
    guesses = not len(grammar.roles) and grammar.order != VERB_LAST
    signals = np.zeros((table.shape[1], len(SIGNALS)), np.int32)
    sentences = len(text.sentence_starts)
    _read(text.codes, FOLDS, text.term_flags, sentences, term_weights, grammar, guesses, table, signals)
    return Reading(grammar, table, signals)


@kernel
def _read(
    codes: Ints, folds: Hashes, term_flags: Ints, sentences: int, term_weights: TermWeights, grammar: Grammar,
    guesses: bool, table: Ints, signals: Ints,
) -> None:  # fmt: skip
    mark_roles(codes, folds, term_flags, grammar, guesses, table)
    mark_asides(term_flags, table)
    mark_clauses(grammar.order, table)
    weights, stats, joined = term_weights
    read_signals(codes, sentences, weights, stats, joined, table, signals)
