"""The match runner's own CPU time a move: its main process and workers, without the engines.

Usage: python benchmarks/runner_cpu.py ARGUMENTS OF taipan match, WITHOUT --out
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ENTRY_POINT = Path(__file__).parents[1] / "uci_main.py"


def watch(runner: psutil.Popen) -> float:
    """Return the CPU seconds of the main process and its workers, as they were last seen."""
    seconds: dict[int, float] = {}
    while runner.poll() is None:
        with suppress(psutil.Error):
            workers = [
                each for each in runner.children() if "multiprocessing" in str(each.cmdline())
            ]
            for process in [runner, *workers]:
                seconds[process.pid] = sum(process.cpu_times()[:2])
        time.sleep(0.1)
    if runner.returncode:
        sys.exit("the match failed")
    return sum(seconds.values())


def measure(*extra_arguments: str) -> tuple[float, int]:
    """Return the runner's CPU seconds in one match, and the moves that the engines made."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, str(ENTRY_POINT), "match", *sys.argv[1:], *extra_arguments]
        seconds = watch(psutil.Popen([*command, "--out", out], stdout=subprocess.DEVNULL))
        pgn = Path(out, "games.pgn").read_text(encoding="utf-8")
    return seconds, pgn.count("{") - pgn.count("{book")


def main() -> None:
    short_seconds, short_moves = measure("--games", "4")
    seconds, moves = measure()
    per_move = (seconds - short_seconds) / (moves - short_moves)
    print(f"{moves:,} moves in {seconds:.1f} CPU seconds: {1000 * seconds / moves:.3f} ms a move")
    print(f"Beyond a match of 4 games ({short_seconds:.1f} s): {1000 * per_move:.3f} ms a move")


if __name__ == "__main__":
    main()
