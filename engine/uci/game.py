"""The `position` command."""

import chess

from core.errors import InputError
from core.fen import board_from_fen, legal_move


class HostGame:
    """A host repeats the whole game before each move. Only the new moves are played."""

    def __init__(self) -> None:
        self._start, self._moves = ["startpos"], list[str]()
        self._board: chess.Board | None = chess.Board()

    def set(self, words: list[str], chess960: bool) -> None:
        """Set the position. If it is refused, there is none until the next one is set."""
        lowered = [word.lower() for word in words]
        end = lowered.index("moves") if "moves" in lowered else len(words)
        start, moves = words[:end], words[end + 1 :]
        board, played, self._board = self._board, self._moves, None
        goes_on = start == self._start and moves[: len(played)] == played
        if not (board and goes_on and board.chess960 == chess960):
            board, played = board_before_moves(start, chess960), []
        for text in moves[len(played) :]:
            board.push(legal_move(board, text))
        self._board, self._start, self._moves = board, start, moves

    def board(self, chess960: bool) -> chess.Board:
        if self._board and self._board.chess960 != chess960:
            self.set([*self._start, "moves", *self._moves], chess960)
        if not self._board:
            raise InputError("there is no position, as the last one was refused")
        return self._board


def board_before_moves(words: list[str], chess960: bool) -> chess.Board:
    for index, word in enumerate(words):
        if word.lower() == "startpos":
            if words[index + 1 :]:  # probably moves, and playing on without them would be wrong
                raise InputError("expected `moves` after `startpos`")
            return chess.Board(chess960=chess960)
        if word.lower() == "fen":
            return board_from_fen(" ".join(words[index + 1 :]), chess960)
    raise InputError("expected `startpos` or `fen` after `position`")
