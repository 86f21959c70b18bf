"""A strict UCI host for tests and benchmarks. python-chess checks all that the engine says."""

import os
import queue
import shlex
import subprocess
import sys
import threading
from pathlib import Path
from typing import NamedTuple

import chess
import psutil

ROOT = Path(__file__).parents[1]
PROGRAM = shlex.split(os.environ.get("TAIPAN_PROGRAM", ""))  # to test in place of the sources
TAIPAN = PROGRAM or [sys.executable, str(ROOT / "uci_main.py")]
IS_WINDOWS = os.name == "nt" or TAIPAN[-1].endswith(".exe")  # the engine is, perhaps under wine
PATH_SEPARATOR = ";" if IS_WINDOWS else ":"
PATIENCE = 120  # seconds; only a hang takes so long
NUMBERS = "depth seldepth multipv cp mate nodes nps hashfull tbhits time currmovenumber".split()  # noqa: SIM905


class Answer(NamedTuple):
    lines: list[str]

    @property
    def move(self):
        return self.lines[-1].split()[1]

    @property
    def infos(self):
        return [parse_info(line) for line in self.lines if line.startswith("info depth")]

    @property
    def last(self):
        return [info for info in self.infos if info.get("multipv") == 1][-1]

    @property
    def notes(self):
        return "\n".join(line for line in self.lines if line.startswith("info string"))


class Host:
    def __init__(self, command=TAIPAN, cwd=None, **environment):
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            cwd=cwd,
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.decode().rstrip("\r\n"))
        self._lines.put(None)

    def processes(self):
        """The process may be a mere launcher, with the engine as its child."""
        process = psutil.Process(self.process.pid)
        return [process, *process.children()]

    def memory(self):
        return sum(process.memory_info().rss for process in self.processes())

    def send(self, *lines):
        """Send all the lines in one write."""
        encoded = [line if isinstance(line, bytes) else line.encode() for line in lines]
        self.process.stdin.write(b"\n".join(encoded) + b"\n")
        self.process.stdin.flush()

    def until(self, wanted):
        """Read up to the first line that starts with `wanted`; with None, up to the end."""
        lines = []
        while (line := self._lines.get(timeout=PATIENCE)) is not None:
            assert "internal fault" not in line and not line.startswith("Traceback"), line
            lines.append(line)
            if wanted and (wanted(line) if callable(wanted) else line.startswith(wanted)):
                return lines
        assert wanted is None, f"the engine ended without {wanted}: {lines[-5:]}"
        return lines

    def ask(self, *lines):
        """Return what the engine says to these lines, before it is ready again."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def set(self, name, value=""):
        return "\n".join(self.ask(f"setoption name {name} value {value}"))

    def answer(self, board=None):
        answer = Answer(self.until("bestmove"))
        if board:
            check_answer(board, answer)
        return answer

    def go(self, limits, position="startpos", chess960=False):
        if position != "startpos" and not position.startswith("startpos"):
            position = f"fen {position}"
        self.send(f"position {position}", f"go {limits}")
        return self.answer(board_of(position, chess960))


def board_of(position, chess960=False):
    start, _, moves = position.partition("moves")
    fen = chess.STARTING_FEN if "startpos" in start else start.replace("fen ", "").strip()
    board = chess.Board(fen, chess960=chess960)
    for move in moves.split():
        board.push_uci(move)
    return board


def parse_info(line):
    head, _, pv = line.partition(" pv ")
    words = head.split()
    info = {word: int(words[index + 1]) for index, word in enumerate(words) if word in NUMBERS}
    info |= {"pv": pv.split(), "bound": next((w for w in words if w.endswith("bound")), None)}
    if "wdl" in words:
        info["wdl"] = [int(word) for word in words[words.index("wdl") + 1 :][:3]]
    if "currmove" in words:
        info["currmove"] = words[words.index("currmove") + 1]
    return info


def check_answer(board, answer):
    """Check what match tools demand of a search's output."""
    for info in answer.infos:
        check_line(board, info["pv"], None if info["bound"] else info.get("mate"))
    assert "cp" in answer.last or "mate" in answer.last
    if any(board.legal_moves):
        _, move, *ponder = answer.lines[-1].split()
        assert [move, *ponder[1:]] == answer.last["pv"][:2]
    else:
        assert answer.move == "0000"


def check_line(board, moves, mate=None):
    board = board.copy(stack=board.halfmove_clock)
    limit = 50 * max(2, board.halfmove_clock // 50 + 1)  # a host that plays on stops at 150
    for ply, text in enumerate(map(str, moves)):
        is_drawn = board.halfmove_clock >= limit or (
            board.halfmove_clock > 7 and board.is_repetition()
        )
        assert not (ply and is_drawn), f"{moves} goes on past a draw"
        move = board.parse_uci(text)
        assert move and board.uci(move) == text
        board.push(move)
    if mate is not None:
        assert board.is_checkmate(), f"{moves} does not end in mate"
        assert len(moves) == (2 * mate - 1 if mate > 0 else -2 * mate)
