"""The speed and the peak memory of `taipan train`, for one epoch at 512 wide.

Usage: python -m benchmarks.train_speed POSITION_FILE [OTHER_TAIPAN...]

The programs of other installs, such as an older release, are measured in the same run.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import uci_main
from benchmarks.tune_speed import BYTES_IN_RSS_UNIT

OPTIONS = ["--width", "512", "--epochs", "1", "--batch", "16384", "--scale", "174"]
OPTIONS += ["--validation", "0.001"]  # measuring the loss is next to nothing in a long run


def measure(program: list[str], data: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        command = [*program, "train", data, *OPTIONS, "--out", str(Path(folder, "out.nnue"))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            (speed,) = (line for line in run.stdout or () if line.startswith("Positions a second"))
            peak = os.wait4(run.pid, 0)[2].ru_maxrss * BYTES_IN_RSS_UNIT
    return f"{speed.strip()}; at most {peak / 1e9:.1f} GB"


if __name__ == "__main__":
    for program in [sys.executable, uci_main.__file__], *([other] for other in sys.argv[2:]):
        print(f"{program[-1]}: {measure(program, sys.argv[1])}", flush=True)
