"""The engine's compiled code."""

from core.jit.kernel import Kernel

KERNEL = Kernel(
    "core.convert",
    "core.perft",
    "eval.evaluate",
    "eval.pst",
    "eval.network.inference",
    "engine.syzygy.probe",
    "engine.search.alphabeta",
)
