"""What PyInstaller packs: `pyinstaller taipan.spec -- STAGE folder|file`.

STAGE holds what the Makefile has made: `libraries/` and `taipan.nnue`.
"""

import os
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

stage, is_one_file = Path(sys.argv[1]).absolute(), sys.argv[2] == "file"
root = Path(SPECPATH).parent
PACKAGES = ("core", "eval", "engine", "books")
THIRD_PARTIES = ("chardet", "chess", "psutil", "llvmlite")
COMPILERS = ["llvmlite.binding", "numba", "numpy", "core.jit.kernel", "core.jit.compiler"]
# Python has its own SHA-256, so OpenSSL can go. Nothing here uses the others.
UNUSED = ["_hashlib", "ssl", "_ssl", "bz2", "lzma", "_decimal", "pyexpat", "readline", "tkinter"]

files = [
    file.relative_to(root)
    for package in PACKAGES
    for file in (root / package).rglob("*.*")
    if "__pycache__" not in file.parts and file.name not in ("taipan.nnue", "openings.epd")
]
modules = [".".join(file.with_suffix("").parts) for file in files if file.suffix == ".py"]

analysis = Analysis(
    [root / "standalone/main.py"],
    pathex=[root],
    hookspath=[root / "standalone/hooks"],
    # A kernel imports its modules by name.
    hiddenimports=[name for name in modules if not name.startswith("core.jit")],
    excludes=COMPILERS + UNUSED,
    binaries=[(file, "libraries") for file in (stage / "libraries").iterdir()],
    datas=[
        # The sources too, as a library is checked against them.
        *((root / file, file.parent) for file in files),
        (stage / "taipan.nnue", "eval/network"),
        # The licences of what comes along.
        *(entry for name in THIRD_PARTIES for entry in copy_metadata(name)),
        *((file, "python") for file in Path(os.__file__).parent.glob("LICENSE.txt")),
        *((file, "python") for file in Path(sys.base_prefix).glob("LICENSE*.txt")),
    ],
)
start = PYZ(analysis.pure), analysis.scripts, [("X utf8", None, "OPTION")]
settings = {"name": "taipan", "strip": sys.platform == "linux"}
if is_one_file:
    EXE(*start, analysis.binaries, analysis.datas, **settings)
else:
    program = EXE(*start, exclude_binaries=True, **settings)
    COLLECT(program, analysis.binaries, analysis.datas, **settings)
