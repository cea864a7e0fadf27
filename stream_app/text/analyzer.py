"""A string in, a `Text` out."""

import numpy as np

from stream_app.errors import DocumentError
from stream_app.text.analysis import Text
from stream_app.text.characters import FOLDS, PADDING
from stream_app.text.cues import mark_cues
from stream_app.text.datelines import mark_datelines
from stream_app.text.language import find_language, find_script
from stream_app.text.lexicon import lexicon_of
from stream_app.text.roles import mark_repeated_title, mark_roles
from stream_app.text.scripts import SCRIPTS
from stream_app.text.sentences import find_sentences
from stream_app.text.stops import apply_local_punctuation
from stream_app.text.terms import number_terms
from stream_app.text.words import END, FLAGS, START, TERM, find_words


def analyze(source: str, title: str | None = None) -> Text:
    if not source or source.isspace():
        raise DocumentError("empty_text", "the text is empty or only white space")
    # The title is read as a last paragraph, so that it shares the text's terms.
    title = title or ""
    codes, kinds, words = find_words(f"{source}{PADDING}{title}{PADDING}")
    term_hashes, stem_hashes = number_terms(codes, words)
    script, count = find_script(words, len(source))
    lexicon = lexicon_of(script)
    column, term_flags, term_spans = find_language(words, term_hashes, script, lexicon)

    if len(lexicon.punctuation):
        apply_local_punctuation(codes, kinds, words, SCRIPTS.index(script), lexicon.punctuation)
    sentences = find_sentences(codes, kinds, words, count, len(source), lexicon.ordinal_dots[column])
    mark_roles(codes, kinds, words, sentences)
    mark_datelines(codes, words, sentences)
    mark_cues(codes, FOLDS, words, sentences, lexicon.slots, lexicon.keys, lexicon.flags, column)
    if words.shape[1] - 1 > count:
        mark_repeated_title(words, sentences, np.zeros(len(term_hashes), np.int32))

    starts, ends, _, paragraphs, budget_words, budget_chars, flags = sentences[:, :-1]
    return Text(
        source=source,
        script=script,
        language=lexicon.languages[column],
        codes=codes[: len(source)],
        sentence_starts=starts,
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
        stem_hashes=stem_hashes,
        term_spans=term_spans,
    )


def warm_up() -> None:
    """Compile or load every kernel of `analyze`, including those that only some scripts need."""
    analyze("Ένα; Δύο λέξεις. 東京", "Ένα")
    analyze("One word.")
