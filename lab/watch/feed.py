"""The running match's side of watching: it answers when asked, and otherwise does nothing.

Each local worker has a thread that sleeps on a loopback port, and tells of the game in play.
Whoever plays a move never writes to a watcher, and so can never wait for one.
"""

import functools
import json
import os
import socketserver
import threading
import time
from contextlib import suppress
from pathlib import Path

import chess

from lab.jobs.workspace import Workspace
from lab.match.referee import GameSpec, PlayedGame, Referee, Seat, play_game
from lab.watch.notes import LOOPBACK, LiveNotes

QUESTION_BYTES = 64  # a watcher asks again only when it has the answer
OUTPUT_TOLD = 1200  # characters, up to an engine's last line of moves


def play_in_view(match_folder: Path, workspace: Workspace, game_spec: GameSpec) -> PlayedGame:
    """Play a game as `play_game` does, where watchers can ask about it."""
    feed = _feed_of_this_worker(match_folder)
    try:
        return play_game(workspace, game_spec, functools.partial(feed.show, game_spec))
    finally:
        feed.hide()


class Feed:
    """A feed tells of the game that one worker plays."""

    _game: tuple[GameSpec, Referee] | None = None

    def show(self, game_spec: GameSpec, referee: Referee) -> None:
        self._game = game_spec, referee

    def hide(self) -> None:
        self._game = None

    def news(self, known_game: int, known_plies: int) -> dict[str, object] | None:
        """Describe the game, without the moves that the watcher has already."""
        if not (game := self._game):
            return None
        game_spec, referee = game
        new_moves = referee.moves[known_plies if known_game == game_spec.number else 0 :]
        return {
            "cost": time.thread_time(),  # of all answers to this watcher
            "number": game_spec.number,
            "fen": game_spec.opening.fen,
            "chess960": game_spec.rules.chess960,
            "moves": [(move.san, move.uci, move.score) for move in new_moves],
            "sides": [
                _side(game_spec.white.name, referee.seats[chess.WHITE]),
                _side(game_spec.black.name, referee.seats[chess.BLACK]),
            ],
        }


def _side(name: str, seat: Seat) -> dict[str, object]:
    thinking, output = seat.engine.search_so_far() if seat.is_thinking else (None, "")
    is_current = " pv " in output
    output = output if is_current else seat.last_output
    end = output.find("\n", output.rfind(" pv ")) + 1
    return {
        "name": name,
        "left": seat.clock.seconds_left(),
        "thinking": thinking,
        "is_current": is_current,
        "output": output[max(end - OUTPUT_TOLD, 0) : end],
    }


@functools.cache
def _feed_of_this_worker(match_folder: Path) -> Feed:
    feed = Feed()

    class Answerer(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, ValueError):  # a watcher that is gone, or no watcher at all
                while question := self.request.recv(QUESTION_BYTES):
                    known_game, known_plies = map(int, question.split())
                    news = json.dumps(feed.news(known_game, known_plies))
                    self.request.sendall(f"{news}\n".encode())

    with suppress(OSError):  # a match is played even where it cannot be watched
        server = socketserver.ThreadingTCPServer((LOOPBACK, 0), Answerer)
        # With no interval to poll at, the thread does not wake until somebody connects.
        threading.Thread(target=server.serve_forever, args=(None,), daemon=True).start()
        pid, port = os.getpid(), server.server_address[1]
        LiveNotes(match_folder).leave(f"worker-{pid}", pid=pid, port=port)
    return feed
