"""The CPU time and peak memory of a command, on copies of a file and on ten times as many.

Usage: python -m benchmarks.reading_speed FILE COPIES COMMAND [ARGUMENTS]
The command reads the joined copies, and runs in a temporary folder: `... convert out.bin --force`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import uci_main

BYTES_IN_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(source: Path, copies: int, command: str, arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder, source.name)
        with joined.open("wb") as file:
            file.writelines([source.read_bytes()] * copies)
        words = [sys.executable, uci_main.__file__, command, joined, *arguments]
        process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("the command failed")
        print(
            f"{joined.stat().st_size / 1e6:,.1f} MB: {usage.ru_utime + usage.ru_stime:.1f} s, "
            f"peak {usage.ru_maxrss * BYTES_IN_RSS_UNIT / 1e6:,.0f} MB",
            flush=True,
        )


if __name__ == "__main__":
    file, copies, command, *arguments = sys.argv[1:]
    for factor in (1, 10):
        measure(Path(file), factor * int(copies), command, arguments)
