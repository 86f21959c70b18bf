"""100,000 random commands with random timing: one `bestmove` for each `go`, and flat memory.

Usage: python -m benchmarks.command_storm
"""

import psutil

from tests.fuzz import fuzz
from tests.host import Host

if __name__ == "__main__":
    with Host() as host:
        host.go("depth 1")
        searches = 0
        for seed in range(10):
            searches += fuzz(host, seed, commands=10_000)
            resident = psutil.Process(host.process.pid).memory_info().rss / 2**20
            print(
                f"{10_000 * (seed + 1):,} commands, {searches:,} searches, {resident:.1f} MB",
                flush=True,
            )
