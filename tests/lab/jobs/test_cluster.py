import contextlib
import json
import os
import pickle
import subprocess

import psutil
import pytest

from lab.jobs.start import start_workers
from tests.lab import sample_jobs
from tests.lab.support import (
    comments,
    engines_in_play,
    fake,
    game_numbers,
    match_arguments,
    read_games,
    read_result,
    saved_games,
    started,
    started_taipan,
    taipan,
    traced_engines,
    wait_until,
    wait_until_engines_are_gone,
)

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.skipif(
    "WINECONFIGDIR" in os.environ, reason="Dask waits for ever for wine's clock to tick coarsely"
)

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, pytestconfig):
    """The address of a real scheduler, and its two workers, of which one will be killed."""
    tmp_path = tmp_path_factory.mktemp("cluster")
    contact = tmp_path / "scheduler.json"
    with contextlib.ExitStack() as stack:

        def dask(*arguments):
            command = ["-m", "dask", *arguments, *ON_LOOPBACK, "--scheduler-file", contact]
            process = started(*command, cwd=pytestconfig.rootpath, stderr=subprocess.DEVNULL)
            return stack.enter_context(process)

        dask("scheduler", "--port", 0)
        options = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path / "workers"]
        workers = [dask("worker", *options) for _ in range(2)]
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=120)
        yield address, workers


def test_a_match_outlives_a_killed_worker_and_its_files_travel(cluster, tmp_path):
    address, workers = cluster
    out, trace, weights = tmp_path / "out", tmp_path / "trace", tmp_path / "weights.toml"
    trace.mkdir()
    weights.write_text("17")
    engines = fake(Trace=trace, EvalFile=weights, Delay=25), fake(Trace=trace, Score=17)
    options = ["--games", 40, "--concurrency", 2, "--draw-at", 20, 3, 0, "--scheduler", address]

    def plays(worker):
        engines = traced_engines(trace)
        children = psutil.Process(worker.pid).children(recursive=True)
        return any("go depth 1" in engines.get(child.pid, ()) for child in children)

    with started_taipan(*match_arguments(out, *engines, *options)) as match:
        wait_until(lambda: saved_games(out) >= 2 and all(map(plays, workers)))
        workers[0].kill()
        assert saved_games(out) < 40
        assert match.wait(120) == 0
    assert game_numbers(out) == list(range(1, 41))
    assert read_result(out)["pairings"][0]["terminations"] == {"adjudication": 40}
    for game in read_games(out / "games.pgn"):
        assert {comment[:5] for comment in comments(game)} == {"book", "+0.17"}
    players = [lines for lines in traced_engines(trace).values() if "ucinewgame" in lines]
    loads = [line for lines in players for line in lines if "EvalFile" in line]
    assert loads and all("workers" in line and str(weights) not in line for line in loads)
    wait_until_engines_are_gone(trace)


def test_no_bytecode_travels_since_workers_may_run_another_python(cluster, monkeypatch):
    sent, submit = [], distributed.Client.submit

    def spy(client, *task, **options):
        sent.append(pickle.dumps(task))  # unlike Dask's own pickler, this refuses a closure
        return submit(client, *task, **options)

    monkeypatch.setattr(distributed.Client, "submit", spy)
    with start_workers(1, cluster[0]) as workers:
        assert [square for _, (square, _) in workers.run(sample_jobs.square, [3])] == [9]
    assert len(sent) == 1


def test_a_teacher_labels_the_same_file_on_a_cluster(cluster, teacher_file, tmp_path):
    here, there = tmp_path / "here.bin", tmp_path / "there.bin"
    command = ["datagen", "--teacher", teacher_file, "--positions", 2000, "--concurrency", 1]
    assert taipan(*command, "--out", here) == 0
    assert taipan(*command, "--out", there, "--scheduler", cluster[0]) == 0
    assert there.read_bytes() == here.read_bytes()


def test_a_killed_match_leaves_no_engine_on_the_workers(cluster, tmp_path):
    trace = tmp_path / "trace"
    trace.mkdir()
    engines = fake(Trace=trace, Delay=99_000), fake(Trace=trace)
    with started_taipan(*match_arguments(tmp_path / "out", *engines, "--scheduler", cluster[0])):
        wait_until(lambda: engines_in_play(trace) == 2)
    wait_until_engines_are_gone(trace)
