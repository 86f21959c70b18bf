"""Getting the engine's compiled code ready for a command."""

from engine.kernel import KERNEL
from lab.progress import Progress


def load_kernel() -> None:
    """Return once the compiled code can be called, showing progress if it must be compiled."""
    if not KERNEL.wait(0):
        with Progress("Compiling, which is needed only once") as progress:
            while not KERNEL.wait(0.1):
                progress.advance(0)
    KERNEL.load()
