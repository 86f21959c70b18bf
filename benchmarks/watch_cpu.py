"""What watching adds to the CPU time of a match's runner: its main process and its workers.

Two runs differ by more than that, so this reads the kernel's account of each thread in one run,
and sets the threads that answer a watcher against all the others. It needs Linux.

Usage: python benchmarks/watch_cpu.py ARGUMENTS OF taipan match, WITHOUT --out AND --games
"""

import http.client
import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil

TAIPAN = [sys.executable, str(Path(__file__).parents[1] / "uci_main.py")]
SECONDS_TO_SETTLE, SECONDS_TO_MEASURE, SECONDS_BETWEEN_LOOKS = 10, 30, 1


def seconds_by_thread(processes: list[psutil.Process]) -> dict[str, float]:
    threads = (it for each in processes for it in Path(f"/proc/{each.pid}/task").iterdir())
    return {it.name: int((it / "schedstat").read_text().split()[0]) / 1e9 for it in threads}


def look(address: str, seconds: float) -> None:
    """Ask as the page does."""
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        connection.request("GET", "/state")
        if not json.load(connection.getresponse())["running"]:
            sys.exit("the match ended too soon")
        time.sleep(SECONDS_BETWEEN_LOOKS)


def measure(runner: psutil.Popen) -> None:
    address = runner.stdout.readline().split()[-1]
    time.sleep(SECONDS_TO_SETTLE)
    workers = [it for it in runner.children() if "--multiprocessing-fork" in it.cmdline()]
    (server,) = (it for it in runner.children() if "watch" in it.cmdline())
    unwatched = seconds_by_thread([runner, *workers])
    look(address, 3)
    before, server_before = seconds_by_thread([runner, *workers]), sum(server.cpu_times()[:2])
    look(address, SECONDS_TO_MEASURE)
    after, server_after = seconds_by_thread([runner, *workers]), sum(server.cpu_times()[:2])
    spent = {thread: seconds - before.get(thread, 0) for thread, seconds in after.items()}
    answering = sum(seconds for thread, seconds in spent.items() if thread not in unwatched)
    playing = sum(spent.values()) - answering
    print(f"In {SECONDS_TO_MEASURE} s, with {len(workers)} games at once:")
    print(f"The runner: {playing:.3f} CPU seconds, and {answering:.4f} more to answer the watcher")
    print(f"That adds {answering / playing:.1%}")
    print(f"The server, in a process of its own: {server_after - server_before:.2f} CPU seconds")


def main() -> None:
    with tempfile.TemporaryDirectory() as out:
        command = [*TAIPAN, "match", *sys.argv[1:], "--games", "10000", "--out", out, "--watch"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with psutil.Popen(command, text=True, **pipes) as runner:
            try:
                measure(runner)
            finally:
                runner.send_signal(signal.SIGINT)
                runner.communicate()


if __name__ == "__main__":
    main()
