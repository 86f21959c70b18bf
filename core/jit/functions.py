"""The decorators that mark a function as compiled. Its annotations are its machine types.

Marking is all that they do, so importing compiled code is cheap and does not load numba.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


@dataclass
class Declaration:
    """A declaration says how the compiler is to treat a function."""

    function: Function
    inline: bool = False
    exported: bool = False
    table_shape: tuple[int, ...] = ()
    emit: Function | None = None
    machine_code: Function | None = None  # of an exported function, once it is loaded

    @property
    def symbol(self) -> str:
        return f"{self.function.__module__}.{self.function.__name__}"


# By the object that other compiled code finds under the function's name.
DECLARATIONS: dict[Function, Declaration] = {}


def compiled(function: F) -> F:
    """Mark a function that only compiled code calls."""
    DECLARATIONS[function] = Declaration(function)
    return function


def inline(function: F) -> F:
    """Mark a function whose body is copied into its compiled callers, so a call costs nothing."""
    DECLARATIONS[function] = Declaration(function, inline=True)
    return function


def exported(function: F) -> F:
    """Mark a function that Python may call, once a `Kernel` has loaded it. It releases the GIL."""
    declaration = Declaration(function, exported=True)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        if declaration.machine_code is None:
            raise RuntimeError(f"{declaration.symbol} was called before its kernel was loaded")
        return declaration.machine_code(*arguments)

    DECLARATIONS[call] = declaration
    return cast(F, call)


def tabulated(*shape: int) -> Callable[[F], F]:
    """Run ordinary Python for all arguments below `shape` when compiling; a call is a look-up."""

    def declare(function: F) -> F:
        DECLARATIONS[function] = Declaration(function, table_shape=shape)
        return function

    return declare


def intrinsic(emit: Function) -> Callable[[F], F]:
    """Compile a call to what `emit(builder, *arguments)` writes with llvmlite's IR builder.

    The Python body is not compiled. It says what the instructions mean.
    """

    def declare(function: F) -> F:
        DECLARATIONS[function] = Declaration(function, emit=emit)
        return function

    return declare
