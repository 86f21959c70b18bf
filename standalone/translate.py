"""Saves the engine's kernel as LLVM bitcode: `python -m standalone.translate OUT`.

The processor that NUMBA_CPU_NAME and NUMBA_CPU_FEATURES name decides only whether PEXT is used.
"""

import importlib
import sys
from pathlib import Path

from llvmlite import binding as llvm

from core.jit.compiler import translate_exported
from core.jit.library import SOURCES_SYMBOL
from standalone.digest import digest_of_sources


def main(out: str) -> None:
    importlib.import_module("engine.kernel")  # which registers the exported functions
    module, digest = translate_exported(), digest_of_sources()
    stamp = f'@"{SOURCES_SYMBOL}" = constant [{len(digest) + 1} x i8] c"{digest}\\00"'
    module.link_in(llvm.parse_assembly(stamp))
    Path(out).write_bytes(module.as_bitcode())


if __name__ == "__main__":
    main(*sys.argv[1:])
