"""Loads compiled code from a shared library, in a program that comes without a compiler."""

import ctypes
import importlib
import sys
from functools import partial
from pathlib import Path

from core.errors import CompileError
from core.jit.calls import bind_exports

FOLDER = Path(__file__).parents[2] / "libraries"
SUFFIX = ".dll" if sys.platform == "win32" else ".so"
SOURCES_SYMBOL = "taipan.sources"  # a string: the digest of what the library was compiled from


class Library:
    """A library stands in for a `Kernel`. Making one loads it, or raises CompileError."""

    is_loaded = True
    error = None

    def __init__(self, *modules: str) -> None:
        for module in modules:  # which registers its exported functions
            importlib.import_module(module)
        sources = importlib.import_module("built_from").SOURCES  # see standalone/taipan.spec
        library = open_library(name := best_code())
        address = address_in(library, SOURCES_SYMBOL)
        if not address or ctypes.string_at(address) != sources.encode():
            raise CompileError(f"{FOLDER / name}{SUFFIX} was built for another version of Taipan")
        bind_exports(partial(address_in, library))

    def start(self) -> None:
        pass

    def load(self) -> None:
        pass

    def wait(self, seconds: float) -> bool:
        return True


def best_code() -> str:
    """Return the name of the library to load: the fastest that this processor can run."""
    if (FOLDER / f"native{SUFFIX}").exists():
        return "native"
    ask = open_library("processor").best_code
    ask.restype = ctypes.c_char_p
    return str(ask().decode())


def open_library(name: str) -> ctypes.CDLL:
    file = FOLDER / f"{name}{SUFFIX}"
    try:
        return ctypes.CDLL(str(file))
    except OSError as error:
        raise CompileError(f"{file} cannot be loaded: {error.__cause__ or error}") from None


def address_in(library: ctypes.CDLL, symbol: str) -> int:
    """Return the address of a function or variable, or 0 if there is none of that name."""
    return ctypes.cast(getattr(library, symbol, 0), ctypes.c_void_p).value or 0
