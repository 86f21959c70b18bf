import chess
import pytest

from core.errors import InputError
from core.fen import board_from_fen


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("4k3/8/8/8/8/8/8/8 w - - 0 1", "White has 0 kings"),
        ("4k2k/8/8/8/8/8/8/K7 w - - 0 1", "Black has 2 kings"),
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "not to move is in check"),
        ("8/8/8/8/8/8/8/Kk6 w - - 0 1", "not to move is in check"),
        ("P3k3/8/8/8/8/8/8/K7 w - - 0 1", "back rank"),
        ("QQQQQQBk/Q6B/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", "White has 2. pieces"),
        ("4k3/8/8/8/8/8/K7 w - - 0 1", "8 rows"),
        ("4k3/8/8/8/8/8/8/K7", "2 to 6 fields"),
        ("", "2 to 6 fields"),
    ],
)
def test_refused_with_the_cause(fen, cause):
    with pytest.raises(InputError, match=cause):
        board_from_fen(fen)


@pytest.mark.parametrize(
    "rest", ["w", "w - -", "w - - 0", "w - - 0 0", "w KQkq e6 0 1", " w  -\t-"]
)
def test_short_forms_and_unusable_rights(rest):
    board = board_from_fen(f"4k3/8/8/4p3/8/8/8/4K3 {rest}")
    assert board.fen(en_passant="fen") == "4k3/8/8/4p3/8/8/8/4K3 w - - 0 1"


@pytest.mark.parametrize("rank_5", ["3P4", "3Pn3", "3PP3"])
def test_en_passant_needs_a_pawn_to_capture(rank_5):
    assert board_from_fen(f"4k3/8/8/{rank_5}/8/8/8/4K3 w - e6").ep_square is None
    assert board_from_fen("4k3/8/8/3Pp3/8/8/8/4K3 w - e6").ep_square == chess.E6
