import os
import shutil
import sys
import sysconfig
from pathlib import Path

from engine.kernel import KERNEL
from lab.compiling import load_kernel
from lab.progress import warn


def run() -> None:
    """Compile the engine ahead of time, and print the path to give a GUI.

    Example: taipan warmup
    """
    if not KERNEL.wait(0):
        print("Compiling Taipan for this processor. It takes up to half a minute.", file=sys.stderr)
    load_kernel()
    if KERNEL.file.exists():
        print(f"The compiled code is in {KERNEL.file.parent}")
    else:
        warn(
            f"{KERNEL.file.parent} cannot be written, so every start compiles; set TAIPAN_CACHE_DIR"
        )
    print("Taipan is ready. Give your GUI this program:")
    print(program())


def program() -> str:
    started_as = Path(sys.argv[0]).absolute()
    folders = os.pathsep.join([str(started_as.parent), sysconfig.get_path("scripts")])
    return shutil.which("taipan", path=folders) or f'"{sys.executable}" "{started_as}"'
