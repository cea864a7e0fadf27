import pytest

from tests.golden.outputs import DIGITS, FOLDER, built_in_models, outputs, read_expected


def is_same(old, new):
    """A float may fall on either side of a rounding step."""
    if type(old) is not type(new):
        return False
    if isinstance(old, dict):
        return is_same(list(old), list(new)) and is_same(list(old.values()), list(new.values()))
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_same, old, new))
    return abs(old - new) < 1.5 * 10**-DIGITS if isinstance(old, float) else old == new


def test_each_built_in_model_has_expected_outputs():
    assert {file.stem for file in (FOLDER / "expected").iterdir()} == set(built_in_models())


@pytest.mark.parametrize("name", built_in_models())
def test_outputs_are_unchanged(name, request):
    parser = request.getfixturevalue("parser_place") if name.endswith("-parser") else None
    old, new = read_expected(name), outputs(name, parser)
    changes = [
        f"{key}\n  was {old.get(key)}\n  now {new.get(key)}"
        for key in old | new
        if not is_same(old.get(key), new.get(key))
    ]
    if changes:
        advice = f"Fields changed: {len(changes)}. If that is meant, run `make golden` and read the diff."
        pytest.fail("\n".join([advice, *changes[:20]]), pytrace=False)
