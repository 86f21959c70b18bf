"""An analysis as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict

import chess
from chess.engine import Score

from lab.analysis.chances import winning_chances
from lab.analysis.losses import players_of
from lab.analysis.results import AnalysedGame, AnalysedMove, Analysis, BestLine
from lab.uci.spec import EngineSpec

FORMAT = 1


def games_json(analysis: Analysis) -> str:
    content = {
        "format": FORMAT,
        "engine": analysis.engine,
        "limits": analysis.limits,
        "unfinished": analysis.unfinished,
        "games": [_game(game) for game in analysis.games],
        "players": [asdict(player) for player in players_of(analysis.games)],
    }
    return json.dumps(content, indent=2)


def position_json(board: chess.Board, lines: Sequence[BestLine], engine: EngineSpec) -> str:
    content = {
        "format": FORMAT,
        "engine": engine.name,
        "limits": str(engine.limits),
        "fen": board.fen(),
        "lines": [_line(line) for line in lines],
    }
    return json.dumps(content, indent=2)


def _game(game: AnalysedGame) -> dict[str, object]:
    source = game.source
    return {
        "white": source.player(chess.WHITE),
        "black": source.player(chess.BLACK),
        "result": source.pgn.result,
        "fen": source.start.fen(),
        "chess960": source.start.chess960,
        "accuracy": {
            chess.COLOR_NAMES[colour]: accuracy and round(accuracy, 1)
            for colour, accuracy in game.accuracy.items()
        },
        "moves": [_move(move) for move in game.moves],
    }


def _move(move: AnalysedMove) -> dict[str, object]:
    return {
        "ply": move.ply,
        "san": move.san,
        **_score(move.score),
        "best": move.best.san[0],
        "judgement": move.judgement,
        "loss": round(move.loss, 1),
        "missed_mate": move.missed_mate,
        "phase": move.phase,
        "lines": [_line(line) for line in move.lines],
    }


def _line(line: BestLine) -> dict[str, object]:
    return {**_score(line.score), "depth": line.depth, "san": line.san}


def _score(score: Score) -> dict[str, object]:
    chances = round(winning_chances(score), 1)
    return {"score": score.score(), "mate": score.mate(), "chances": chances}
