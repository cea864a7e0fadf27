"""A matrix product for kernels, in 16-bit fixed point. numba's own needs SciPy, and is slower at these sizes.

Sums of whole numbers are exact, so every processor gives the same result, as does plain Python.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Shorts = NDArray[np.int16]

COLUMNS = 16  # A matrix has a multiple of this many.
INPUT_SCALE, WEIGHT_SCALE = 1024, 2048  # So inputs lie within ±32, and weights within ±16.
_UNIT = 1 / (INPUT_SCALE * WEIGHT_SCALE)
_CACHE_LINE = 64  # bytes


def packed(matrix: NDArray[Any]) -> Shorts:
    """The weights as `[row // 2, column, row % 2]`, on cache lines. One instruction multiplies a pair."""
    *stack, rows, columns = matrix.shape
    shape = (*stack, -(-rows // 2), -(-columns // COLUMNS) * COLUMNS, 2)
    size = int(np.prod(shape))
    buffer = np.zeros(size + _CACHE_LINE, np.int16)
    copy = buffer[-buffer.ctypes.data % _CACHE_LINE // buffer.itemsize :][:size].reshape(shape)
    whole = (matrix.astype(np.float32) * WEIGHT_SCALE).round().clip(-32767, 32767)
    copy[..., :columns, 0], copy[..., : rows // 2, :columns, 1] = whole[..., ::2, :], whole[..., 1::2, :]
    return copy


def add_product(inputs: Shorts, matrix: Shorts, out: Singles) -> None:
    """`out += inputs @ matrix`, for as many rows of a packed matrix as `inputs` has columns.

    Within a row of each array, the items must be side by side in memory.
    """
    weights = matrix[: inputs.shape[1] // 2].transpose(0, 2, 1).reshape(inputs.shape[1], -1)
    out += np.matmul(inputs, weights, dtype=np.int32).astype(np.float32) * np.float32(_UNIT)


def _block_adder(height: int, width: int) -> Any:
    """Does `height` rows of `out` by `width` sets of columns, whose sums stay in vector registers."""
    word = ir.IntType(32)
    sums, singles = ir.VectorType(word, COLUMNS), ir.VectorType(ir.FloatType(), COLUMNS)
    pairs, terms = ir.VectorType(ir.IntType(16), 2 * COLUMNS), ir.VectorType(word, 2 * COLUMNS)
    halves = [ir.Constant(sums, list(range(first, 2 * COLUMNS, 2))) for first in range(2)]
    zeros = ir.Constant(sums, None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        inputs, matrix, out = (
            context.make_array(signature.args[i])(context, builder, arguments[i]) for i in range(3)
        )
        rows = [builder.add(arguments[3], arguments[3].type(i)) for i in range(height)]
        columns = [builder.add(arguments[4], arguments[4].type(i * COLUMNS)) for i in range(width)]

        def address(array: Any, row: Any, column: Any, kind: Any) -> Any:
            """A column of each array is 32 bits wide: a pair of whole numbers, or a float."""
            offset = builder.mul(row, builder.extract_value(array.strides, 0))
            start = cgutils.pointer_add(builder, array.data, offset, word.as_pointer())
            return builder.bitcast(builder.gep(start, [column]), kind.as_pointer())

        def load(array: Any, row: Any, column: Any, kind: Any) -> Any:
            return builder.load(address(array, row, column, kind), align=2, typ=kind)

        totals = {
            (row, column): cgutils.alloca_once_value(builder, zeros) for row in rows for column in columns
        }
        depth = builder.lshr(builder.extract_value(inputs.shape, 1), rows[0].type(1))
        with cgutils.for_range(builder, depth) as loop:
            for (row, column), total in totals.items():
                first = builder.insert_element(zeros, load(inputs, row, loop.index, word), word(0))
                factors = builder.bitcast(builder.shuffle_vector(first, first, zeros), pairs)
                weights = load(matrix, loop.index, column, pairs)
                products = builder.mul(builder.sext(factors, terms), builder.sext(weights, terms))
                added = builder.add(*(builder.shuffle_vector(products, products, half) for half in halves))
                builder.store(builder.add(builder.load(total), added), total)
        for (row, column), total in totals.items():
            scaled = builder.fmul(builder.sitofp(builder.load(total), singles), singles([_UNIT] * COLUMNS))
            result = builder.fadd(load(out, row, column, singles), scaled)
            builder.store(result, address(out, row, column, singles), align=4)

    def declare(context: Any, inputs: Any, matrix: Any, out: Any, row: Any, column: Any) -> Any:
        return types.void(inputs, matrix, out, types.int64, types.int64), generate

    return intrinsic(declare)


# Several rows at once share each load of the matrix. A single row needs a wide block to keep the adders busy.
_TALL, _WIDE = 6, 8 * COLUMNS
_add_tall, _add_wide, _add_small = (
    _block_adder(_TALL, 1),
    _block_adder(1, _WIDE // COLUMNS),
    _block_adder(1, 1),
)


@overload(add_product, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _compile(inputs: Any, matrix: Any, out: Any) -> Any:
    def compiled(inputs: Shorts, matrix: Shorts, out: Singles) -> None:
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
