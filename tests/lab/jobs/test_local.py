import itertools
import os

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
