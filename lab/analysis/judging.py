"""Judges the moves of a game by what an engine found before and after each."""

from collections.abc import Sequence

import chess
from chess.engine import Cp, Score

from lab.analysis.chances import game_accuracy, volatility, winning_chances
from lab.analysis.results import AnalysedGame, AnalysedMove, BestLine, Judgement, Phase, ReadGame

# By lost percentage points of winning chances, the gravest first.
THRESHOLDS = {Judgement.BLUNDER: 15, Judgement.MISTAKE: 10, Judgement.INACCURACY: 5}
LONGEST_PLAIN_MATE = 5  # moves; a short search may lose sight of a longer mate that is still there
MIDDLEGAME_PIECES, ENDGAME_PIECES = 10, 6  # of both sides, without kings and pawns
UNDEVELOPED_PIECES = 4  # on a side's back rank
LAST_OPENING_MOVE = 15


def judge_game(game: ReadGame, found: Sequence[tuple[BestLine, ...]]) -> AnalysedGame:
    """Judge a game by the best lines of each of its positions, the first and last included."""
    board, phase, moves = game.start.copy(), Phase.OPENING, []
    for ply, move in enumerate(game.moves, start=1):
        best, after = found[ply - 1][0], found[ply][0].score
        phase = max(phase, phase_reached(board), key=list(Phase).index)
        loss, missed_mate = 0.0, None
        if move != best.moves[0]:  # else any change of score is the engine's second thought
            before = winning_chances(best.score, board.turn)
            loss = max(before - winning_chances(after, board.turn), 0)
            missed_mate = _missed_mate(best.score, after, board.turn, loss)
        moves.append(
            AnalysedMove(
                ply=ply,
                number=board.fullmove_number,
                colour=board.turn,
                move=move,
                san=board.san(move),
                fen=board.fen(),
                phase=phase,
                lines=found[ply - 1],
                score=after,
                loss=loss,
                judgement=judgement_of(loss) or (Judgement.INACCURACY if missed_mate else None),
                missed_mate=missed_mate,
            )
        )
        board.push(move)
    weights = volatility([winning_chances(lines[0].score) for lines in found])
    accuracy = {}
    for colour in chess.COLORS:
        own = slice(colour != game.start.turn, None, 2)
        accuracy[colour] = game_accuracy([move.loss for move in moves[own]], weights[own])
    return AnalysedGame(game, tuple(moves), accuracy)


def judgement_of(loss: float) -> Judgement | None:
    return next((judgement for judgement, least in THRESHOLDS.items() if loss >= least), None)


def phase_reached(board: chess.Board) -> Phase:
    pieces = chess.popcount(board.occupied & ~board.pawns & ~board.kings)
    if pieces <= ENDGAME_PIECES:
        return Phase.ENDGAME
    at_home = min(
        chess.popcount(board.occupied_co[chess.WHITE] & chess.BB_RANK_1),
        chess.popcount(board.occupied_co[chess.BLACK] & chess.BB_RANK_8),
    )
    is_early = board.fullmove_number <= LAST_OPENING_MOVE
    is_opening = is_early and pieces > MIDDLEGAME_PIECES and at_home >= UNDEVELOPED_PIECES
    return Phase.OPENING if is_opening else Phase.MIDDLEGAME


def _missed_mate(before: Score, after: Score, mover: chess.Color, loss: float) -> int | None:
    """Return the length of the mate that a move let go. A slower mate misses only a mate in one."""
    if mover == chess.BLACK:
        before, after = -before, -after
    length = before.mate() or 0
    if length <= 0 or (length > LONGEST_PLAIN_MATE and not judgement_of(loss)):
        return None
    still_mates = after.is_mate() and after > Cp(0)
    return None if still_mates and (length > 1 or after.mate() == 0) else length
