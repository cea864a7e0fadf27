"""Finds the sentences that tell a story something new.

A story's facts are a sorted set of hashes: each stem that it has used, and for each sentence its text, its
tokens and its frame. The frame is the tokens without numbers and negations. A number is also kept with the
word after it, and once more if it stands in a lead.
"""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Ints, kernel, kernel_helper
from stream_app.jit.hash_table import HashTable, add, new_table
from stream_app.stories.arrays import (
    Keys,
    as_keys,
    as_table,
    contains,
    mix,
    sort_keys,
)
from stream_app.stories.signatures.signature import (
    COLUMNS,
    FLAGS,
    HASH,
    KIND,
    LEAD,
    NAME,
    NUMBER,
    PROSE,
    STEM,
    TOKENS_END,
    UNFINISHED,
    Signature,
)
from stream_app.stories.signatures.terms import marks_names

# What makes a sentence new, besides a new or changed number.
NOTHING_ELSE = 0  # the story has no document in this language, so every word is unknown to it
NAMES = 1  # a new name, or mostly new words
MANY_WORDS = 2  # where names are not marked
ANY_WORD = 3  # in another version of a known text, where a changed word is a correction

# A rewording has synonyms, so new words alone count only if there are this many, and this share.
_NEW_WORDS, _NEW_SHARE, _UNMARKED_NEW_SHARE = 4, 0.7, 0.6
_FRAME_WORDS = 3
_IN_HEADING = 1  # set in a stem that a heading or caption has
_IN_LEAD = 1  # stands for the word after a number

# What a sentence is to a story.
OLD, REPEATED, NEW = range(3)


class Novelty(NamedTuple):
    verdicts: Ints  # for each row of the signature's sentences
    facts: bytes  # those that the story lacked

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.verdicts == NEW).astype(np.int32)


def usual_rule(signature: Signature) -> int:
    return NAMES if marks_names(signature.script, signature.language) else MANY_WORDS


def find_novelty(signature: Signature, facts: bytes, rule: int) -> Novelty:
    table = as_table(signature.sentences, COLUMNS)
    verdicts, new_facts = _judge(table, as_keys(signature.tokens), as_keys(facts), rule)
    return Novelty(verdicts, new_facts.tobytes())


@kernel_helper
def _fingerprints(tokens: Keys) -> tuple[int, int]:
    """The hashes of a sentence and of its frame. A frame too short to be recognized is 0."""
    sentence, frame, words = 1, 2, 0
    for token in tokens:
        sentence = mix(sentence, token & STEM)
        if token & KIND < NUMBER:
            frame, words = mix(frame, token & STEM), words + 1
    return sentence, frame if words >= _FRAME_WORDS else 0


@kernel_helper
def _learn(facts: Keys, told: HashTable, count: int, key: int) -> bool:
    """Whether a key is new both to the story and to this document, which has told `count` so far."""
    return not contains(facts, key) and add(told, np.uint64(key), count) == count


@kernel_helper
def _is_enough(rule: int, words: int, unknown: int, names: int) -> bool:
    if rule == NAMES:
        return names > 0 or unknown >= max(_NEW_WORDS, _NEW_SHARE * words)
    if rule == MANY_WORDS:
        return unknown >= max(_NEW_WORDS, _UNMARKED_NEW_SHARE * words)
    return rule == ANY_WORD and unknown > 0


@kernel
def _judge(table: Ints, tokens: Keys, facts: Keys, rule: int) -> tuple[Ints, Keys]:
    verdicts = np.zeros(len(table), np.int32)
    told, count = new_table(3 * len(tokens) + 3 * len(table)), 0
    for row in range(1, len(table)):
        words = tokens[table[row - 1, TOKENS_END] : table[row, TOKENS_END]]
        sentence, frame = _fingerprints(words)
        if contains(facts, table[row, HASH]) or contains(facts, sentence):
            verdicts[row] = REPEATED * (len(words) >= _FRAME_WORDS)
            continue
        is_prose, is_cut = table[row, FLAGS] & PROSE, table[row, FLAGS] & UNFINISHED
        unknown = names = numbers = 0
        for place in range(len(words)):
            stem, kind = words[place] & STEM, words[place] & KIND
            if kind == NUMBER and is_prose:
                following = words[place + 1] & STEM if place + 1 < len(words) else 0
                is_new_use = _learn(facts, told, count, mix(stem, following))
                count += is_new_use
                # A toll that rises to 7 is news, even if the story has had "7 miles" further down.
                if table[row, FLAGS] & LEAD and _learn(facts, told, count, mix(stem, _IN_LEAD)):
                    count += 1
                    numbers += is_new_use and not is_cut and rule != NOTHING_ELSE
            # A heading does not make a fact old for the sentence below that reports it, only for later texts.
            if _learn(facts, told, count, stem if is_prose else stem | _IN_HEADING):
                count += 1
                # A text that was cut off may end in half a word.
                is_half = is_cut and place == len(words) - 1 and not unknown and kind != NUMBER
                if not is_half and not contains(facts, stem | _IN_HEADING):
                    unknown, names, numbers = unknown + 1, names + (kind == NAME), numbers + (kind == NUMBER)
        is_changed = frame > 0 and not is_cut and contains(facts, frame)
        if is_prose and (numbers or is_changed or _is_enough(rule, len(words), unknown, names)):
            verdicts[row] = NEW
        for key in (int(table[row, HASH]) & 0xFFFFFFFF, sentence, frame):
            count += _learn(facts, told, count, key)
    found = np.empty(count, np.uint32)
    for place in range(count):
        found[place] = told.keys[place]
    sort_keys(found)
    return verdicts, found
