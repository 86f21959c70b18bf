"""The compiled code for `train`."""

from core.jit.kernel import Kernel

TRAINING_KERNEL = Kernel(
    "eval.network.inputs",
    "lab.data.compiled.packing",
    "lab.training.compiled.passes",
    is_mostly_vectors=True,
)
