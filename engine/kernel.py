"""The engine's compiled code."""

from typing import TYPE_CHECKING

from core.jit.target import IS_FROZEN

if TYPE_CHECKING or not IS_FROZEN:
    from core.jit.kernel import Kernel
else:
    from core.jit.library import Library as Kernel

KERNEL = Kernel(
    "core.convert",
    "core.perft",
    "eval.evaluate",
    "eval.pst",
    "eval.network.inference",
    "engine.syzygy.probe",
    "engine.search.alphabeta",
)
