"""Time and memory of `taipan stats` on a large file, made by repeating the games of a match.

Usage: python benchmarks/stats_speed.py MATCH.pgn GAMES [ARGUMENTS OF taipan stats]
"""

import itertools
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ENTRY_POINT = Path(__file__).parents[1] / "uci_main.py"
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def main() -> None:
    source, count, *options = sys.argv[1:]
    games = re.split(r"(?=\[Event )", Path(source).read_text(encoding="utf-8"))[1:]
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder, "games.pgn")
        with large.open("w", encoding="utf-8") as file:
            file.writelines(itertools.islice(itertools.cycle(games), int(count)))
        started = time.perf_counter()
        subprocess.run([sys.executable, ENTRY_POINT, "stats", large, *options], check=True)
        seconds = time.perf_counter() - started
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / MAXRSS_PER_MB
        print(f"{large.stat().st_size / 2**20:.0f} MB read in {seconds:.1f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    main()
