"""A sentence's similarity to the title, the lead or the rest of the document, by terms or by edges."""

import math

import numpy as np

from stream_app.features.bags import Bags, sentence_count, share
from stream_app.jit.compiler import Floats, kernel


@kernel
def similarity_to_row(bags: Bags, row: int) -> Floats:
    """Overlap, Jaccard and cosine (formulas 6 to 8, 19 and 20) against one row, such as the title's."""
    wanted = np.zeros(len(bags.items), np.int32)
    wanted_size = float(bags.starts[row + 1] - bags.starts[row])
    wanted_square = 0.0
    for entry in range(bags.starts[row], bags.starts[row + 1]):
        wanted[bags.items[entry]] = bags.counts[entry]
        wanted_square += float(bags.counts[entry]) * bags.counts[entry]
    out = np.zeros((3, sentence_count(bags.starts)))
    for sentence in range(out.shape[1]):
        size = common = product = square = 0.0
        for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
            count, other = float(bags.counts[entry]), wanted[bags.items[entry]]
            size += 1
            common += other > 0
            product += count * other
            square += count * count
        out[0, sentence] = share(common, min(size, wanted_size))
        out[1, sentence] = share(common, size + wanted_size - common)
        out[2, sentence] = share(product, math.sqrt(square * wanted_square))
    return out


@kernel
def similarity_to_rest(bags: Bags) -> Floats:
    """Overlap, Jaccard and cosine (formulas 11 to 13) against the document without the sentence."""
    distinct = float(len(bags.frequency))
    whole_square = 0.0
    for frequency in bags.frequency:
        whole_square += float(frequency) * frequency
    out = np.zeros((3, sentence_count(bags.starts)))
    for sentence in range(out.shape[1]):
        size = common = product = square = 0.0
        for entry in range(bags.starts[sentence], bags.starts[sentence + 1]):
            count = float(bags.counts[entry])
            elsewhere = bags.frequency[bags.items[entry]] - count
            size += 1
            common += elsewhere > 0
            product += count * elsewhere
            square += count * count
        rest_square = whole_square - 2 * product - square
        out[0, sentence] = share(common, min(size, distinct - size + common))
        out[1, sentence] = share(common, distinct)
        out[2, sentence] = share(product, math.sqrt(square * rest_square))
    return out
