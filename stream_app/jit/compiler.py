"""Marks the functions that numba compiles, and decides when it does."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core.registry import CPUDispatcher
from numba.core.typing import templates
from numpy.typing import NDArray

from stream_app.jit import cold_start
from stream_app.jit.cache import KernelCache
from stream_app.jit.cold_start import WhenMissing
from stream_app.jit.linking import KernelCompiler

Ints = NDArray[np.int32]
Hashes = NDArray[np.uint64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

_ALLOCATORS = frozenset({"copy", "empty", "full", "ones", "zeros"})
_NUMBERS = frozenset({None, bool, int, float, np.uint64})
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL. To other kernels it is a helper."""
    if numba.config.DISABLE_JIT:
        return np.errstate(all="ignore")(function)
    return cast(Function, _Kernel(function))


def kernel_helper(function: Function, inline: bool = False) -> Function:
    """Mark a function that only kernels call."""
    templates.infer_global(function, _helper_type(function, inline))
    return function


def inlined_helper(function: Function) -> Function:
    """A helper that is copied into its callers. Passing many arrays can cost more than its work."""
    return kernel_helper(function, inline=True)


def _helper_type(function: Callable[..., Any], inline: bool = False) -> Any:
    # Reference counts are atomic, and can cost more than a short helper's own work.
    result: object = function.__annotations__.get("return", object)
    returns_numbers = _NUMBERS.issuperset(get_args(result) if get_origin(result) is tuple else [result])
    owns_arrays = not returns_numbers or not _ALLOCATORS.isdisjoint(function.__code__.co_names)
    options = {"_nrt": owns_arrays, "no_cpython_wrapper": True, "forceinline": inline, **_OPTIONS}
    options["pipeline_class"] = KernelCompiler
    overload = templates.make_overload_template(function, lambda *_: function, options, False, "never")

    class Widening(overload):  # type: ignore[misc, valid-type]
        """Passes every signed integer as int64. numba would compile a helper again for each mix of widths."""

        def generic(self, arguments: Any, keywords: Any) -> Any:
            widened = (numba.int64 if getattr(each, "signed", False) else each for each in arguments)
            return super().generic(tuple(widened), keywords)

    return numba.types.Function(templates.infer(Widening))


class _Kernel(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        self._as_helper = _helper_type(function)
        super().__init__(function, {}, {"nopython": True, "nogil": True, **_OPTIONS}, KernelCompiler)
        self._cache = KernelCache(function)
        self._versions: list[Callable[..., Any]] = []  # the machine code for each mix of argument types

    @property
    def _numba_type_(self) -> Any:
        return self._as_helper

    def __call__(self, *arguments: Any) -> Any:
        for version in self._versions:
            if (result := version(*arguments)) is not NotImplemented:
                return result
        if (result := self._find_version(arguments)(*arguments)) is NotImplemented:
            raise TypeError(f"{self.__name__} takes only arrays, numbers and tuples of them")
        return result

    def add_overload(self, compiled: Any) -> None:
        super().add_overload(compiled)
        self._versions.append(compiled.entry_point)

    def _find_version(self, arguments: tuple[Any, ...]) -> Any:
        """Called when there is no machine code in memory for these types. Returns what to run."""
        policy, signature = cold_start.policy.get(), tuple(map(self.typeof_pyval, arguments))
        with _without_collecting():
            if self._cache.has(signature, self.targetctx):
                return self._compile_for_args(*arguments)
            cold_start.announce_compiling()
            if policy is WhenMissing.INTERPRET:
                return self._interpret
            with self._cache.claim(wait=policy is WhenMissing.COMPILE) as is_ours:
                return self._compile_for_args(*arguments) if is_ours else self._interpret

    def _interpret(self, *arguments: Any) -> Any:
        # Hashes overflow on purpose, and compiled arithmetic never warns.
        with np.errstate(all="ignore"), cold_start.when_missing(WhenMissing.INTERPRET):
            return _as_if_compiled(self.py_func(*arguments))


def _as_if_compiled(result: Any) -> Any:
    """Machine code returns Python's numbers. NumPy's would make the next kernel compile for other types."""
    if isinstance(result, tuple):
        return tuple.__new__(type(result), map(_as_if_compiled, result))
    return result.item() if isinstance(result, np.generic) else result


@contextmanager
def _without_collecting() -> Iterator[None]:
    """numba makes so many objects that collecting garbage among them is a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@kernel_helper
def at(numbers: Ints, place: int) -> int:
    """`numbers[place]`, if neither is negative. It lets numba omit its checks for negative indexes."""
    return np.int64(np.uint32(numbers[np.uint32(place)]))  # type: ignore[return-value]
