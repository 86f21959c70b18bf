"""The compiled code for positions: the rules of chess and the evaluation, without the search."""

from core.jit.kernel import Kernel
from lab.progress import Progress

DATA_KERNEL = Kernel("core.convert", "eval.evaluate", "lab.data.compiled.coefficients")


def load_data_kernel() -> None:
    if not DATA_KERNEL.wait(0):
        with Progress("Compiling the position tools, which is needed only once") as progress:
            while not DATA_KERNEL.wait(0.1):
                progress.advance(0)
    DATA_KERNEL.load()
