"""Loads compiled code into this process: from the cache, or from a process that compiles it."""

import hashlib
import importlib
import importlib.util
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import llvmlite
from llvmlite import binding as llvm

from core.errors import CompileError
from core.jit import cache
from core.jit.calls import bind_exports
from core.jit.target import TARGET

ATTEMPTS = 3  # a compile that is killed is started again
MOSTLY_VECTORS, MIXED = "vectors", "mixed"  # kinds of code, as the compiling process is told


class Kernel:
    """A kernel is the exported functions of some modules, and all that they call.

    Whatever compiled code reads, constants too, must be in the folder of one of the modules
    or in `core`, because only an edit there causes a new compile.
    """

    def __init__(self, *modules: str, is_mostly_vectors: bool = False) -> None:
        self._is_mostly_vectors = is_mostly_vectors
        self.features = TARGET.features if is_mostly_vectors else TARGET.features_for_mixed_code
        self._modules = [importlib.import_module(name) for name in modules]
        self.file = cache.cache_file(self._fingerprint())
        self.error: CompileError | None = None
        self._starting = threading.Lock()
        self._has_started = False
        self._finished = threading.Event()

    @property
    def is_loaded(self) -> bool:
        return self._finished.is_set() and not self.error

    def start(self) -> None:
        """Load the code if it is cached. If not, have it compiled and loaded in the background."""
        with self._starting:
            if self._has_started:
                return
            self._has_started = True
            if code := cache.read(self.file):
                self._finish(lambda: code)
            else:
                self._finish_in_background()

    def wait(self, seconds: float) -> bool:
        """Wait at most this long, and tell whether the code is loaded or has failed to compile."""
        self.start()
        return self._finished.wait(seconds)

    def load(self) -> None:
        """Return once the exported functions can be called."""
        while not self.wait(0.1):  # an endless wait would shut out Ctrl-C on Windows
            pass
        if self.error:
            raise self.error

    def _fingerprint(self) -> str:
        numba = importlib.util.find_spec("numba")
        numba_version = Path(str(numba and numba.origin)).with_name("_version.py")
        jit = Path(__file__).parent
        folders = [
            jit,
            jit.parent,
            *(Path(str(module.__file__)).parent for module in self._modules),
        ]
        sources = [file for folder in folders for file in sorted(folder.glob("[!.]*.py"))]
        names = [module.__name__ for module in self._modules]
        setup = names, TARGET, self.features, llvmlite.__version__, sys.version
        digest = hashlib.sha256(repr(setup).encode())
        for source in dict.fromkeys([numba_version, *sources]):
            digest.update(source.name.encode() + source.read_bytes())
        return digest.hexdigest()[:24]

    def _finish(self, obtain_code: Callable[[], bytes]) -> None:
        try:
            self._link(obtain_code())
        except Exception as error:  # whatever it is, those who wait must hear of it
            self.error = CompileError(f"compiling failed: {error}")
        self._finished.set()

    def _finish_in_background(self) -> None:
        launched = threading.Event()
        compile_and_link = partial(self._finish, partial(self._compile, launched))
        threading.Thread(target=compile_and_link, daemon=True).start()
        launched.wait()  # from here on the compile goes on even if this process quits

    def _compile(self, launched: threading.Event) -> bytes:
        for _ in range(ATTEMPTS):
            try:
                compiler = self._start_compiler()
            finally:
                launched.set()
            output, errors = compiler.communicate()
            if code := cache.unseal(output, self.file):
                return code
            if b"Traceback" in errors:
                break
        ending = f"its process ended with exit code {compiler.returncode}"
        raise RuntimeError(f"{ending}\n{errors.decode(errors='replace')}".strip())

    def _start_compiler(self) -> subprocess.Popen[bytes]:
        """Start a compiling process that holds none of our pipes, and outlives us and Ctrl-C."""
        path = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
        names = [module.__name__ for module in self._modules]
        kind = MOSTLY_VECTORS if self._is_mostly_vectors else MIXED
        own_group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "core.jit.build", str(self.file), kind, *names],
            env=os.environ | {"PYTHONPATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=own_group | getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def _link(self, code: bytes) -> None:
        linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), TARGET.machine())
        linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        linker.finalize_object()
        bind_exports(linker.get_global_value_address)
        linker.detach()  # never freed: a thread may be running the code while Python exits
