"""Start-up and speed of built programs, beside those of the sources in this environment.

Usage: python -m benchmarks.programs PROGRAM...
"""

import statistics
import sys
import time

from engine.bench import BENCH_DEPTH, bench_boards
from tests.host import TAIPAN, Host

ROUNDS = 5


def seconds_to_readyok(command: list[str]) -> float:
    launched = time.perf_counter()
    with Host(command) as host:
        host.ask("uci")  # which waits for `readyok`
        seconds = time.perf_counter() - launched
        host.send("quit")  # a one-file program cleans up only then
        host.process.wait()
    return seconds


def cpu_seconds(host: Host) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in host.processes()))


def speeds_of_one_round(commands: list[list[str]]) -> list[float]:
    """Let the engines take turns at each position, so that a change of load hits them alike."""
    hosts, nodes = [Host(it) for it in commands], 0
    for host in hosts:
        host.ask()
    before = list(map(cpu_seconds, hosts))
    for board in bench_boards():
        counts = {host.go(f"depth {BENCH_DEPTH}", board.fen()).last["nodes"] for host in hosts}
        assert len(counts) == 1, "the programs search differently"
        nodes += counts.pop()
    speeds = [nodes / (cpu_seconds(it) - start) for it, start in zip(hosts, before, strict=True)]
    for host in hosts:
        host.send("quit")
        host.process.wait()
    return speeds


if __name__ == "__main__":
    with Host() as warming:
        warming.go("depth 1")
    commands = [TAIPAN, *([program] for program in sys.argv[1:])]
    starts = [[seconds_to_readyok(command) for _ in range(ROUNDS)] for command in commands]
    rounds = [speeds_of_one_round(commands) for _ in range(ROUNDS)]
    for index, command in enumerate(commands):
        shares = sorted(100 * speeds[index] / speeds[0] for speeds in rounds)
        print(
            f"{command[-1]}: readyok in {starts[index][0]:.2f} s at first, "
            f"median {statistics.median(starts[index]):.2f} s; "
            f"{statistics.median(speeds[index] for speeds in rounds):,.0f} nodes a CPU second, "
            f"{statistics.median(shares):.1f}% ({shares[0]:.1f} to {shares[-1]:.1f})"
        )
