"""What PyInstaller packs: `pyinstaller taipan.spec -- STAGE folder|file`.

STAGE holds what the Makefile has made: `libraries/` and `taipan.nnue`.
"""

import json
import os
import runpy
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

stage, is_one_file = Path(sys.argv[1]).absolute(), sys.argv[2] == "file"
root = Path(SPECPATH).parent
PACKAGES = ("core", "eval", "engine", "books")
THIRD_PARTIES = ("chardet", "chess", "psutil", "llvmlite")
CONDA_LIBRARIES = ("libffi", "libzlib", "ucrt", "vc14_runtime")  # a download's Python needs these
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
licences = [
    (Path(json.loads(record.read_bytes())["extracted_package_dir"], "info/licenses"), name)
    for name in (() if is_one_file else CONDA_LIBRARIES)
    for record in Path(sys.base_prefix, "conda-meta").glob(f"{name}-[0-9]*.json")
]
for folder in (Path(os.__file__).parent, Path(sys.base_prefix)):  # on Unix, and on Windows
    licences += [(file, "python") for file in folder.glob("LICENSE*.txt")]

# This module goes inside the program, which refuses a library that has another digest.
digest = runpy.run_path(str(root / "standalone/digest.py"))["digest_of_sources"]()
(stage / "built_from.py").write_text(f"SOURCES = {digest!r}\n")

analysis = Analysis(
    [root / "standalone/main.py"],
    pathex=[root, stage],
    hookspath=[root / "standalone/hooks"],
    # A kernel imports its modules by name.
    hiddenimports=["built_from", *(name for name in modules if not name.startswith("core.jit"))],
    excludes=COMPILERS + UNUSED,
    binaries=[(file, "libraries") for file in (stage / "libraries").iterdir()],
    datas=[
        *((root / file, file.parent) for file in files if file.suffix != ".py"),
        (stage / "taipan.nnue", "eval/network"),
        # The licences of what comes along, which CREDITS.txt lists.
        *(entry for name in THIRD_PARTIES for entry in copy_metadata(name)),
        *((source, f"licences/{name}") for source, name in licences),
    ],
)
start = PYZ(analysis.pure), analysis.scripts, [("X utf8", None, "OPTION")]
settings = {"name": "taipan", "strip": sys.platform == "linux"}
if is_one_file:
    EXE(*start, analysis.binaries, analysis.datas, **settings)
else:
    program = EXE(*start, exclude_binaries=True, **settings)
    COLLECT(program, analysis.binaries, analysis.datas, **settings)
