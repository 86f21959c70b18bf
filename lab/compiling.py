"""Getting compiled code ready for a command."""

from core.jit.kernel import Kernel
from engine.kernel import KERNEL
from lab.progress import Progress


def load_kernel(kernel: Kernel = KERNEL) -> None:
    """Return once the compiled code can be called, showing progress if it must be compiled."""
    if not kernel.wait(0):
        with Progress("Compiling, which is needed only once") as progress:
            while not kernel.wait(0.1):
                progress.advance(0)
    kernel.load()
