"""A played game as PGN, in the conventions of fastchess and Cute Chess."""

import re
from datetime import date

import chess

from lab.formats.pgn_export import exported_game
from lab.match.referee import GameSpec, PlayedGame, PlayedMove
from lab.uci.limits import GoLimits
from lab.uci.search import UciScore

UNSAFE_IN_COMMENT = re.compile(r"[{}\x00-\x1f\x7f-\x9f]")


def pgn_of(game_spec: GameSpec, game: PlayedGame) -> str:
    return exported_game(_tags(game_spec, game), _movetext(game_spec, game))


def format_score(score: UciScore) -> str:
    """Write a score in pawns, or in plies to mate."""
    if score.mate is not None:
        return f"+M{2 * score.mate - 1}" if score.mate > 0 else f"-M{-2 * score.mate}"
    return f"{score.centipawns / 100:+.2f}" if score.centipawns else "0.00"


def _tags(game_spec: GameSpec, game: PlayedGame) -> dict[str, str]:
    tags = {
        "Event": "Taipan match",
        "Site": "?",
        "Date": date.today().strftime("%Y.%m.%d"),
        "Round": str((game_spec.number + 1) // 2),
        "White": game_spec.white.name,
        "Black": game_spec.black.name,
        "Result": game.outcome.result,
        "TaipanGame": str(game_spec.number),
    }
    if game_spec.rules.chess960:
        tags["Variant"] = "Chess960"
    if game_spec.rules.chess960 or game_spec.opening.fen != chess.STARTING_FEN:
        tags |= {"SetUp": "1", "FEN": game_spec.opening.fen}
    white, black = _time_control(game_spec.white.limits), _time_control(game_spec.black.limits)
    tags["TimeControl"] = white if white == black else "?"
    if white != black:
        tags |= {"WhiteTimeControl": white, "BlackTimeControl": black}
    whites_first_ply = _first_ply(game_spec) % 2
    return tags | {
        "PlyCount": str(len(game.moves)),
        "Termination": game.outcome.termination,
        "Ending": game.outcome.ending,
        "WhiteNodes": str(sum(move.nodes for move in game.moves[whites_first_ply::2])),
        "BlackNodes": str(sum(move.nodes for move in game.moves[1 - whites_first_ply :: 2])),
    }


def _time_control(limits: GoLimits) -> str:
    if limits.movetime:
        return f"{limits.movetime / 1000:g}/move"
    return str(limits.clock or "-")


def _first_ply(game_spec: GameSpec) -> int:
    _, turn, *_, move_number = game_spec.opening.fen.split()
    return 2 * (int(move_number) - 1) + (turn == "b")


def _movetext(game_spec: GameSpec, game: PlayedGame) -> list[str]:
    reason = UNSAFE_IN_COMMENT.sub(" ", game.outcome.reason)
    words: list[str] = []
    for ply, move in enumerate(game.moves, _first_ply(game_spec)):
        number = f"{ply // 2 + 1}. " if ply % 2 == 0 else "" if words else f"{ply // 2 + 1}... "
        is_last = len(words) == len(game.moves) - 1
        comment = f"{_comment(move)}, {reason}" if is_last else _comment(move)
        words.append(f"{number}{move.san} {{{comment}}}")
    return [*(words or [f"{{{reason}}}"]), game.outcome.result]


def _comment(move: PlayedMove) -> str:
    if move.seconds is None:
        return "book"
    if move.score is None:
        return f"{move.seconds:.3f}s"
    return f"{format_score(move.score)}/{move.depth} {move.seconds:.3f}s"
