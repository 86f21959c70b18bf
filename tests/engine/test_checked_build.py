"""A second build of the engine: bounds-checked, and with the other way to find slider attacks."""

import os
import subprocess
import sys

import pytest

from core.jit.target import TARGET
from engine.bench import bench
from eval import EVALUATIONS
from tests.fuzz import fuzz
from tests.host import ROOT, TAIPAN, Host

OTHER_USES_PEXT = "+bmi2" in TARGET.features.split(",") and not TARGET.has_fast_pext
CHECKED = {
    "NUMBA_CPU_NAME": "generic",
    "NUMBA_CPU_FEATURES": "+bmi2" if OTHER_USES_PEXT else "",
    "NUMBA_BOUNDSCHECK": "1",
}


def run_checked(*command):
    result = subprocess.run(
        command, env=os.environ | CHECKED, cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def checked_host():
    with Host(**CHECKED) as host:
        host.go("depth 1")  # waits for the compile
        yield host


def test_the_rules_hold():
    assert (
        run_checked(sys.executable, "-c", "import core.attacks as a; print(a.USES_PEXT)")
        == f"{OTHER_USES_PEXT}\n"
    )
    tests = ["tests/core/test_perft.py::test_standard_positions", "tests/core/test_moves.py"]
    run_checked(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *tests)


@pytest.mark.parametrize("name", EVALUATIONS)
def test_the_bench_counts_the_same_nodes_on_any_processor(kernel, name):
    generic = run_checked(*TAIPAN, "bench", "--depth", "9", "--evaluation", name).splitlines()[-1]
    assert generic.split()[0] == list(bench(9, name))[-1].split()[0]


def test_fuzzed_commands(checked_host):
    assert fuzz(checked_host, seed=1, commands=4000) > 500


def test_the_deepest_search_and_the_longest_lists_stay_in_bounds(checked_host):
    assert (
        checked_host.go("depth 999", "8/8/k7/p1p1p1p1/P1P1P1P1/8/K7/8 w - - 60 1").last["depth"]
        == 100
    )
    checked_host.go("nodes 300000", "8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1")
    checked_host.go("depth 3", "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -")
    checked_host.go("depth 9", "startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 30)
