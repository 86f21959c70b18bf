import os
import shutil
import subprocess

import pytest

from lab.teacher.kernel import TEACHER_KERNEL


@pytest.fixture(scope="session")
def stockfish():
    """The program of Stockfish 15.1, as Debian 12 has it. CI must not do without it."""
    program = shutil.which("stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    banner = program and subprocess.run(program, input="", capture_output=True, text=True).stdout
    if "Stockfish 15.1" not in (banner or ""):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Stockfish 15.1 is not installed")
    return program


@pytest.fixture(scope="session")
def teacher_file(stockfish, tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    export = "export_net sf.nnue\n"
    subprocess.run(stockfish, input=export, cwd=folder, capture_output=True, text=True, check=True)
    TEACHER_KERNEL.load()
    return folder / "sf.nnue"
