"""Connects the exported functions to their machine code, once that is in memory."""

import ctypes
from collections.abc import Callable
from typing import Any

from core.jit.functions import DECLARATIONS, Function
from core.jit.records import Record, annotations_of, c_type
from core.jit.target import OVERRUN_FLAG, TARGET


def bind_exports(address_of: Callable[[str], int]) -> None:
    """Make each exported function callable, unless its address is 0: another kernel has it."""
    overrun = ctypes.c_int32.from_address(address_of(OVERRUN_FLAG))
    for declaration in list(DECLARATIONS.values()):
        if declaration.exported and (address := address_of(declaration.symbol)):
            declaration.machine_code = _callable_at(address, declaration.function, overrun)


def _callable_at(address: int, source: Function, overrun: ctypes.c_int32) -> Function:
    kinds = {name: c_type(hint) for name, hint in annotations_of(source).items()}
    result = kinds.pop("return")
    passed = [ctypes.POINTER(kind) if issubclass(kind, Record) else kind for kind in kinds.values()]
    function: Any = ctypes.CFUNCTYPE(result, *passed)(address)

    def raise_on_overrun(value: Any, *call: Any) -> Any:
        if overrun.value:
            overrun.value = 0
            raise IndexError(f"an index was out of range in a call of {source.__name__}")
        return value

    if TARGET.checks_bounds:
        function.errcheck = raise_on_overrun
    return function  # type: ignore[no-any-return]
