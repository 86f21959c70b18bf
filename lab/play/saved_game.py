"""Reads an unfinished game, so that it can go on as it was played."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import chess

from core.errors import InputError
from engine.strength import HIGHEST_ELO, LOWEST_ELO
from lab.formats.movetext import seconds_on_the_clock
from lab.formats.pgn import PgnGame, play_through, read_games, starting_board
from lab.play.clock import ChessClock
from lab.play.scoresheet import DEPTH_TAG, MOVETIME_TAG, Terms
from lab.uci.limits import TimeControl


@dataclass(frozen=True)
class SavedGame:
    board: chess.Board
    terms: Terms
    clock: ChessClock | None = None


def read_saved_game(path: Path) -> SavedGame:
    """Read the last game of a file. Raises InputError if that cannot go on."""
    if not (last := deque(read_games(path), maxlen=1)):
        raise InputError(f"{path}: there are no games in it")
    game = last[0]
    try:
        if game.result != "*":
            raise ValueError(f"the game has ended {game.result}; taipan analyse goes through it")
        board = starting_board(game)
        plies = len(list(play_through(board, game.move_words())))
    except ValueError as error:
        raise InputError(f"{path}:{game.line}: {error}") from None
    return SavedGame(board, _terms(game, board), _clock(game, plies))


def _terms(game: PgnGame, board: chess.Board) -> Terms:
    """In a game that Taipan did not play, the player has the side to move."""
    sides = [it for it in ("white", "black") if game.tags.get(it, "").startswith("Taipan")]
    if len(sides) != 1:
        return Terms(board.turn)
    elo, depth, movetime = (
        int(value) if (value := game.tags.get(tag.lower(), "")[:9]).isdecimal() else None
        for tag in (f"{sides[0]}elo", DEPTH_TAG, MOVETIME_TAG)
    )
    return Terms(
        sides == ["black"], elo and min(max(elo, LOWEST_ELO), HIGHEST_ELO), depth, movetime
    )


def _clock(game: PgnGame, plies: int) -> ChessClock | None:
    with suppress(InputError):  # the tag is ? or -, or has several periods
        control = TimeControl.parse(game.tags.get("timecontrol", ""))
        clock = ChessClock(control)
        remarks = game.annotated_moves().remarks
        for remark in (remarks + [None] * plies)[:plies]:
            seconds = seconds_on_the_clock(remark)
            clock.readings.append(clock.movers_seconds() if seconds is None else seconds)
        return clock
    return None
