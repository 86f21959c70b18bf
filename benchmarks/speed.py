"""Speed, start-up and memory, with Stockfish measured in the same run.

Usage: python -m benchmarks.speed [perft] [search] [threads] [start] [stop] [memory]

Put a Stockfish that is built for the processor first on the PATH. A generic one flatters Taipan.
"""

import statistics
import sys
import tempfile
import time

import chess
import psutil

from benchmarks.peers import peer
from engine.bench import bench_boards
from eval import EVALUATIONS
from tests.games import KIWIPETE
from tests.host import TAIPAN, Answer, Host


def perft() -> None:
    with Host() as taipan, Host(peer("stockfish")) as stockfish:
        for name, fen, depth in [("start", chess.STARTING_FEN, 6), ("Kiwipete", KIWIPETE, 5)]:
            rounds = [[perft_speed(it, fen, depth) for it in (taipan, stockfish)] for _ in range(3)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            speeds = f"{ours / 1e6:.0f} M leaves/s, Stockfish {theirs / 1e6:.0f} M"
            print(f"perft {depth}, {name}: {speeds}: {ours / theirs:.2f}x")


def perft_speed(host: Host, fen: str, depth: int) -> float:
    host.ask(f"position fen {fen}")
    start = time.perf_counter()
    host.send(f"go perft {depth}")
    return int(host.until("Nodes searched")[-1].split()[-1]) / (time.perf_counter() - start)


def search() -> None:
    print("Stockfish:", *peer("stockfish"))
    names = ["Stockfish", *EVALUATIONS[1:]]
    hosts = [Host(peer("stockfish")), *(Host() for _ in names[1:])]
    for host, name in zip(hosts[1:], names[1:], strict=True):
        host.set("Evaluation", name)
    speeds = search_speeds(hosts)
    for name, speed in zip(names, speeds, strict=True):
        print(f"search, {name}: {speed / 1e6:.2f} M nodes/s, {speed / speeds[0]:.2f}x Stockfish")


def threads() -> None:
    for name, command in [("Taipan", TAIPAN), ("Stockfish", peer("stockfish"))]:
        hosts = [Host(command), Host(command)]
        hosts[1].set("Threads", 2)
        one, two = search_speeds(hosts)
        print(f"two threads, {name}: {two / one:.2f}x the nodes a second of one")


def search_speeds(hosts: list[Host]) -> list[float]:
    """Half a second on each bench position, taking turns, by each engine's own last report."""
    nodes, seconds = [0] * len(hosts), [0.0] * len(hosts)
    for board in bench_boards():
        for index, host in enumerate(hosts):
            host.ask("ucinewgame")
            host.send(f"position fen {board.fen()}", "go movetime 500")
            last = [info for info in host.answer().infos if "nodes" in info][-1]
            nodes[index] += last["nodes"]
            seconds[index] += last["time"] / 1000
    for host in hosts:
        host.send("quit")
    return [count / spent for count, spent in zip(nodes, seconds, strict=True)]


def start() -> None:
    with tempfile.TemporaryDirectory() as cache:
        host, launched, (uciok, readyok) = launch(cache)
        with host:
            asked = time.perf_counter()
            note = host.go("movetime 1000").notes
            move = time.perf_counter() - asked
            host.go("depth 1")
            compiled = time.perf_counter() - launched
            print(f"cold: uciok {uciok:.2f} s, readyok {readyok:.2f} s, compiled {compiled:.1f} s")
            print(f"cold: `go movetime 1000` answered in {move:.2f} s ({note})")
        starts = []
        for _ in range(9):
            host, _, seconds = launch(cache)
            with host:
                starts.append(seconds)
    uciok, readyok = map(statistics.median, zip(*starts, strict=True))
    print(f"warm, median of 9: uciok {uciok:.2f} s, readyok {readyok:.2f} s")


def launch(cache: str) -> tuple[Host, float, list[float]]:
    launched, seconds = time.perf_counter(), []
    host = Host(TAIPAN_CACHE_DIR=cache)
    for question, reply in [("uci", "uciok"), ("isready", "readyok")]:
        host.send(question)
        host.until(reply)
        seconds.append(time.perf_counter() - launched)
    return host, launched, seconds


def stop() -> None:
    for count in (1, 2):
        with Host() as host:
            host.set("Threads", count)
            delays = []
            for board in bench_boards() * 4:
                host.send(f"position fen {board.fen()}", "go infinite")
                time.sleep(0.05)
                asked = time.perf_counter()
                host.send("stop")
                host.until("bestmove")
                delays.append(1000 * (time.perf_counter() - asked))
        median, most = statistics.median(delays), max(delays)
        print(f"stop, {count} threads: median {median:.1f} ms, most {most:.1f} ms")


def memory() -> None:
    with Host() as host:
        for game in range(1, 31):
            host.send("ucinewgame")
            board = bench_boards()[game % 4]
            while not board.is_game_over() and board.halfmove_clock < 100:
                moves = " ".join(map(str, board.move_stack))
                host.send(
                    f"position fen {board.root().fen()} moves {moves}", f"go nodes {1000 + game}"
                )
                board.push_uci(Answer(host.until("bestmove")).move)
            if game in (1, 10, 30):
                resident = psutil.Process(host.process.pid).memory_info().rss / 2**20
                print(f"memory with 16 MB of hash, after game {game}: {resident:.1f} MB")


if __name__ == "__main__":
    with Host() as warming:
        warming.go("depth 1")
    for measure in (perft, search, threads, start, stop, memory):
        if measure.__name__ in sys.argv[1:] or not sys.argv[1:]:
            measure()
