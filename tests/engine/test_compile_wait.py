import time

import chess
import pytest

from engine import Limits, Signals, compile_wait
from engine import engine as engine_module
from engine.reference import stand_in


class LateKernel:
    """Is loaded at the fourth look."""

    error = None
    looks = 0
    loaded_at = None

    @property
    def is_loaded(self):
        return self.loaded_at is not None

    def wait(self, seconds):
        self.looks += 1
        if self.looks == 4:
            self.loaded_at = time.perf_counter()
        return self.is_loaded


@pytest.fixture
def late_kernel(engine, monkeypatch):
    kernel = LateKernel()
    for module in (engine_module, stand_in, compile_wait):
        monkeypatch.setattr(module, "KERNEL", kernel)
    return kernel


@pytest.mark.parametrize(("seconds_between", "count"), [(0, 3), (3600, 1)])
def test_the_wait_is_told_at_once_and_as_it_goes(
    engine, late_kernel, monkeypatch, seconds_between, count
):
    monkeypatch.setattr(compile_wait, "SECONDS_BETWEEN_NOTES", seconds_between)
    reports = []
    engine.search(chess.Board(), Limits(depth=3), reports.append)
    assert all("compiles once" in report.note for report in reports[:count])
    assert not any(report.note for report in reports[count:]) and reports[-1].depth == 3


@pytest.mark.parametrize("movetime_ms", [None, 3_600_000])
def test_the_wait_counts_only_against_a_clock(engine, late_kernel, movetime_ms):
    signals = Signals()
    engine.search(chess.Board(), Limits(depth=3, movetime_ms=movetime_ms), signals=signals)
    assert (signals.started >= late_kernel.loaded_at) == (movetime_ms is None)
