"""Counting how often, and how successfully, each opening move was played."""

from collections import Counter

from lab.books.polyglot import BookMove, book_move
from lab.formats.pgn import WHITES_HALF_POINTS, PgnGame, play_through, starting_board


class MoveTally:
    """Counts opening moves, in memory that grows with the different moves and not the games."""

    def __init__(self, plies: int) -> None:
        self._plies = plies
        self._games = Counter[BookMove]()
        self._half_points = Counter[BookMove]()

    def add(self, game: PgnGame) -> None:
        """Count a game's opening. If it cannot be played, raise ValueError and count nothing."""
        board, played = starting_board(game), {}
        for_white = WHITES_HALF_POINTS.get(game.result, 1)  # an unfinished game counts as a draw
        for move in play_through(board, game.move_words()[: self._plies]):
            played[book_move(board, move)] = for_white if board.turn else 2 - for_white
        if not played:
            raise ValueError("no moves")
        self._games.update(played.keys())
        self._half_points.update(played)

    def weights(self, min_games: int) -> dict[BookMove, int]:
        """Give a move two for each win and one for each draw. One that only lost is left out."""
        scored = self._half_points.items()
        return {
            move: points for move, points in scored if points and self._games[move] >= min_games
        }
