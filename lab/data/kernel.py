"""The compiled code for stored positions: the rules and the classical terms, without the search."""

from core.jit.kernel import Kernel

DATA_KERNEL = Kernel(
    "core.convert", "eval.evaluate", "lab.data.compiled.coefficients", "lab.data.compiled.leaves"
)
