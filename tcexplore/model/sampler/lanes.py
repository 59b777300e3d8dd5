"""Arithmetic on a fixed number of values at once (SIMD), for use inside kernels.

numba does not vectorise a running sum or a search, so these few operations are spelled out as LLVM vector
code, which LLVM translates for the processor at hand. The order of every sum is fixed, so a seed gives
the same chain whatever the width of the processor's registers. With NUMBA_BOUNDSCHECK=1 every access is
checked, like ordinary indexing.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, extending, types
from numba.core import cgutils
from numba.extending import models, register_model

LANES = 8

_CACHE_LINE = 64
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)

# Callers see the operation's arguments, not those of the function that generates its code.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: _LanesType) -> None:
        element = manager.lookup(lanes_type.dtype).get_value_type()
        super().__init__(manager, lanes_type, ir.VectorType(element, LANES))


_float_lanes = _LanesType(types.float32)


def padded(length: Any) -> Any:
    """Round a length, or an array of them, up to whole blocks of lanes."""
    return -(-length // LANES) * LANES


def aligned(length: int, value: float, dtype: type) -> np.ndarray:
    """Like np.full, starting on a cache line so that no block of lanes straddles two."""
    spare: np.ndarray = np.full(length + _CACHE_LINE, value, dtype)
    skipped = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[skipped : skipped + length]


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.Constant(_INTS, order))


def _broadcast(builder: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), None)
    return _shuffle(builder, builder.insert_element(empty, value, _INT(0)), empty, [0] * LANES)


def _as_bits(builder: Any, truths: Any) -> Any:
    return builder.zext(builder.bitcast(truths, ir.IntType(LANES)), cgutils.intp_t)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, width: int) -> Any:
    """Point to `width` consecutive items of a contiguous, one-dimensional array."""
    view = context.make_array(array_type)(context, builder, array)
    if config.BOUNDSCHECK:  # type: ignore[attr-defined]
        for position in (index, builder.add(index, index.type(width - 1))):
            cgutils.do_boundscheck(context, builder, position, view.nitems)
    return builder.gep(view.data, [index])


def _block_address(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> Any:
    block = ir.VectorType(context.get_data_type(array_type.dtype), LANES)
    return builder.bitcast(_address(context, builder, array_type, array, start, LANES), block.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


@intrinsic
def zeros(_: Any) -> Any:
    return _float_lanes(), lambda *_: ir.Constant(_FLOATS, None)


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """array[start : start + LANES]"""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_block_address(context, builder, array, *arguments), align=1)

    return _LanesType(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, start: Any, values: Any) -> Any:
    """array[start : start + LANES] = values"""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _block_address(context, builder, array, *arguments[:2]), align=1)

    return types.none(array, types.intp, _LanesType(array.dtype)), generate


@intrinsic
def gather(_: Any, array: Any, indices: Any, start: Any) -> Any:
    """array[indices[start : start + LANES]], for a float32 array and unsigned indices"""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        values = ir.Constant(_FLOATS, None)
        first = _address(context, builder, indices, arguments[1], arguments[2], LANES)
        for lane in range(LANES):
            # An atomic load is a plain one that LLVM will not turn into a slower extraction from a vector.
            stored = builder.load_atomic(
                builder.gep(first, [_INT(lane)]), "monotonic", indices.dtype.bitwidth // 8
            )
            index = builder.zext(stored, cgutils.intp_t)
            value = builder.load(_address(context, builder, array, arguments[0], index, 1))
            values = builder.insert_element(values, value, _INT(lane))
        return values

    return _float_lanes(array, indices, types.intp), generate


@intrinsic
def matches(_: Any, keys: Any, key: Any) -> Any:
    """keys == key, as the bits of an integer"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return _as_bits(builder, builder.icmp_unsigned("==", arguments[0], _broadcast(builder, arguments[1])))

    return types.intp(keys, keys.dtype), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


@intrinsic
def without(_: Any, values: Any, keys: Any, key: Any) -> Any:
    """np.where(keys == key, 0, values)"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        equal = builder.icmp_unsigned("==", arguments[1], _broadcast(builder, arguments[2]))
        return builder.select(equal, ir.Constant(arguments[0].type, None), arguments[0])

    return values(values, keys, keys.dtype), generate


@intrinsic
def add(_: Any, first: Any, second: Any) -> Any:
    """first + second"""
    return _float_lanes(first, second), lambda _, builder, __, arguments: builder.fadd(*arguments)


@intrinsic
def multiply(_: Any, counts: Any, weights: Any) -> Any:
    """counts * weights, for int32 counts"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.fmul(builder.sitofp(arguments[0], _FLOATS), arguments[1])

    return _float_lanes(counts, weights), generate


@intrinsic
def cumulative_sum(_: Any, values: Any) -> Any:
    """np.cumsum(values), in log2(LANES) steps"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        sums, shift = arguments[0], 1
        while shift < LANES:
            order = [LANES + lane - shift for lane in range(LANES)]
            sums = builder.fadd(sums, _shuffle(builder, ir.Constant(_FLOATS, None), sums, order))
            shift *= 2
        return sums

    return _float_lanes(_float_lanes), generate


@intrinsic
def last(_: Any, values: Any) -> Any:
    """values[-1]"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return builder.extract_element(arguments[0], _INT(LANES - 1))

    return values.dtype(values), generate


@intrinsic
def total(_: Any, values: Any) -> Any:
    """values.sum(), by adding halves"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        sums, half = arguments[0], LANES // 2
        while half:
            sums = builder.fadd(sums, _shuffle(builder, sums, sums, [lane ^ half for lane in range(LANES)]))
            half //= 2
        return builder.extract_element(sums, _INT(0))

    return values.dtype(values), generate


@intrinsic
def count_at_most(_: Any, values: Any, limit: Any) -> Any:
    """np.count_nonzero(values <= limit)"""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        below = builder.fcmp_ordered("<=", arguments[0], _broadcast(builder, arguments[1]))
        return builder.ctpop(_as_bits(builder, below))

    return types.intp(_float_lanes, types.float32), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching array[index] into the cache. A hint: it reads nothing and cannot fail."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        for_writing, keep_close, is_data = _INT(1), _INT(3), _INT(1)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_writing, keep_close, is_data)

    return types.none(array, types.intp), generate
