"""The compiled code for stored positions: rules, evaluation and training, without the search."""

from core.jit.kernel import Kernel

DATA_KERNEL = Kernel(
    "core.convert",
    "eval.evaluate",
    "eval.network.inputs",
    "lab.data.compiled.coefficients",
    "lab.data.compiled.leaves",
    "lab.training.compiled.passes",
    is_mostly_vectors=True,
)
