"""SIMD vectors as plain values in numba kernels.

`load` takes several neighbouring array elements as one value, on which the usual operators
work lane by lane. LLVM maps these vectors onto whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_jitable, register_model

WORDS = 8  # lanes in a vector of uint64
DOUBLES = 16  # of float64
FLOATS = 32  # of float32
_COUNTS = {types.uint64: WORDS, types.float64: DOUBLES, types.float32: FLOATS}
LINE = 64  # bytes in a cache line
_INDEX = ir.IntType(32)

Lanes = Any  # for annotations: the type exists only in compiled code


class _Vector(types.Type):
    def __init__(self, dtype: Any, times: int = 1) -> None:
        self.dtype = dtype
        self.count = _COUNTS[dtype] * times
        super().__init__(name=f"Lanes({self.count} x {dtype})")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.count))


def _address(context: Any, builder: Any, array: Any, vector: _Vector, value: Any, index: Any) -> Any:
    data = context.make_array(array)(context, builder, value).data
    first = builder.gep(data, [builder.mul(index, index.type(vector.count))])
    return builder.bitcast(first, context.get_value_type(vector).as_pointer())


def _as_vector(context: Any, builder: Any, value: Any, source: Any, vector: _Vector) -> Any:
    if source == vector:
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, value, source, vector.dtype), _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INDEX, vector.count), None))


def _loader(times: int) -> Any:
    @intrinsic
    def load(typing: Any, array: Any, index: Any) -> Any:
        vector = _Vector(array.dtype, times)

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _address(context, builder, array, vector, *args)
            return builder.load(address, align=array.dtype.bitwidth // 8)

        return (vector(array, types.intp), build) if array.layout == "C" else None

    return load


load = _loader(1)  # load(array, index): vector number `index` of a contiguous array
load_two = _loader(2)  # the same for vectors twice as long
load_eight = _loader(8)


@intrinsic
def store(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """Write a vector, or a number into every lane, as vector number `index` of a contiguous array."""
    vector = value if isinstance(value, _Vector) else _Vector(array.dtype)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, array, vector, *args[:2])
        lanes = _as_vector(context, builder, args[2], value, vector)
        builder.store(lanes, address, align=array.dtype.bitwidth // 8)

    return (types.void(array, types.intp, value), build) if array.layout == "C" else None


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to fetch vector number `index` into the cache. It may lie past the array's end."""
    vector = _Vector(array.dtype)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        first = builder.bitcast(_address(context, builder, array, vector, *args), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        hints = [_INDEX(0), _INDEX(3), _INDEX(1)]  # to be read, kept in all levels, as data
        for offset in range(0, vector.count * array.dtype.bitwidth // 8, LINE):
            builder.call(fetch, [builder.gep(first, [_INDEX(offset)]), *hints])

    return types.void(array, types.intp), build


@intrinsic
def eight_times(typing: Any, vector: Any) -> Any:
    """Eight copies of a vector, end to end."""
    order = ir.Constant(ir.VectorType(_INDEX, 8 * vector.count), list(range(vector.count)) * 8)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.shuffle_vector(args[0], args[0], order)

    return _Vector(vector.dtype, 8)(vector), build


@intrinsic
def preceding(typing: Any, earlier: Any, vector: Any) -> Any:
    """The value before each lane's, if `earlier` and `vector` lay end to end."""
    lanes = list(range(vector.count - 1, 2 * vector.count - 1))
    order = ir.Constant(ir.VectorType(_INDEX, vector.count), lanes)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.shuffle_vector(*args, order)

    return vector(vector, vector), build


@intrinsic
def splat(typing: Any, number: Any) -> Any:
    """The same number in every lane."""
    vector = _Vector(number)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[0], number, vector)

    return vector(number), build


def _lanewise(integer: Callable[..., Any] | None, real: Callable[..., Any] | None) -> Any:
    """An operation on two vectors, or on a vector and a number."""

    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, _Vector) else right
        emit: Any = integer if vector.dtype == types.uint64 else real

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return emit(builder, *(_as_vector(context, builder, *pair, vector) for pair in pairs))

        return (vector(left, right), build) if emit else None

    return operation


def _overload(symbols: list[Any], integer: str | None, real: str | None) -> None:
    """Give operators their LLVM instructions. Real products and sums may be fused ("contract")."""
    on_integers = getattr(ir.IRBuilder, integer) if integer else None
    on_reals = partial(getattr(ir.IRBuilder, real), flags=["contract"]) if real else None
    operation = _lanewise(on_integers, on_reals)

    def apply(left: Any, right: Any) -> Any:
        return operation(left, right)

    def choose(left: Any, right: Any) -> Any:
        if isinstance(left, _Vector) or isinstance(right, _Vector):
            return apply
        return None

    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(choose)


_overload([operator.add, operator.iadd], "add", "fadd")
_overload([operator.sub, operator.isub], "sub", "fsub")
_overload([operator.mul, operator.imul], None, "fmul")
_overload([operator.truediv], None, "fdiv")
_overload([operator.and_, operator.iand], "and_", None)
_overload([operator.or_, operator.ior], "or_", None)
_overload([operator.xor, operator.ixor], "xor", None)
_overload([operator.lshift], "shl", None)
_overload([operator.rshift], "lshr", None)

# All ones in the lanes where the left word, read as signed, is less than the right one.
is_below = _lanewise(lambda builder, a, b: builder.sext(builder.icmp_signed("<", a, b), a.type), None)
lesser = _lanewise(None, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
greater = _lanewise(None, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


_BITS = _Vector(types.uint64)
_LONG = ir.IntType(64 * WORDS)


@intrinsic
def any_bit(typing: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        filled = builder.icmp_unsigned("!=", args[0], ir.Constant(args[0].type, None))
        mask = builder.bitcast(filled, ir.IntType(WORDS))
        return builder.icmp_unsigned("!=", mask, mask.type(0))

    return types.boolean(_BITS), build


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.trunc(builder.ctpop(builder.bitcast(args[0], _LONG)), cgutils.intp_t)

    return types.intp(_BITS), build


@register_jitable
def empty(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Like `np.empty`, but at the start of a cache line: a vector that straddles lines costs double."""
    size = 1
    for extent in shape:
        size *= extent
    room = np.empty(size + LINE, dtype)
    first = -np.int64(room.ctypes.data) % LINE // room.itemsize
    return room[first : first + size].reshape(shape)


@register_jitable
def zeros(shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    array = empty(shape, dtype)
    array.fill(0)
    return array
