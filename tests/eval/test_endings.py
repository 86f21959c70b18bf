import random

import chess
import chess.syzygy
import pytest

from eval.choice import load_model
from eval.endings import STEPS_FOR_A_STAGE
from eval.scorer import Scorer
from eval.terms import BARE_KING_APPROACH
from tests.games import random_ending

pytestmark = pytest.mark.usefixtures("kernel")


def test_king_and_pawn_score_nothing_just_where_the_tables_say_draw(test_data):
    chance, classical = random.Random(1), Scorer(load_model("classical"))
    with chess.syzygy.open_tablebase(test_data / "syzygy") as tablebase:
        for ending in ["KPvK", "KvKP"] * 2000:
            board = random_ending(chance, ending)
            classical.score(board)
            scale = classical.evaluator.scales[not board.pieces(chess.PAWN, chess.WHITE)]
            assert (scale == 0) == (tablebase.probe_wdl(board) == 0), board.fen()


@pytest.mark.parametrize("evaluation", ["classical", "nnue"])
def test_more_material_never_scores_less_against_a_bare_king(evaluation):
    chance, scorer = random.Random(2), Scorer(load_model(evaluation))
    for _ in range(2000):
        mating, extra = chance.choice(["Q", "R", "BN", "BN", "RBN", "QQR"]), chance.choice("PNBRQ")
        board = random_ending(chance, f"K{mating}{extra}vK")
        sign, kind = 1 if board.turn else -1, chess.Piece.from_symbol(extra).piece_type
        more = sign * scorer.score(board)
        board.remove_piece_at(board.pieces(kind, board.turn).pop())
        if board.is_valid() and not board.has_insufficient_material(board.turn):
            assert sign * scorer.score(board) < more, (board.fen(), extra)


@pytest.mark.parametrize("evaluation", ["classical", "nnue"])
def test_a_queen_against_a_rook_gains_nothing_by_giving_a_piece_away(evaluation):
    chance, scorer = random.Random(4), Scorer(load_model(evaluation))
    for _ in range(500):
        extra = chance.choice("PNBRQ")
        board = random_ending(chance, f"KQ{extra}vKR")
        sign, kind = 1 if board.turn else -1, chess.Piece.from_symbol(extra).piece_type
        more = sign * scorer.score(board)
        board.remove_piece_at(board.pieces(kind, board.turn).pop())
        if board.is_valid():
            assert sign * scorer.score(board) < more, (board.fen(), extra)


def test_queen_against_rook_rises_as_the_tables_distance_falls(test_data):
    chance, classical = random.Random(3), Scorer(load_model("classical"))
    with chess.syzygy.open_tablebase(test_data / "syzygy") as tablebase:
        for ending in ["KQvKR", "KRvKQ"] * 300:
            board = random_ending(chance, ending)
            score, counts = classical.score(board), classical.evaluator.coefficients
            dtz = tablebase.probe_dtz(board) * (1 if ending == "KQvKR" else -1)
            stage = abs(counts[BARE_KING_APPROACH]) // STEPS_FOR_A_STAGE
            assert (score != 0) == (stage > 0) == (dtz > 0), board.fen()
            if dtz > 0:  # the tables may round by a ply
                assert abs(4 * (16 - stage) - dtz) <= 4, board.fen()
