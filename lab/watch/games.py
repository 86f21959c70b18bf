"""The games in play, as the workers of a running match tell of them."""

import json
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import chess
import psutil

from lab.match.record import format_score
from lab.uci.search import SearchResult, UciScore
from lab.watch.notes import LOOPBACK, LiveNotes
from lab.watch.pace import Pace

SECONDS_TO_ANSWER = 2.0
CLOCK_DRIFT = 60.0  # seconds by which two readings of when a process started may differ
PLIES_OF_LINE = 10

Json = dict[str, Any]


def is_running(match_folder: Path) -> bool:
    """Tell whether a process runs the match. One that was killed leaves its note behind."""
    if not (note := LiveNotes(match_folder).read("runner")):
        return False
    try:
        runner = psutil.Process(note["pid"])
        is_same = abs(runner.create_time() - float(note["started"])) < CLOCK_DRIFT
        return is_same and runner.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, KeyError, TypeError, ValueError):
        return False


class GamesInPlay:
    def __init__(self, match_folder: Path) -> None:
        self._notes = LiveNotes(match_folder)
        self._followers: dict[str, WorkerFollower] = {}
        self._pace, self._last_asked = Pace(), 0.0
        self._games: list[Json] = []

    def look(self) -> Json:
        """Return the games, and how many seconds ago the workers told of them."""
        notes = map(self._notes.read, ["runner", *self._followers])
        pids = [note["pid"] for note in notes if "pid" in note]
        answering = sum(follower.cost for follower in self._followers.values())
        if self._pace.allows(self._last_asked, answering, pids):
            self._games, self._last_asked = self._ask(), time.monotonic()
        return {"games": self._games, "age": time.monotonic() - self._last_asked}

    def _ask(self) -> list[Json]:
        """Ask every worker for its game. One that does not answer is tried again next time."""
        workers, games = self._notes.workers(), []
        for gone in self._followers.keys() - workers:
            self._followers.pop(gone).close()
        for worker in workers:
            try:
                if worker not in self._followers:
                    self._followers[worker] = WorkerFollower(self._notes.read(worker)["port"])
                if game := self._followers[worker].look():
                    games.append({"worker": worker, **game})
            except (OSError, KeyError, ValueError):
                if follower := self._followers.pop(worker, None):
                    follower.close()
        return games


class WorkerFollower:
    """A follower keeps up with one worker's game, so that it need only be told the new moves."""

    def __init__(self, port: int) -> None:
        with socket.create_connection((LOOPBACK, port), SECONDS_TO_ANSWER) as connection:
            self._stream = connection.makefile("rwb")  # which keeps the connection open
        self._number, self._board = 0, chess.Board()
        self._plies: list[Json] = []
        self.cost = 0.0  # to the worker, in CPU seconds

    def close(self) -> None:
        with suppress(OSError):
            self._stream.close()

    def look(self) -> Json | None:
        self._stream.write(f"{self._number} {len(self._plies)}\n".encode())
        self._stream.flush()
        if not (news := json.loads(self._stream.readline())):
            return None
        self.cost = news["cost"]
        if news["number"] != self._number:
            self._number, self._plies = news["number"], []
            self._board = chess.Board(news["fen"], chess960=news["chess960"])
        for san, uci, score in news["moves"]:
            self._board.push(chess.Move.from_uci(uci))
            self._plies.append({"san": san, "score": score and format_score(UciScore(*score))})
        return {
            "number": self._number,
            "fen": news["fen"],
            "plies": self._plies,
            "sides": [self._side(*each) for each in zip(chess.COLORS, news["sides"], strict=True)],
        }

    def _side(self, colour: chess.Color, told: Json) -> Json:
        """Describe a side's search: the one under way, or else the one for its last move."""
        board, output = self._board.copy(stack=2), told.pop("output")
        if not told.pop("is_current") and board.move_stack:
            board.pop()
        if board.turn != colour and board.move_stack:
            board.pop()
        search = SearchResult.parse(output, 0)
        pv = next((it.moves for it in search.pv_reports() if it.rank == 1), [])
        return told | {
            "score": search.score and format_score(search.score),
            "depth": search.depth,
            "line": _line_in_san(board, pv[:PLIES_OF_LINE]),
        }


def _line_in_san(board: chess.Board, pv: list[str]) -> str:
    """Write a line as far as it is legal. A move may be played while a worker answers."""
    words: list[str] = []
    with suppress(ValueError):
        for uci in pv:
            number = f"{board.fullmove_number}{'.' if board.turn else '...'}\N{NO-BREAK SPACE}"
            is_numbered = board.turn or not words
            words.append((number if is_numbered else "") + board.san_and_push(board.parse_uci(uci)))
    return " ".join(words)
