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


def watch(runner: psutil.Popen) -> tuple[float, float]:
    """CPU seconds of the main process and of its workers, as last seen before they ended."""
    seconds = {}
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
    return seconds.pop(runner.pid), sum(seconds.values())


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, str(ENTRY_POINT), "match", *sys.argv[1:], "--out", out]
        main_process, workers = watch(psutil.Popen(command, stdout=subprocess.DEVNULL))
        pgn = Path(out, "games.pgn").read_text(encoding="utf-8")
    moves = pgn.count("{") - pgn.count("{book")
    print(f"{moves:,} moves; CPU seconds: {main_process:.1f} main process, {workers:.1f} workers")
    print(f"{1000 * (main_process + workers) / moves:.3f} ms a move, with start-up and the report")


if __name__ == "__main__":
    main()
