import itertools
import os
import signal
import sys
from multiprocessing.context import SpawnProcess

import pytest

from core.errors import InputError
from lab.jobs.start import start_workers
from tests.lab import sample_jobs


def test_items_are_drawn_only_as_workers_come_free():
    numbers = itertools.count()
    with start_workers(2) as workers:
        results = dict(itertools.islice(workers.run(sample_jobs.square, numbers), 10))
    assert len(results) == 10
    assert all(square == number**2 for number, (square, _) in results.items())
    assert os.getpid() not in {pid for _, pid in results.values()}
    assert next(numbers) == 11


def test_resources_last_between_jobs_and_are_closed_at_the_end(tmp_path):
    with start_workers(1) as workers:
        uses = [count for _, count in workers.run(sample_jobs.use_counter, [tmp_path / "end"] * 3)]
    assert uses == [1, 2, 3]
    assert (tmp_path / "end").read_text() == "closed after 3"


def test_a_jobs_error_and_a_workers_death_reach_the_caller():
    with start_workers(1) as workers:
        with pytest.raises(InputError, match="no good"):
            list(workers.run(sample_jobs.refuse, ["no good"]))
        with pytest.raises(ChildProcessError, match="killed"):
            list(workers.run(sample_jobs.die, [0]))


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_worker_is_deaf_to_ctrl_c_from_its_first_moment(monkeypatch):
    start = SpawnProcess.start

    def start_and_interrupt(process):
        start(process)
        os.kill(process.pid, signal.SIGINT)

    monkeypatch.setattr(SpawnProcess, "start", start_and_interrupt)
    with start_workers(1) as workers:
        assert [square for _, (square, _) in workers.run(sample_jobs.square, [3])] == [9]


def test_a_mistyped_concurrency_does_not_start_a_million_processes(capsys):
    with start_workers(10**6) as workers:
        assert workers.slots() <= max(os.cpu_count(), 61)
    assert "and not 1,000,000" in capsys.readouterr().err
