"""The compiled code for positions: the rules of chess and the evaluation, without the search."""

from core.jit.kernel import Kernel

DATA_KERNEL = Kernel("core.convert", "eval.evaluate", "lab.data.compiled.coefficients")
