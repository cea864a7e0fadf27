"""Loops that are fast both when compiled and when run as Python."""

from collections.abc import Iterable

from numba.extending import overload


def lanes(count: int) -> Iterable[int]:
    """`range(count)` for a loop whose turns are independent, and use their number only as an index.

    As Python it is one turn, with a slice, so that numpy does the same arithmetic on all items at once.
    """
    return [slice(count)]  # type: ignore[list-item]


# LLVM inlines it. After numba's own inlining, stores to an array in a new named tuple are dropped as dead.
@overload(lanes, jit_options={"forceinline": True})
def _compiled_lanes(count):  # type: ignore[no-untyped-def]
    return lambda count: range(count)
