"""The page of `taipan analyse`."""

import chess

from lab.analysis import wording
from lab.analysis.as_pgn import annotated_game
from lab.analysis.chances import winning_chances
from lab.analysis.judging import judgement_of
from lab.analysis.losses import main_players
from lab.analysis.results import AnalysedGame, AnalysedMove, Analysis
from lab.report.page import packed, render_page

PLIES_OF_LINE = 10


def analysis_page(analysis: Analysis) -> str:
    games, players = analysis.games, main_players(analysis)
    return render_page(
        "analysis.html",
        title=f"{len(games):,} games" if games[1:] else wording.title(games[0]),
        method=wording.method(analysis),
        weaknesses=[wording.weakness(player) for player in players],
        tables=[wording.player_table(player) for player in players],
        listing=wording.games_table(games),
        games=[packed(_game(game, analysis)) for game in games],
    )


def _game(game: AnalysedGame, analysis: Analysis) -> dict[str, object]:
    source, asked = game.source, (analysis.player or "").casefold()
    sides = [it for it in chess.COLORS if asked in ("", source.player(it).casefold())]
    table = wording.game_table(game)
    return {
        "number": source.number,
        "title": wording.title(game),
        "fen": source.start.fen(),
        "flipped": sides == [chess.BLACK],
        "chances": round(winning_chances(game.moves[0].best.score), 1),
        "table": list(zip(table.headers, *table.rows, strict=True)),
        "plies": [_ply(move) for move in game.moves],
        "exercises": [
            _exercise(move, source.start.chess960)
            for move in game.moves
            if move.judgement and move.colour in sides
        ],
        "pgn": annotated_game(game, f"{analysis.engine}, {analysis.limits}"),
    }


def _ply(move: AnalysedMove) -> dict[str, object]:
    is_best = move.move == move.best.moves[0]
    return {
        "san": move.san,
        "glyph": move.judgement.glyph if move.judgement else "",
        "kind": move.judgement,
        "chances": round(winning_chances(move.score), 1),
        "note": wording.turning_point(move)
        if move.judgement
        else f"{move.label}: {wording.score_text(move.score)}",
        "bestLine": None if is_best else move.best.san[:PLIES_OF_LINE],
        "bestScore": wording.score_text(move.best.score),
    }


def _exercise(move: AnalysedMove, chess960: bool) -> dict[str, object]:
    """Any mate solves an exercise, and so does any line that would not have been judged itself."""
    board = chess.Board(move.fen, chess960=chess960)
    legal = {it.uci(): board.san(it) for it in board.legal_moves}
    most = winning_chances(move.best.score, move.colour)
    good = [
        line.san[0]
        for line in move.lines
        if not judgement_of(most - winning_chances(line.score, move.colour))
        and (line.score == move.best.score or not move.missed_mate)
    ]
    return {
        "ply": move.ply,
        "label": move.label,
        "verdict": f"{move.judgement}, misses mate" if move.missed_mate else move.judgement,
        "legal": legal,
        "solutions": [
            san for san in legal.values() if san != move.san and (san in good or "#" in san)
        ],
    }
