"""Passes values between Python and a kernel's machine code.

numba's own way took a fifth of a document's time. At each call it describes every argument's type in a
string, wraps each array in a counted reference, and looks up the class of each result by its pickle.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.pythonapi import NativeValue, PythonAPI
from numba.np.numpy_support import as_dtype
from numpy import ndarray

_BYTE, _INT, _WORD, _POINTER = cgutils.int8_t, cgutils.int32_t, cgutils.intp_t, cgutils.voidptr_t
# The first fields of the C structures of any Python object, and of NumPy 2's.
_OBJECT = {"references": _WORD, "class": _POINTER}
_ARRAY = _OBJECT | {
    "data": _POINTER, "ndim": _INT, "shape": _WORD.as_pointer(), "strides": _WORD.as_pointer(),
    "base": _POINTER, "dtype": _POINTER, "flags": _INT,
}  # fmt: skip
_DTYPE = _OBJECT | {
    "type": _POINTER, "kind": _BYTE, "char": _BYTE, "byteorder": _BYTE, "unused": _BYTE, "num": _INT,
    "flags": _WORD, "itemsize": _WORD,
}  # fmt: skip
_LAYOUT_FLAGS, _ALIGNED, _WRITEABLE = {"A": 0, "C": 1, "F": 2}, 0x100, 0x400
_BUILT_IN = {types.int64: int, types.float64: float, types.boolean: bool}


class KernelAPI(PythonAPI):  # type: ignore[misc]
    """The machine code checks its own arguments, and returns `NotImplemented` if they are of other types."""

    _refusal: Any = None

    def to_native_value(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return NativeValue(self._borrow(kind, value))
        if isinstance(kind, types.BaseTuple):
            self._require(self._is_instance(value, tuple))
            self._require(self.builder.icmp_unsigned("==", self.tuple_size(value), _WORD(len(kind))))
            items = [self.to_native_value(each, self.tuple_getitem(value, i)) for i, each in enumerate(kind)]
            return NativeValue(self.context.make_tuple(self.builder, kind, [each.value for each in items]))
        scalar = as_dtype(kind).type
        either = (self._is_instance(value, each) for each in (scalar, _BUILT_IN.get(kind, scalar)))
        self._require(self.builder.or_(*either))
        number = super().to_native_value(kind, value)
        with cgutils.if_unlikely(self.builder, number.is_error):
            self.builder.ret(self.get_null_object())
        return NativeValue(number.value)

    def from_native_value(self, kind: Any, value: Any, env_manager: Any = None) -> Any:
        if isinstance(kind, types.Array):
            array = self.context.make_array(kind)(self.context, self.builder, value)
            # A view of a borrowed array must keep its memory alive, so it holds on to the arguments.
            with self.builder.if_then(cgutils.is_null(self.builder, array.meminfo)):
                data, arguments = self.builder.bitcast(array.data, _POINTER), self.builder.function.args[1]
                array.meminfo = self.nrt_meminfo_new_from_pyobject(data, arguments)
            value = array._getvalue()
        return super().from_native_value(kind, value, env_manager)

    def unserialize(self, pickled: Any) -> Any:
        """A constant is unpickled when it is first used, and kept."""
        if not isinstance(pickled, ir.GlobalVariable):
            return super().unserialize(pickled)
        kept = self._kept(pickled)
        self.incref(kept)
        return kept

    def _kept(self, pickled: Any) -> Any:
        name = f"{pickled.name}.kept"
        if not (slot := self.module.globals.get(name)):
            slot = cgutils.add_global_variable(self.module, self.pyobj, name)
            slot.linkage, slot.initializer = "internal", self.get_null_object()
        with cgutils.if_unlikely(self.builder, cgutils.is_null(self.builder, self.builder.load(slot))):
            self.builder.store(super().unserialize(pickled), slot)
        return self.builder.load(slot)

    def _borrow(self, kind: Any, value: Any) -> Any:
        """The array with no counted reference. The caller's own lasts until the kernel returns."""
        builder, dtype = self.builder, as_dtype(kind.dtype)
        self._require(self._is_instance(value, ndarray))
        given = self._fields(value, _ARRAY)
        item = self._fields(given["dtype"], _DTYPE)
        flags = _INT(_LAYOUT_FLAGS[kind.layout] | _ALIGNED * kind.aligned | _WRITEABLE * kind.mutable)
        fits = builder.icmp_unsigned("==", builder.and_(given["flags"], flags), flags)
        for field, wanted in (
            (given["ndim"], kind.ndim), (item["kind"], ord(dtype.kind)), (item["itemsize"], dtype.itemsize),
        ):  # fmt: skip
            fits = builder.and_(fits, builder.icmp_unsigned("==", field, field.type(wanted)))
        self._require(fits)
        array = self.context.make_array(kind)(self.context, builder)
        shape, strides = (
            [builder.load(builder.gep(given[name], [_INT(axis)])) for axis in range(kind.ndim)]
            for name in ("shape", "strides")
        )
        data = builder.bitcast(given["data"], array.data.type)
        self.context.populate_array(
            array,
            data=data,
            shape=shape,
            strides=strides,
            itemsize=dtype.itemsize,
            meminfo=None,
            parent=value,
        )
        return array._getvalue()

    def _fields(self, value: Any, layout: dict[str, Any]) -> dict[str, Any]:
        loaded = self.builder.load(
            self.builder.bitcast(value, ir.LiteralStructType(layout.values()).as_pointer())
        )
        return {name: self.builder.extract_value(loaded, place) for place, name in enumerate(layout)}

    def _is_instance(self, value: Any, of: type) -> Any:
        is_subtype = self._get_function(ir.FunctionType(_INT, [self.pyobj] * 2), "PyType_IsSubtype")
        classes = [self._fields(value, _OBJECT)["class"], self._kept(self.serialize_object(of))]
        return cgutils.is_not_null(self.builder, self.builder.call(is_subtype, classes))

    def _require(self, condition: Any) -> None:
        builder = self.builder
        if self._refusal is None:
            self._refusal = builder.append_basic_block()
            with builder.goto_block(self._refusal):
                builder.ret(self.unserialize(self.serialize_object(NotImplemented)))
        going_on = builder.append_basic_block()
        builder.cbranch(condition, going_on, self._refusal)
        builder.position_at_end(going_on)
