"""Reads the games that are to be analysed."""

import difflib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import chess

from core.errors import InputError
from lab.analysis.results import ReadGame
from lab.formats.pgn import PgnGame, play_through, read_games, starting_board
from lab.formats.skips import Skips


def read_playable(paths: Sequence[Path], chess960: bool, player: str | None) -> list[ReadGame]:
    """Read all games, or one player's. Bad ones get a warning, and a file of no others an error."""
    games: list[ReadGame] = []
    for path in paths:
        skips, earlier = Skips(path, "games skipped"), len(games)
        for pgn in read_games(path):
            try:
                games.append(_replay(len(games) + 1, pgn, chess960))
            except ValueError as error:
                skips.add(pgn.line, error)
        if len(games) == earlier:
            raise skips.refusal("there are no games in it")
        skips.warn()
    return games if player is None else _games_of(player, games)


def _replay(number: int, pgn: PgnGame, chess960: bool) -> ReadGame:
    start = starting_board(replace(pgn, tags=pgn.tags | {"variant": "960"}) if chess960 else pgn)
    moves = tuple(play_through(start.copy(), pgn.move_words()))
    if not moves:
        raise ValueError("the game has no moves")
    return ReadGame(number, pgn, start, moves)


def _games_of(player: str, games: list[ReadGame]) -> list[ReadGame]:
    own = [
        game
        for game in games
        if player.casefold() in (game.player(colour).casefold() for colour in chess.COLORS)
    ]
    if not own:
        names = {game.player(colour) for game in games for colour in chess.COLORS}
        similar = [name for name in sorted(names) if player.casefold() in name.casefold()]
        similar += difflib.get_close_matches(player, names, n=1)
        hint = f"; did you mean {similar[0]!r}?" if similar else ""
        raise InputError(f"{player!r} plays in none of the games{hint}")
    return [replace(game, number=number) for number, game in enumerate(own, start=1)]
