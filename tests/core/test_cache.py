"""Start-up in real processes, with a tiny kernel in place of the engine."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from core.jit import cache
from tests.host import ROOT

PROGRAM = """
import sys
from core.jit.kernel import Kernel
kernel = Kernel("tiny")
from tiny import *
{}
"""
LOAD = "was_cached = kernel.wait(0); kernel.load(); print(answer(), was_cached)"
NOTE_EACH_COMPILE = """
import pathlib, sys
if "numba" in sys.modules:
    with pathlib.Path(__file__).with_name("compiles").open("a") as log:
        log.write("x")
"""


class Project:
    def __init__(self, folder):
        self.folder, self.cache, self.source = folder, folder / "cache", folder / "tiny.py"
        self.source.write_text(
            Path(__file__).with_name("tiny_kernel.py").read_text() + NOTE_EACH_COMPILE
        )

    def start(self, statement=LOAD, **environment):
        settings = {
            "PYTHONPATH": str(ROOT),
            "TAIPAN_CACHE_DIR": str(self.cache),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        return subprocess.Popen(
            [sys.executable, "-c", PROGRAM.format(statement)],
            cwd=self.folder,
            env=os.environ | settings | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, statement=LOAD, **environment):
        return self.start(statement, **environment).communicate()[0].strip()

    @property
    def compiles(self):
        return len((self.folder / "compiles").read_text())


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


def test_four_cold_starts_share_one_compile_and_a_warm_start_needs_no_numba(project):
    processes = [project.start() for _ in range(4)]
    assert [process.communicate()[0].split()[0] for process in processes] == ["42"] * 4
    assert project.run(LOAD + "; print('numba' in sys.modules)") == "42 True\nFalse"
    assert project.compiles == 1


def test_a_compile_that_is_killed_halfway_is_started_again(project):
    process = project.start()
    wait_for((project.folder / "compiles").exists)
    family = psutil.Process(process.pid).children(recursive=True)
    # On Windows, an environment's python.exe is a launcher, and the interpreter is its child.
    (compiler,) = [it for it in family if "core.jit.build" in it.cmdline() and not it.children()]
    compiler.kill()
    assert process.communicate()[0].strip() == "42 False"
    assert project.compiles == 2


def test_a_compile_that_always_dies_is_reported_with_its_exit_code(project):
    with project.source.open("a") as source:
        source.write("    import os\n    os._exit(77)\n")
    assert "compiling failed: its process ended with exit code 77" in project.run()


def test_the_compile_goes_on_after_its_starter_has_quit_and_holds_none_of_its_pipes(project):
    gate = project.folder / "gate"
    with project.source.open("a") as source:
        source.write(
            "    import time\n    while not pathlib.Path('gate').exists(): time.sleep(0.01)\n"
        )
    assert project.run("kernel.start(); print('gone')") == "gone"
    gate.touch()
    wait_for(lambda: list(project.cache.glob("*.code")))
    assert project.run() == "42 True"


def test_a_damaged_cache_is_rebuilt_and_an_edited_source_is_compiled(project):
    project.run()
    (file,) = project.cache.glob("*.code")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    assert [project.run(), project.run()] == ["42 False", "42 True"]
    project.source.write_text(project.source.read_text().replace("ANSWER = 42", "ANSWER = 43"))
    assert project.run() == "43 False"


def test_an_unwritable_cache_costs_only_time(project):
    project.cache.write_text("a file, where not even root can make a folder")
    assert project.run(TAIPAN_CACHE_DIR=str(project.cache / "below")) == "42 False"


def test_an_overrun_raises_with_bounds_checks_on(project):
    statement = "kernel.load(); row = Row(); row.cells[3] = -7; print(cell(row, 3)); cell(row, 4)"
    assert project.run(statement.replace("4)", "0)"), NUMBA_BOUNDSCHECK="0") == "-7"
    output = project.run(statement, NUMBA_BOUNDSCHECK="1")
    assert "-7" in output.split() and "IndexError" in output


def test_a_variable_that_would_turn_into_a_float_is_a_compile_error(project):
    with project.source.open("a") as source:
        source.write(
            "from core.jit.records import UInt64\n"
            "@exported\n"
            "def mixed(bits: UInt64) -> int:\n"
            "    either = bits if bits else 0\n"
            "    return either\n"
        )
    assert "tiny.mixed computes with floats" in project.run()
    assert project.compiles == 1


def test_only_the_least_recently_used_files_are_pruned(tmp_path):
    files = [tmp_path / f"taipan-{number}.code" for number in range(cache.FILES_KEPT + 1)]
    (tmp_path / "notes.txt").touch()
    for age, file in enumerate(files[:-1]):
        cache.publish(file, b"code")
        os.utime(file, (age, age))
    assert cache.read(files[0]) == b"code"
    cache.publish(files[-1], b"code")
    assert set(tmp_path.iterdir()) == {*files, tmp_path / "notes.txt"} - {files[1]}


def test_code_for_another_fingerprint_is_not_taken(tmp_path):
    cache.publish(tmp_path / "taipan-1.code", b"code")
    assert cache.read(shutil.copy(tmp_path / "taipan-1.code", tmp_path / "taipan-2.code")) is None


def test_sources_that_change_during_a_start_are_not_cached_under_the_old_name(project):
    edit = "open('tiny.py', 'a').write('ANSWER = 43'); kernel.load()"
    assert "sources have changed" in project.run(edit)
    assert not list(project.cache.glob("*.code"))
