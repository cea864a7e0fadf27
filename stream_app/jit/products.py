"""A matrix product for kernels. numba's own needs SciPy, and its sums differ between processors.

Terms are added in order in single precision, so every processor gives the same result, as does plain Python.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

Singles = NDArray[np.float32]

COLUMNS = 16  # A matrix has a multiple of this many.
_CACHE_LINE = 64  # bytes


def aligned(matrix: NDArray[Any]) -> Singles:
    """A copy with whole blocks of columns, on cache lines."""
    shape = (*matrix.shape[:-1], -(-matrix.shape[-1] // COLUMNS) * COLUMNS)
    size = int(np.prod(shape))
    buffer = np.zeros(size + _CACHE_LINE, np.float32)
    copy = buffer[-buffer.ctypes.data % _CACHE_LINE // buffer.itemsize :][:size].reshape(shape)
    copy[..., : matrix.shape[-1]] = matrix
    return copy


def add_product(inputs: Singles, matrix: Singles, out: Singles) -> None:
    """`out += inputs @ matrix`, for as many rows of the matrix as `inputs` has columns.

    Within a row of each array, the items must be side by side in memory.
    """
    for row, total in zip(inputs, out, strict=True):
        total[:] = np.vstack([total, row[:, None] * matrix[: len(row)]]).cumsum(axis=0)[-1]


def _block_adder(height: int, width: int) -> Any:
    """Does one block of `out`, which stays in vector registers throughout."""
    block = ir.VectorType(ir.FloatType(), width)
    everywhere = ir.Constant(ir.VectorType(ir.IntType(32), width), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, matrix, out = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in range(3)
        )
        rows, column = [builder.add(arguments[3], arguments[3].type(i)) for i in range(height)], arguments[4]

        def address(array: Any, row: Any, column: Any, kind: Any) -> Any:
            start = cgutils.pointer_add(
                builder, array.data, builder.mul(row, builder.extract_value(array.strides, 0))
            )
            return builder.bitcast(builder.gep(start, [column]), kind.as_pointer())

        places = [address(out, row, column, block) for row in rows]
        totals = [
            cgutils.alloca_once_value(builder, builder.load(each, align=4, typ=block)) for each in places
        ]
        with cgutils.for_range(builder, builder.extract_value(inputs.shape, 1)) as loop:
            weights = builder.load(address(matrix, loop.index, column, block), align=4, typ=block)
            for row, total in zip(rows, totals, strict=True):
                factor = builder.load(address(inputs, row, loop.index, block.element), typ=block.element)
                first = builder.insert_element(ir.Constant(block, None), factor, ir.IntType(32)(0))
                term = builder.fmul(builder.shuffle_vector(first, first, everywhere), weights)
                builder.store(builder.fadd(builder.load(total), term), total)
        for place, total in zip(places, totals, strict=True):
            builder.store(builder.load(total), place, align=4)

    def declare(context: Any, inputs: Any, matrix: Any, out: Any, row: Any, column: Any) -> Any:
        return types.void(inputs, matrix, out, types.int64, types.int64), generate

    return intrinsic(declare)


# Several rows at once share each load of the matrix. A single row needs a wide block to keep the adders busy.
_TALL, _WIDE = 6, 4 * COLUMNS
_add_tall, _add_wide, _add_small = (
    _block_adder(_TALL, COLUMNS),
    _block_adder(1, _WIDE),
    _block_adder(1, COLUMNS),
)


@overload(add_product, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _compile(inputs: Any, matrix: Any, out: Any) -> Any:
    def compiled(inputs: Singles, matrix: Singles, out: Singles) -> None:
        (height, width), done = out.shape, len(out) - len(out) % _TALL
        for column in range(0, width, COLUMNS):
            for row in range(0, done, _TALL):
                _add_tall(inputs, matrix, out, row, column)
        for row in range(done, height):
            for column in range(0, width - _WIDE + 1, _WIDE):
                _add_wide(inputs, matrix, out, row, column)
            for column in range(width - width % _WIDE, width, COLUMNS):
                _add_small(inputs, matrix, out, row, column)

    return compiled
