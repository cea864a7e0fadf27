import numpy as np
import pytest

from stream_app.jit.compiler import kernel
from stream_app.jit.hash_table import _MULTIPLIER, add, find, new_table

SIZE = 2000
INVERSE = pow(int(_MULTIPLIER), -1, 2**64)
KEYS = {
    "random": np.random.default_rng(0).integers(0, 2**64, SIZE, np.uint64).tolist(),
    "one bucket": [number * INVERSE % 2**64 for number in range(SIZE)],
    "same low bits": [number << 53 for number in range(SIZE)],
    "one bucket and same low bits": [(number << 21) * INVERSE % 2**64 for number in range(SIZE)],
}


class CountedKeys(list):
    reads = 0

    def __getitem__(self, row):
        self.reads += 1
        return super().__getitem__(row)


@kernel
def add_all(table, keys):
    rows = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        rows[row] = add(table, keys[row], row)
    return rows


@pytest.mark.parametrize("kind", KEYS)
def test_no_choice_of_keys_makes_a_search_long(kind):
    keys, table = np.array(KEYS[kind], np.uint64), new_table(SIZE)
    assert add_all(table, keys).tolist() == list(range(SIZE))
    counted, probes = table._replace(keys=CountedKeys(table.keys)), []
    for row, key in enumerate(keys):
        counted.keys.reads = 0
        with np.errstate(over="ignore"):
            assert find(counted, key) == row
        probes.append(counted.keys.reads)
    assert max(probes) <= 65
    # The keys that were picked to collide really do, and ordinary ones hardly ever.
    assert np.mean(probes) > 8 if kind.startswith("one bucket") else np.mean(probes) < 1.5


def test_a_repeated_key_keeps_its_first_row_and_a_missing_one_has_none():
    table = new_table(4)
    assert add_all(table, np.array([7, 0, 7, 0], np.uint64)).tolist() == [0, 1, 0, 1]
    with np.errstate(over="ignore"):
        assert find(table, np.uint64(8)) == find(new_table(0), np.uint64(8)) == -1
