"""The process that compiles: `python -m core.jit.build CACHE_FILE KIND MODULE...`.

It saves the code in the cache and also writes it to its output, so the engine that started it
gets the code even where nothing can be saved.
"""

import contextlib
import os
import sys
from pathlib import Path

from filelock import FileLock

from core.jit import cache
from core.jit.kernel import MOSTLY_VECTORS, Kernel


def obtain(file: Path, kind: str, modules: list[str]) -> bytes:
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(cache.lock_file(file)))
        if code := cache.read(file):  # another process compiled while this one waited
            return code

        from core.jit.compiler import compile_exported  # imports numba, which is slow

        kernel = Kernel(*modules, is_mostly_vectors=kind == MOSTLY_VECTORS)  # imports them too
        if kernel.file.name != file.name:
            raise RuntimeError("the sources have changed since this engine started")
        code = compile_exported(kernel.features)
        with contextlib.suppress(OSError):
            cache.publish(file, code)
        return code


def main() -> None:
    file, kind, modules = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
    with os.fdopen(os.dup(1), "wb") as output:
        os.dup2(2, 1)  # keeps whatever numba prints out of the code
        output.write(cache.seal(obtain(file, kind, modules), file))


if __name__ == "__main__":
    main()
