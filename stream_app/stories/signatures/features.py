"""The arrays of a signature: tokens for facts, features for clustering, and a sketch for copies."""

import numpy as np

from stream_app.jit.compiler import Hashes, Ints, kernel, kernel_helper
from stream_app.jit.hash_table import add, new_table
from stream_app.stories.arrays import Keys, mix, signed, sort_distinct
from stream_app.stories.signatures.signature import (
    FEATURE,
    FLAGS,
    HASH,
    KIND,
    NAME,
    NEGATION,
    PAIR,
    PROVISIONAL,
    START,
    STEM,
    TOKENS_END,
    WEIGHT,
)
from stream_app.stories.signatures.terms import IS_PROVISIONAL, SOUND, TOKEN, Terms
from stream_app.text.analysis import BOILERPLATE, TextArrays

SKETCH_SIZE = 64

# A report says what happened in its title and first words, so those count several times.
_WORDS, _EARLY_WORDS, _EARLY_COUNT = 250, 50, 3
# What a word, a name and a number weigh, then a sound and a pair of words.
_KIND_WEIGHTS = (1.0, 1.3, 1.5)
_SOUND_WEIGHT, _PAIR_WEIGHT = 0.6, 0.7
_WEIGHT_STEPS = 32
_SHINGLE_WORDS = 3
_MAX_MAIN_NAMES, _MAIN_NAME_SHARE = 6, 0.7


@kernel
def read_tokens(text: TextArrays, terms: Terms, headline: Ints, table: Ints) -> Keys:
    """The tokens of the headline and of each sentence, without bylines or datelines. Completes `table`."""
    tokens = np.empty(len(headline) + text.first_words[len(table) - 1], np.uint32)
    count = 0
    for term in headline:
        table[0, FLAGS] |= PROVISIONAL * terms[IS_PROVISIONAL, term]
        if terms[TOKEN, term]:
            tokens[count] = terms[TOKEN, term]
            count += 1
    table[0, TOKENS_END] = count
    for row in range(1, len(table)):
        digest = 0
        for word in range(text.first_words[row - 1], text.first_words[row]):
            for place in range(text.word_starts[word], text.word_ends[word]):
                digest = (digest * 1_000_003 + int(text.codes[place])) & 0x7FFFFFFFFFF
            if text.word_starts[word] >= table[row, START]:
                table[row, FLAGS] |= PROVISIONAL * terms[IS_PROVISIONAL, text.terms[word]]
                tokens[count] = terms[TOKEN, text.terms[word]]
                count += tokens[count] != 0
        table[row, TOKENS_END], table[row, HASH] = count, mix(digest, 0) >> 1
    return tokens[:count]


@kernel
def read_features(
    terms: Terms, title: Ints, words: Ints, first_words: Ints, sentence_flags: Ints
) -> tuple[Keys, Keys]:
    """The opening's stems, sounds and pairs with their weights; and the stems of its most used names."""
    table = new_table(3 * (min(len(title), _EARLY_WORDS) + min(len(words), _WORDS)))
    counts, weights = np.zeros(len(table.keys), np.int32), np.zeros(len(table.keys), np.float64)
    name_counts = np.zeros(terms.shape[1], np.int32)
    read = size = 0
    for sentence in range(-1, len(sentence_flags)):
        if sentence < 0:
            run = title[:_EARLY_WORDS]
        elif sentence_flags[sentence] & BOILERPLATE:
            continue
        else:
            run = words[first_words[sentence] : first_words[sentence + 1]][: _WORDS - read]
        previous = 0
        for term in run:
            count = _EARLY_COUNT if read < _EARLY_WORDS else 1
            read += sentence >= 0
            token = terms[TOKEN, term]
            if not token or token & KIND == NEGATION:
                continue
            name_counts[term] += count * (token & KIND == NAME)
            for key, weight in (
                (token & FEATURE & ~PAIR, _KIND_WEIGHTS[token & KIND]),
                (terms[SOUND, term] & FEATURE & ~PAIR, _SOUND_WEIGHT),
                (mix(previous, token & STEM) & FEATURE | PAIR if previous else 0, _PAIR_WEIGHT),
            ):
                if key:
                    row = add(table, np.uint64(key), size)
                    size += row == size
                    counts[row], weights[row] = counts[row] + count, max(weights[row], weight)
            previous = token & STEM

    features = np.empty(size, np.uint32)
    for row in range(size):
        steps = int(_WEIGHT_STEPS * weights[row] * (1 + np.log(counts[row])))
        features[row] = signed(table.keys[row]) | min(steps, WEIGHT)
    return features, _main_names(terms, name_counts)


@kernel_helper
def _main_names(terms: Terms, name_counts: Ints) -> Keys:
    names, named, most = np.empty(_MAX_MAIN_NAMES, np.uint32), 0, 1
    for count in name_counts:
        most = max(most, count)
    for term in range(len(name_counts)):
        if named < len(names) and name_counts[term] >= _MAIN_NAME_SHARE * most:
            names[named] = terms[TOKEN, term] & STEM
            named += 1
    return names[:named]


@kernel
def read_sketch(hashes: Hashes, words: Ints, first_words: Ints, sentence_flags: Ints) -> Keys:
    """A bottom-k sketch (Broder, "On the resemblance and containment of documents")."""
    shingles, count = np.empty(len(words), np.uint32), 0
    for sentence in range(len(sentence_flags)):
        first, last = first_words[sentence], first_words[sentence + 1]
        if first == last or (sentence_flags[sentence] & BOILERPLATE and len(sentence_flags) > 1):
            continue
        for start in range(first, max(first + 1, last - _SHINGLE_WORDS + 1)):
            shingle = 0
            for word in range(start, min(start + _SHINGLE_WORDS, last)):
                shingle = mix(shingle, signed(hashes[words[word]]))
            shingles[count] = shingle & FEATURE | 1
            count += 1
    return shingles[: min(sort_distinct(shingles[:count]), SKETCH_SIZE)]
