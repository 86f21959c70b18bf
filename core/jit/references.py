"""Teaches numba our types. A record is one pointer, and a field is a load at an offset."""

import ctypes
import operator
from functools import partial
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.datamodel import models, register_default
from numba.core.typing import templates, typeof

from core.jit.intrinsics import I32, I64
from core.jit.records import SHARED, Record, Unsigned, annotations_of
from core.jit.target import OVERRUN_FLAG, TARGET
from core.jit.vectors import Vector

INSTRUCTIONS = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.truediv: "div",
}


class Reference(types.Type):  # type: ignore[misc]
    """This is numba's type for the address of a record, or of an array's first element."""

    def __init__(self, stored: Any, field: str = "", shared: bool = False) -> None:
        self.stored, self.field, self.shared = stored, field, shared
        super().__init__(f"{stored.__module__}.{stored.__name__} {field}".strip())

    @property
    def is_record(self) -> bool:
        return issubclass(self.stored, Record)

    def member(self, name: str) -> "Reference":
        """Return the place of one of a record's fields."""
        notes = getattr(annotations_of(self.stored)[name], "__metadata__", ())
        stored = dict(self.stored._fields_)[name]
        return Reference(stored, f"{self.stored.__name__}.{name}", SHARED in notes)

    def element(self) -> "Reference":
        """Return the place of one of an array's elements."""
        return Reference(self.stored._type_, self.field, self.shared)


class Lanes(types.Type):  # type: ignore[misc]
    """This is numba's type for a `Vector`, which is held by value."""

    def __init__(self, kind: type[Vector]) -> None:
        self.kind = kind
        super().__init__(kind.__name__)


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.kind.machine_type)


def numba_type(stored: Any, field: str = "", shared: bool = False) -> Any:
    """Return the type in which compiled code holds what is stored as this ctypes type."""
    if stored is None:
        return types.none
    if issubclass(stored, Vector):
        return Lanes(stored)
    if issubclass(stored, Record):
        return Reference(stored)
    if issubclass(stored, ctypes.Array):
        return Reference(stored, field, shared)
    if issubclass(stored, ctypes._Pointer):
        return Reference(stored, stored.__name__)
    return {ctypes.c_bool: types.boolean, ctypes.c_uint64: types.uint64}.get(stored, types.int64)


def type_at(place: Reference) -> Any:
    return numba_type(place.stored, place.field, place.shared)


def load(builder: Any, place: Reference, address: Any) -> Any:
    if issubclass(place.stored, Vector):
        address = builder.bitcast(address, place.stored.machine_type.as_pointer())
        return _tagged(builder, place, builder.load(address, align=1))
    if issubclass(place.stored, Record | ctypes.Array):
        return address
    if issubclass(place.stored, ctypes._Pointer):
        pointer = builder.load(builder.bitcast(address, cgutils.voidptr_t.as_pointer()))
        return _tagged(builder, place, pointer)
    size = ctypes.sizeof(place.stored)
    address = builder.bitcast(address, ir.IntType(8 * size).as_pointer())
    read = (
        builder.load_atomic(address, "monotonic", size) if place.shared else builder.load(address)
    )
    _tagged(builder, place, read)
    if place.stored is ctypes.c_bool:
        return builder.icmp_unsigned("!=", read, read.type(0))
    is_signed = place.stored(-1).value < 0
    return builder.sext(read, I64) if is_signed else builder.zext(read, I64)


def store(builder: Any, place: Reference, address: Any, value: Any) -> None:
    if issubclass(place.stored, Vector):
        address = builder.bitcast(address, value.type.as_pointer())
        _tagged(builder, place, builder.store(value, address, align=1))
        return
    size = ctypes.sizeof(place.stored)
    kind = ir.IntType(8 * size)
    value = builder.zext(value, kind) if value.type.width == 1 else builder.trunc(value, kind)
    address = builder.bitcast(address, kind.as_pointer())
    if place.shared:
        _tagged(builder, place, builder.store_atomic(value, address, "monotonic", size))
    else:
        _tagged(builder, place, builder.store(value, address))


