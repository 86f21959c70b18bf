"""How fast `taipan datagen` is: self-play against the bench, and with Stockfish at depth 4.

Usage: python -m benchmarks.datagen_speed
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uci_main
from benchmarks.peers import peer
from engine.bench import bench
from eval import CLASSICAL
from eval.parameter_file import load_parameters
from lab.commands.datagen import DEFAULT_LIMITS
from lab.compiling import load_kernel
from lab.data.kernel import DATA_KERNEL
from lab.data.labelling import GAMES_IN_BATCH, labelled_game
from lab.data.players import OwnPlayer
from lab.data.position_file import POSITION

ROUNDS = 3
TEACHER_POSITIONS = 30_000


def self_play() -> None:
    """All of a worker's job is timed: openings, rules, packing and clearing the hash table."""
    player = OwnPlayer(load_parameters(CLASSICAL), DEFAULT_LIMITS)
    bench_speeds, seconds, size = [], 0.0, 0
    for batch in range(ROUNDS):
        bench_speeds.append(int(list(bench(evaluation=CLASSICAL))[-1].split()[-2]))
        began = time.perf_counter()
        for number in range(2 * GAMES_IN_BATCH * batch, 2 * GAMES_IN_BATCH * (batch + 1)):
            if number % GAMES_IN_BATCH == 0:
                player.forget()
            size += len(labelled_game(player, 1, number))
        seconds += time.perf_counter() - began
    speed, bench_speed = player.nodes / seconds, statistics.mean(bench_speeds)
    print(
        f"self-play at {DEFAULT_LIMITS}: {speed:,.0f} nodes/s, bench {bench_speed:,.0f}: "
        f"{speed / bench_speed:.0%}; {size / POSITION.itemsize / seconds:,.0f} positions/s"
    )


def teacher() -> None:
    start_up, whole = cpu_seconds(1), cpu_seconds(TEACHER_POSITIONS)
    print(
        f"Stockfish at depth 4: {TEACHER_POSITIONS / (whole - start_up):,.0f} positions a CPU "
        f"second in all processes, after {start_up:.1f} s to start"
    )


def cpu_seconds(positions: int) -> float:
    before = os.times()
    with tempfile.TemporaryDirectory() as folder:
        options = ["--engine", *peer("stockfish"), "--depth", "4", "--positions", str(positions)]
        command = [uci_main.__file__, "datagen", *options, "--out", Path(folder, "games.bin")]
        subprocess.run([sys.executable, *command], check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


if __name__ == "__main__":
    load_kernel()
    load_kernel(DATA_KERNEL)
    self_play()
    teacher()
