"""Finds the words that count as one: names, hyphenated words, and pairs that keep company."""

from stream_app.compiled import Floats, Hashes, Ints, kernel
from stream_app.summarizer.background import has_pair, pair_key
from stream_app.text.analysis import CAPITALIZED, HAS_DIGIT, UNSPACED_WORD
from stream_app.text.terms import find_slot

_NAME_LINKS = tuple(map(int.from_bytes, b"of de da di du del van von bin ibn".split()))
# Town, prefecture, party, company and the like.
_SUFFIXES = tuple(map(ord, "市県县縣町区區村州省庁局所社党者法員"))
_HYPHENS = (0x2D, 0x2010, 0x2011, 0x5BE, 0x30FB, 0xB7)  # with the dots that part a foreign name in CJK


@kernel
def join_words(
    codes: Ints, starts: Ints, ends: Ints, flags: Ints, terms: Ints, hashes: Hashes, known: Hashes,
    weights: Floats, counts: Ints, smalls: Ints, slots: Ints, keys: Hashes, pairs: Ints, joined: Ints,
) -> None:  # fmt: skip
    """`smalls` counts each term's uses with no capital. `pairs` has two rows of zeros, to work in."""
    distinct = 0
    for word in range(1, len(terms)):
        gap, between = starts[word] - ends[word - 1], codes[ends[word - 1]]
        follows_initial = gap == 2 and between == 0x2E and ends[word - 1] - starts[word - 1] == 1
        if (gap == 1 and between in _HYPHENS) or (
            follows_initial and flags[word - 1] & flags[word] & CAPITALIZED
        ):
            joined[word] = 1
        elif gap > 1 or (between != 0x20 if gap else (flags[word - 1] | flags[word]) & HAS_DIGIT > 0):
            continue
        elif weights[terms[word - 1]] and weights[terms[word]]:
            key = pair_key(hashes[terms[word - 1]], hashes[terms[word]])
            slot = find_slot(slots, keys, key)
            if not slots[slot]:
                keys[distinct] = key
                distinct += 1
                slots[slot] = distinct
            pairs[0, word] = slots[slot]
            pairs[1, slots[slot] - 1] += 1
        elif (
            word > 1
            and flags[word] & flags[word - 2] & CAPITALIZED
            and starts[word - 1] - ends[word - 2] == 1
        ):
            link = 0  # as in "Bank of England"
            for i in range(starts[word - 1], min(ends[word - 1], starts[word - 1] + 4)):
                link = link << 8 | codes[i]
            if link in _NAME_LINKS and weights[terms[word - 2]] and weights[terms[word]]:
                joined[word - 1] = joined[word] = 1
    for word in range(1, len(terms)):
        pair = pairs[0, word]
        if pair:
            before, uses = terms[word - 1], pairs[1, pair - 1]
            term, code, previous = terms[word], codes[starts[word]], codes[starts[word - 1]]
            is_name = flags[word - 1] & flags[word] & CAPITALIZED > 0
            is_name = is_name and (
                smalls[before] < counts[before] - 1 or not smalls[before] or joined[word - 1] > 0
            )
            is_habit = uses > 1 and 4 * uses >= counts[before] + counts[term]
            # A dictionary splits a name that it lacks into single characters, and a loan word into scraps.
            is_scrap = code >= 0x3400 and flags[word] & UNSPACED_WORD > 0 and ends[word] - starts[word] == 1
            is_scrap = is_scrap and (
                code in _SUFFIXES
                or (ends[word - 1] - starts[word - 1] == 1 and counts[before] == counts[term])
            )
            is_loan = min(code, previous) >= 0x30A1 and max(code, previous) <= 0x30FF
            joined[word] = is_name or is_habit or is_scrap or is_loan or has_pair(known, keys[pair - 1])
