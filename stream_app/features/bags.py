"""Sentences as sequences and bags of small integers. An item is a term, or an edge of the word graph."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Ints, at, kernel, kernel_helper


class Sequences(NamedTuple):
    """One row for each sentence, then one for the title. Items are numbered by first occurrence."""

    starts: Ints
    items: Ints


class Bags(NamedTuple):
    """The distinct items of each row of `Sequences`, with their counts."""

    starts: Ints
    items: Ints
    counts: Ints
    # For each item of the body. Items that only the title has are numbered past the end of these.
    frequency: Ints
    spread: Ints  # how many sentences hold it


class Edges(NamedTuple):
    """Each pair of neighbouring terms is an edge of the word graph (Last and Litvak, section 3.2)."""

    sequences: Sequences
    # For each edge of the body.
    sources: Ints
    targets: Ints


@kernel
def term_sequences(terms: Ints, first_words: Ints, title: Ints, reduced: Ints) -> Sequences:
    """Keep the words that `reduced` keeps. Without a title, the first sentence stands in for it."""
    sentences = len(first_words) - 1
    if len(title) == 0:
        title = terms[first_words[0] : first_words[1]]
    starts = np.zeros(sentences + 2, np.int32)
    items = np.empty(len(terms) + len(title), np.int32)
    numbers = np.zeros(len(reduced), np.int32)
    size = distinct = 0
    for row in range(sentences + 1):
        for term in terms[first_words[row] : first_words[row + 1]] if row < sentences else title:
            kept = reduced[term]
            if kept >= 0:
                if numbers[kept] == 0:
                    distinct += 1
                    numbers[kept] = distinct
                items[size] = numbers[kept] - 1
                size += 1
        starts[row + 1] = size
    return Sequences(starts, items[:size])


@kernel_helper
def empty_table(keys: int) -> Ints:
    """Slots for an open-addressed hash table that stays under half full. A slot holds a number plus one."""
    size = 16
    while size < 2 * keys:
        size *= 2
    return np.zeros(size, np.int32)


@kernel
def find_edges(terms: Sequences) -> Edges:
    starts = np.zeros(len(terms.starts), np.int32)
    items = np.empty(len(terms.items), np.int32)
    sources = np.empty(len(terms.items), np.int32)
    targets = np.empty(len(terms.items), np.int32)
    table = empty_table(len(terms.items))
    mask = len(table) - 1
    size = distinct = in_body = 0
    for row in range(len(starts) - 1):
        in_body = distinct
        for position in range(terms.starts[row] + 1, terms.starts[row + 1]):
            source, target = terms.items[position - 1], terms.items[position]
            slot = ((source * 0x9E3779B1 + target * 0x85EBCA77) >> 11) & mask
            while table[slot] and (sources[table[slot] - 1] != source or targets[table[slot] - 1] != target):
                slot = (slot + 1) & mask
            if table[slot] == 0:
                sources[distinct], targets[distinct] = source, target
                distinct += 1
                table[slot] = distinct
            items[size] = table[slot] - 1
            size += 1
        starts[row + 1] = size
    return Edges(Sequences(starts, items[:size]), sources[:in_body], targets[:in_body])


@kernel
def count_items(sequences: Sequences) -> Bags:
    rows, total = len(sequences.starts) - 1, len(sequences.items)
    starts = np.zeros(rows + 1, np.int32)
    items = np.empty(total, np.int32)
    counts = np.zeros(total, np.int32)
    frequency = np.zeros(total, np.int32)
    spread = np.zeros(total, np.int32)
    latest_end = np.zeros(total, np.int32)  # one past the item's latest place in `items`
    size = in_body = 0
    for row in range(rows):
        is_body, row_start = row < rows - 1, size
        for position in range(sequences.starts[row], sequences.starts[row + 1]):
            item = at(sequences.items, position)
            # No branch: whether a word is new to its sentence is too hard to predict.
            is_new = latest_end[item] <= row_start
            items[size] = item
            size += is_new
            end = max(size * is_new, latest_end[item])
            latest_end[item] = end
            counts[end - 1] += 1
            spread[item] += is_new & is_body
            frequency[item] += is_body
            in_body = max(in_body, (item + 1) * is_body)
        starts[row + 1] = size
    return Bags(starts, items[:size], counts[:size], frequency[:in_body], spread[:in_body])


@kernel_helper
def sentence_count(starts: Ints) -> int:
    return len(starts) - 2


@kernel_helper
def share(part: float, whole: float) -> float:
    return part / whole if whole > 0 else 0.0
