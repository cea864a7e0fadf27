"""A document as integer arrays: what every later stage reads."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from stream_app.jit.compiler import Hashes, Ints

# Sentence flags.
ENDS_WITH_STOP = 1
QUESTION = 2
HEADING = 4
LIST_ITEM = 8
BOILERPLATE = 16  # a caption, credit, byline, time stamp or bare dateline
REPEATS_TITLE = 32
QUOTED = 64  # mostly inside quotation marks
DANGLING_OPENER = 128  # opens on a word such as "he" or "but"
# Any heading or boilerplate, and also teasers, sign-up lines and the like. Models that are not `standalone`
# know only the narrower flags, because they must keep choosing the same sentences.
NOT_STORY = 256

# Word flags.
CAPITALIZED = 1
HAS_DIGIT = 2
IN_QUOTES = 4
IN_BRACKETS = 8
AFTER_PAUSE = 16  # a comma, colon, dash, bracket or quotation mark stands before it
GLUED = 32  # no space before it: "l'avion", "well-known", or any word of a script without spaces
IN_DATELINE = 64
ALL_CAPITALS = 128  # of two letters or more
UNSPACED_WORD = 256  # in a script without spaces
INNER_CAPITAL = 512  # after a small first letter, as in "iPhone"

# Term flags, in the document's own language.
FUNCTION_WORD = 1
NEGATION = 2
CLOSED_CLASS = 4  # the function words that no phrase can end on: articles, prepositions, conjunctions
SHORTENED = 8  # "Mr" or "Inc", which names nothing alone
COMMON_ELSEWHERE = 16  # a function word only in another language of the script
OTHER_SCRIPT = 32
MAYBE_FOREIGN = COMMON_ELSEWHERE | OTHER_SCRIPT


class TextArrays(NamedTuple):
    """The arrays of an `AnalyzedText` that kernels read most, under the same names."""

    codes: Ints
    kinds: Ints
    sentence_starts: Ints
    sentence_ends: Ints
    sentence_flags: Ints
    paragraphs: Ints
    first_words: Ints
    word_starts: Ints
    word_ends: Ints
    word_flags: Ints
    terms: Ints
    term_hashes: Hashes
    stem_hashes: Hashes
    stems: Ints
    term_flags: Ints
    term_spans: Ints
    title_terms: Ints


_get_arrays = attrgetter(*TextArrays._fields)


@dataclass(slots=True)  # not frozen, which would make it several times slower to create
class AnalyzedText:
    """Offsets are in code points of `source`. There is at least one sentence; a sentence may have no word."""

    source: str
    script: str  # ISO 15924
    language: str  # ISO 639-1, guessed from function words and script; "" when unknown
    is_language_sure: bool  # A guess that is not sure still serves to find function words.
    codes: Ints  # the code points of `source`
    kinds: Ints  # the kind of each code point, and of two more after the end

    # One item for each sentence.
    sentence_starts: Ints
    sentence_ends: Ints
    story_starts: Ints  # the start, after any dateline, byline or subheading that is glued to the sentence
    sentence_flags: Ints
    paragraphs: Ints  # counted from 0
    budget_words: Ints  # what it costs against `max_words`
    budget_chars: Ints  # what it costs against `max_chars`: its length with white space collapsed
    first_words: Ints  # one item more: sentence i has the words first_words[i]:first_words[i + 1]

    # One item for each word.
    cues: Ints  # the kinds of cue that it is part of, as in discourse/cues.py
    word_starts: Ints
    word_ends: Ints
    word_flags: Ints
    terms: Ints  # words that match share a term; terms are numbered by first occurrence

    # One item for each term. Terms that only the title has come last.
    term_hashes: Hashes  # of the folded spelling, the same in every process and release
    stem_hashes: Hashes  # of the first five letters; of the whole term if it is no longer, or has a digit
    stems: Ints  # the first term with the same stem hash, so a number that inflected forms share
    term_flags: Ints
    term_spans: Ints  # start and end of the first occurrence; offsets in the title start at len(source) + 2

    title_terms: Ints  # the title's words in order; empty without a title
    title: str

    # What `find_words` returned for the text and then the title, each with `PADDING` after it.
    tokenized: tuple[Ints, Ints, Ints]
    arrays: TextArrays = field(init=False)

    def __post_init__(self) -> None:
        self.arrays = TextArrays._make(_get_arrays(self))
