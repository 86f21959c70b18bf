"""How many labels `taipan datagen` makes in a CPU second, in each of its ways.

Usage: python -m benchmarks.datagen_speed [TEACHER...]

Stockfish's own network is always tried as a teacher, and any others that are named.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import uci_main
from benchmarks.peers import peer


def cpu_seconds(options: list[str], positions: int) -> float:
    """Return the time of one whole command, with all its processes counted."""
    before = os.times()
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, uci_main.__file__, "datagen", "--concurrency", "1", *options]
        out = ["--positions", str(positions), "--out", str(Path(folder, "games.bin"))]
        subprocess.run([*command, *out], check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def report(name: str, options: list[str], positions: int) -> None:
    """A short run is taken from a long one, which leaves out compiling and starting."""
    cpu_seconds(options, 1)
    few = positions // 10
    seconds = cpu_seconds(options, few + positions) - cpu_seconds(options, few)
    print(f"{name}: {positions / seconds:,.0f} labels a CPU second", flush=True)


def main() -> None:
    (stockfish,) = peer("stockfish")
    engine = ["--engine", f'cmd="{stockfish}" option.Hash=1']
    report("Taipan with classical at 5,000 nodes", [], 2000)
    report("Stockfish at depth 4", [*engine, "--depth", "4"], 15_000)
    report("Its PV leaves", [*engine, "--depth", "1", "--lines", "16", "--skip", "4"], 150_000)
    with tempfile.TemporaryDirectory() as folder:
        export = b"export_net own.nnue\n"
        subprocess.run(stockfish, input=export, cwd=folder, check=True, capture_output=True)
        report("Its network as the teacher", ["--teacher", f"{folder}/own.nnue"], 1_500_000)
    for teacher in sys.argv[1:]:
        report(f"{teacher} as the teacher", ["--teacher", teacher], 1_000_000)


if __name__ == "__main__":
    main()
