"""The time and memory that `taipan tune` takes on a position file, and on ten copies of it.

Usage: python -m benchmarks.tune_speed POSITION_FILE [OPTIONS OF taipan tune]
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import uci_main
from lab.compiling import load_kernel
from lab.data.kernel import DATA_KERNEL

BYTES_IN_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(data: list[str], options: list[str]) -> None:
    """Time one run. Its peak memory is that of the largest so far, so the runs must grow."""
    with tempfile.TemporaryDirectory() as folder:
        command = [uci_main.__file__, "tune", *data, *options, "--out", Path(folder, "out.toml")]
        began = time.perf_counter()
        output = subprocess.check_output([sys.executable, *command], text=True)
        seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * BYTES_IN_RSS_UNIT
    facts = [line for line in output.splitlines() if line.startswith(("Positions", "Steps"))]
    print(f"{seconds:.1f} s, {peak / 1e6:,.0f} MB; {'; '.join(facts)}", flush=True)


if __name__ == "__main__":
    load_kernel(DATA_KERNEL)
    for copies in (1, 10):
        measure([sys.argv[1]] * copies, sys.argv[2:])
