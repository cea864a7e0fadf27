"""Sentences as sequences and bags of small integers. An item is a term, or an edge of the word graph."""

from typing import NamedTuple

import numpy as np

from stream_app.jit.compiler import Ints, at, kernel, kernel_helper
from stream_app.jit.hash_table import add, new_table


class Sequences(NamedTuple):
    """One row for each sentence, then one for the title. Items are numbered by first occurrence."""

    starts: Ints  # row i is items[starts[i]:starts[i + 1]]
    items: Ints


class Bags(NamedTuple):
    """The distinct items of each row of `Sequences`, with their counts."""

    starts: Ints
    items: Ints
    counts: Ints
    # These two have an entry for each item of the body. Items that only the title has come after them.
    frequency: Ints
    spread: Ints  # how many sentences hold it


class Edges(NamedTuple):
    """Each pair of neighbouring terms is an edge of the word graph (Last and Litvak, section 3.2)."""

    sequences: Sequences
    # The first and the second term of each edge of the body.
    sources: Ints
    targets: Ints


@kernel
def count_terms(
    terms: Ints, first_words: Ints, title: Ints, reduced: Ints
) -> tuple[Sequences, Bags, Edges, Bags]:
    """The terms in order and in bags, then the same for their edges."""
    sequences = _term_sequences(terms, first_words, title, reduced)
    edges = _find_edges(sequences)
    return sequences, _count_items(sequences), edges, _count_items(edges.sequences)


@kernel_helper
def _term_sequences(terms: Ints, first_words: Ints, title: Ints, reduced: Ints) -> Sequences:
    """Map terms through `reduced`, where -1 drops one. The first sentence stands in for a missing title."""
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
def _find_edges(terms: Sequences) -> Edges:
    starts = np.zeros(len(terms.starts), np.int32)
    items = np.empty(len(terms.items), np.int32)
    sources = np.empty(len(terms.items), np.int32)
    targets = np.empty(len(terms.items), np.int32)
    table = new_table(len(terms.items))
    size = distinct = in_body = 0
    for row in range(len(starts) - 1):
        in_body = distinct
        for position in range(terms.starts[row] + 1, terms.starts[row + 1]):
            source, target = terms.items[position - 1], terms.items[position]
            items[size] = add(table, np.uint64(source) << np.uint64(32) | np.uint64(target), distinct)
            if items[size] == distinct:
                sources[distinct], targets[distinct] = source, target
                distinct += 1
            size += 1
        starts[row + 1] = size
    return Edges(Sequences(starts, items[:size]), sources[:in_body], targets[:in_body])


@kernel_helper
def _count_items(sequences: Sequences) -> Bags:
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
