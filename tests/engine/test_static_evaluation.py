import chess
import chess.variant
import pytest

from engine import Engine

ROOK_UP = "4k3/pppp4/8/8/8/8/PPPP4/R3K3 {} - - 0 1"


@pytest.mark.parametrize("evaluation", ["material", "classical", "nnue"])
def test_the_static_evaluation_is_for_the_side_to_move(kernel, evaluation):
    engine = Engine(evaluation=evaluation)
    whites, blacks = (chess.Board(ROOK_UP.format(side)) for side in "wb")
    assert engine.evaluate(whites) > 300 and engine.evaluate(blacks) < -300
    assert engine.evaluate(whites.mirror()) == engine.evaluate(whites)


def test_it_follows_the_engines_evaluation_and_searches_nothing(engine):
    hanging_queen = chess.Board("rnb1kbnr/pppp1ppp/8/4p3/7q/5N2/PPPPPPPP/RNBQKB1R w KQkq - 0 1")
    engine.evaluate(hanging_queen)
    engine.set_evaluation("material")
    assert engine.evaluate(hanging_queen) == 0


def test_a_fortress_scores_nothing(engine):
    assert engine.evaluate(chess.Board("8/8/4k3/1p1p1p1p/1P1P1P1P/8/3BK3/8 w - - 0 1")) == 0


def test_what_is_no_position_is_refused(engine):
    with pytest.raises(TypeError, match=r"chess\.Board"):
        engine.evaluate(chess.STARTING_FEN)
    for board in (chess.Board(None), chess.variant.AtomicBoard()):
        with pytest.raises(ValueError, match=r"0 kings|variant"):
            engine.evaluate(board)
