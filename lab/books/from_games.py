"""Counting how often, and how successfully, each opening move was played."""

from collections import Counter

import chess

from core.fen import board_from_fen
from lab.books.polyglot import BookMove, book_move
from lab.match.positions import parse_move
from lab.stats.pgn import PgnGame

HALF_POINTS_FOR_WHITE = {"1-0": 2, "0-1": 0}  # a game without a result counts as a draw
STANDARD_NAMES = ("", "standard", "chess", "normal", "from position")
CHESS960_NAMES = ("chess960", "chess 960", "fischerandom", "fischerrandom", "fischer random")


class MoveTally:
    """Its size grows with the number of different moves, not with the number of games."""

    def __init__(self, plies: int) -> None:
        self._plies = plies
        self._games = Counter[BookMove]()
        self._half_points = Counter[BookMove]()

    def add(self, game: PgnGame) -> None:
        """Raises ValueError, and counts nothing, if the opening cannot be played through."""
        board, played = starting_board(game), {}
        for_white = HALF_POINTS_FOR_WHITE.get(game.result, 1)
        for word in game.move_words()[: self._plies]:
            move = parse_move(board, word)
            played[book_move(board, move)] = for_white if board.turn else 2 - for_white
            board.push(move)
        if not played:
            raise ValueError("no moves")
        self._games.update(played.keys())
        self._half_points.update(played)

    def weights(self, min_games: int) -> dict[BookMove, int]:
        """Two for each win and one for each draw. A move that only ever lost is left out."""
        scored = self._half_points.items()
        return {
            move: points for move, points in scored if points and self._games[move] >= min_games
        }


def starting_board(game: PgnGame) -> chess.Board:
    variant = game.tags.get("variant", "").lower()
    if variant not in STANDARD_NAMES + CHESS960_NAMES:
        raise ValueError(f"the variant {variant!r} is not chess")
    return board_from_fen(game.tags.get("fen") or chess.STARTING_FEN, variant in CHESS960_NAMES)
