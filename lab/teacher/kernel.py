"""The compiled code for `datagen --teacher`."""

from core.jit.kernel import Kernel

TEACHER_KERNEL = Kernel(
    "eval.endings",
    "eval.network.inference",
    "lab.data.compiled.packing",
    "lab.teacher.compiled.leb128",
    "lab.teacher.compiled.sampling",
    is_mostly_vectors=True,
)
