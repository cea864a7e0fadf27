"""Splits a string into sentences, words and terms, and flags each of them."""

import numpy as np

from stream_app.errors import DocumentError
from stream_app.jit.compiler import Bools, Hashes, Ints, kernel
from stream_app.text.analysis import AnalyzedText
from stream_app.text.discourse.cues import cue_list
from stream_app.text.discourse.furniture import mark_furniture
from stream_app.text.language.detection import count_scripts, find_language
from stream_app.text.language.lexicon import WordLists, lexicon_of
from stream_app.text.sentences.sentence_ends import apply_local_punctuation
from stream_app.text.sentences.splitter import find_sentences
from stream_app.text.structure.boilerplate import mark_boilerplate
from stream_app.text.structure.datelines import mark_datelines
from stream_app.text.structure.roles import mark_repeated_title, mark_roles
from stream_app.text.unicode.characters import FOLDS, PADDING
from stream_app.text.unicode.scripts import main_script
from stream_app.text.words.terms import number_terms
from stream_app.text.words.tokenizer import END, FLAGS, START, TERM, find_words


def analyze(source: str, title: str | None = None) -> AnalyzedText:
    if not source or source.isspace():
        raise DocumentError("empty_text", "the text is empty or only white space")
    # The title is read as a last paragraph, so that it shares the text's terms.
    title = title or ""
    codes, kinds, words = find_words(f"{source}{PADDING}{title}{PADDING}")
    (term_hashes, stem_hashes, stems), (scripts, count) = _read_words(codes, FOLDS, words, len(source))
    script = main_script(scripts)
    lexicon = lexicon_of(script)
    column, is_sure, term_flags, term_spans, sentences = _read_sentences(
        (codes, kinds, words), FOLDS, term_hashes, count, len(source), *lexicon[1:]
    )

    starts, ends, _, paragraphs, budget_words, budget_chars, flags = sentences[:, :-1]
    text = AnalyzedText(
        source=source,
        script=script,
        language=lexicon.languages[column],
        is_language_sure=is_sure,
        codes=codes[: len(source)],
        kinds=kinds,
        sentence_starts=starts,
        story_starts=starts.copy(),
        cues=np.empty(count, np.int32),
        sentence_ends=ends,
        sentence_flags=flags,
        paragraphs=paragraphs,
        budget_words=budget_words,
        budget_chars=budget_chars,
        first_words=sentences[2],
        word_starts=words[START, :count],
        word_ends=words[END, :count],
        word_flags=words[FLAGS, :count],
        terms=words[TERM, :count],
        term_hashes=term_hashes,
        term_flags=term_flags,
        title_terms=words[TERM, count:-1],
        title=title,
        tokenized=(codes, kinds, words),
        stem_hashes=stem_hashes,
        stems=stems,
        term_spans=term_spans,
    )
    mark_furniture(text.arrays, cue_list(script, text.language), FOLDS, text.cues, text.story_starts)
    return text


@kernel
def _read_words(
    codes: Ints, folds: Hashes, words: Ints, length: int
) -> tuple[tuple[Hashes, Hashes, Ints], tuple[Ints, int]]:
    return number_terms(codes, folds, words), count_scripts(words, length)


@kernel
def _read_sentences(
    tokenized: tuple[Ints, Ints, Ints], folds: Hashes, term_hashes: Hashes, count: int, length: int,
    ordinal_dots: Bools, lists: WordLists, punctuation: Ints, scripts: tuple[int, int],
) -> tuple[int, bool, Ints, Ints, Ints]:  # fmt: skip
    """The steps that need the script's lexicon. They are one call, as each from Python costs microseconds."""
    codes, kinds, words = tokenized
    column, is_sure, term_flags, term_spans = find_language(words, term_hashes, lists, scripts)
    if len(punctuation):
        apply_local_punctuation(codes, kinds, words, scripts[0], punctuation)
    sentences = find_sentences(codes, kinds, words, count, length, ordinal_dots[column])
    mark_roles(codes, kinds, words, sentences)
    mark_datelines(codes, words, sentences)
    mark_boilerplate(codes, folds, words, sentences, lists, column)
    if words.shape[1] - 1 > count:
        mark_repeated_title(words, sentences, np.zeros(len(term_hashes), np.int32))
    return column, is_sure, term_flags, term_spans, sentences
