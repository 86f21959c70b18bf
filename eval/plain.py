"""Material and piece-square tables in plain Python, for when the compiled code is not there."""

import chess

from eval.evaluator import OPENING_PHASE, taper
from eval.parameter_file import Parameters
from eval.terms import MATERIAL, PIECE_SQUARE

PHASE_BY_KIND = {chess.KNIGHT: 1, chess.BISHOP: 1, chess.ROOK: 2, chess.QUEEN: 4}


def plain_score(parameters: Parameters, board: chess.Board) -> int:
    """Return centipawns from White's side, by material and piece-square tables alone."""
    middlegame = endgame = phase = 0
    for square, piece in board.piece_map().items():
        sign, kind = 1 if piece.color == chess.WHITE else -1, piece.piece_type
        in_diagram = chess.square_mirror(square) if piece.color == chess.WHITE else square
        weights = [PIECE_SQUARE + 64 * (kind - chess.PAWN) + in_diagram]
        if kind != chess.KING:
            weights.append(MATERIAL + kind - chess.PAWN)
        for weight in weights:
            middlegame += sign * parameters.middlegame[weight]
            endgame += sign * parameters.endgame[weight]
        phase += PHASE_BY_KIND.get(kind, 0)
    return taper(middlegame, endgame, min(phase, OPENING_PHASE))