def _tagged(builder: Any, place: Reference, access: Any) -> Any:
    """Tell LLVM that different fields never overlap, so it may keep them in registers."""
    describe = builder.module.add_metadata
    field = describe([place.field, describe(["fields"]), I64(0)])
    access.set_metadata("tbaa", describe([field, field, I64(0)]))
    return access


def checked(builder: Any, index: Any, length: int) -> Any:
    if not TARGET.checks_bounds:
        return index
    flag = builder.module.globals.get(OVERRUN_FLAG)
    if flag is None:
        flag = ir.GlobalVariable(builder.module, I32, OVERRUN_FLAG)
    is_outside = builder.icmp_unsigned(">=", index, I64(length))
    with builder.if_then(is_outside, likely=False):
        builder.store(I32(1), flag)
    return builder.select(is_outside, I64(0), index)


def _member_address(builder: Any, record: Reference, address: Any, name: str) -> Any:
    return builder.gep(address, [I64(getattr(record.stored, name).offset)], inbounds=True)


def _element_address(builder: Any, array: Reference, address: Any, index: Any) -> Any:
    if issubclass(array.stored, ctypes.Array):
        index = checked(builder, index, array.stored._length_)
    element = ir.ArrayType(ir.IntType(8), ctypes.sizeof(array.stored._type_))
    address = builder.gep(builder.bitcast(address, element.as_pointer()), [index], inbounds=True)
    return builder.bitcast(address, cgutils.voidptr_t)


# Type inference: what `record.field` and `array[index]` are.


class _Fields(templates.AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, record: Reference, name: str) -> Any:
        if record.is_record and name in annotations_of(record.stored):
            return type_at(record.member(name))
        return None


class _Elements(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, keywords: Any) -> Any:
        array = arguments[0]
        if not isinstance(array, Reference) or array.is_record:
            return None
        element = type_at(array.element())
        if len(arguments) == 2:
            return element(array, types.int64)
        return types.none(array, types.int64, element)


class _LaneByLane(templates.AbstractTemplate):  # type: ignore[misc]
    def generic(self, arguments: Any, keywords: Any) -> Any:
        first, second = arguments
        return first(first, second) if isinstance(first, Lanes) and first == second else None


# Code generation for the same.


def _get_field(context: Any, builder: Any, record: Reference, address: Any, name: str) -> Any:
    return load(builder, record.member(name), _member_address(builder, record, address, name))


def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (record, given), (address, value) = signature.args, values
    place = record.member(name)
    value = context.cast(builder, value, given, type_at(place))
    store(builder, place, _member_address(builder, record, address, name), value)


def _get_element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    return load(builder, array.element(), _element_address(builder, array, *values))


def _set_element(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array, (address, index, value) = signature.args[0], values
    store(builder, array.element(), _element_address(builder, array, address, index), value)
    return context.get_dummy_value()


def _lane_by_lane(name: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    is_float = isinstance(values[0].type.element, ir.FloatType)
    return getattr(builder, f"f{name}" if is_float else name)(*values)


def register() -> None:
    register_default(Lanes)(_LanesModel)
    for operation, name in INSTRUCTIONS.items():
        templates.infer_global(operation)(_LaneByLane)
        imputils.lower_builtin(operation, Lanes, Lanes)(partial(_lane_by_lane, name))
    register_default(Reference)(models.OpaqueModel)
    typeof.typeof_impl.register(Unsigned, lambda value, context: types.uint64)
    templates.infer_getattr(_Fields)
    templates.infer_global(operator.getitem)(_Elements)
    templates.infer_global(operator.setitem)(_Elements)
    imputils.lower_getattr_generic(Reference)(_get_field)
    imputils.lower_setattr_generic(Reference)(_set_field)
    imputils.lower_builtin(operator.getitem, Reference, types.int64)(_get_element)
    imputils.lower_builtin(operator.setitem, Reference, types.int64, types.Any)(_set_element)
