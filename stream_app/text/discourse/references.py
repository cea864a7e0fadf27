"""Finds the words by which a sentence refers to earlier text."""

from typing import NamedTuple

from stream_app.jit.compiler import Ints, kernel_helper
from stream_app.text.analysis import AFTER_PAUSE, CLOSED_CLASS, FUNCTION_WORD, IN_BRACKETS, TextArrays
from stream_app.text.discourse.cues import (
    CONNECTIVE,
    DEMONSTRATIVE,
    FIRST_PERSON,
    OPENER,
    PERSONAL,
    PRONOUN,
    SPEECH,
)
from stream_app.text.discourse.names import PERSON
from stream_app.text.discourse.reasons import FOR_CONNECTIVE, FOR_PRONOUN
from stream_app.text.unicode.characters import LOWER, UPPER

_CONNECTIVE_WITHIN, _OPENER_WITHIN, _LOOK_BACK = 6, 3, 60  # words
SUBJECT_WITHIN, _CLAUSE = 3, 5  # content words


class WordRoles(NamedTuple):
    """One item for each word."""

    cues: Ints
    quoted: Ints
    names: Ints


@kernel_helper
def find_references(text: TextArrays, words: WordRoles, first: int, end: int) -> tuple[int, bool, bool]:
    """Why a sentence needs the one before, whether it needs a person's name, and whether it says "I"."""
    reasons = content = unquoted = 0
    has_person = needs_person = says_i = after_speech = False
    # An opening phrase such as "In March," holds no antecedent.
    in_adverbial = text.term_flags[text.terms[first]] & CLOSED_CLASS != 0
    for word in range(first, end):
        cue, flags, quoted = words.cues[word], text.word_flags[word], words.quoted[word]
        if in_adverbial and flags & AFTER_PAUSE and word > first:
            in_adverbial = False
            content = 0 if cue & (PERSONAL | PRONOUN) and not has_person else content
        if cue & (PERSONAL | PRONOUN | DEMONSTRATIVE):
            noun = word + 1
            has_noun = noun < end and is_content(text, noun) and not text.word_flags[noun] & AFTER_PAUSE
            # In "Police named them", the subject is not the antecedent. In "Police said they", it is.
            is_object = not has_noun and not after_speech and content < _CLAUSE
            if cue & PERSONAL:
                is_known = has_person if has_capitals(text, first) else content > SUBJECT_WITHIN
                is_speaker = word > first and words.quoted[word - 1] and not quoted  # "…," he said.
                needs_person |= bool(is_object or is_speaker or not is_known)
                reasons |= FOR_PRONOUN * needs_person
            elif cue & PRONOUN:
                reasons |= FOR_PRONOUN * (is_object or content == 0 or (after_speech and has_person))
            elif not flags & IN_BRACKETS:
                is_inside = _is_repeated(text, first, noun) if has_noun else content >= _CLAUSE
                reasons |= FOR_PRONOUN * (not is_inside)
        opens = cue & OPENER and not content and word - first < _OPENER_WITHIN
        if opens or (cue & CONNECTIVE and not quoted and unquoted < _CONNECTIVE_WITHIN):
            reasons |= FOR_CONNECTIVE
        says_i |= cue & FIRST_PERSON != 0 and not quoted
        unquoted += not quoted
        has_person |= words.names[word] & PERSON != 0
        if cue & SPEECH:
            after_speech = True
        elif is_content(text, word):
            content, after_speech = content + 1, False
    return reasons, needs_person, says_i


@kernel_helper
def _is_repeated(text: TextArrays, first: int, word: int) -> bool:
    """Whether the word has come before in the sentence that starts with `first`."""
    found = False
    for earlier in range(max(first, word - _LOOK_BACK), word):
        found |= text.stem_hashes[text.terms[earlier]] == text.stem_hashes[text.terms[word]]
    return bool(found)


@kernel_helper
def has_capitals(text: TextArrays, word: int) -> bool:
    """Whether the word's script has letter case."""
    return bool(text.kinds[text.word_starts[word]] & (UPPER | LOWER))


@kernel_helper
def is_content(text: TextArrays, word: int) -> bool:
    return not text.term_flags[text.terms[word]] & FUNCTION_WORD
