import chess
import pytest

from core.convert import position_of
from core.fen import board_from_fen
from core.perft import leaves_by_move
from tests.games import KIWIPETE

pytestmark = pytest.mark.usefixtures("kernel")

MOST_LEAVES = 1_500_000
PUBLISHED = {
    chess.STARTING_FEN: [20, 400, 8902, 197_281, 4_865_609, 119_060_324],
    KIWIPETE: [48, 2039, 97_862, 4_085_603],
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -": [14, 191, 2812, 43_238, 674_624, 11_030_083],
    "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -": [6, 264, 9467, 422_333],
    "rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8": [44, 1486, 62_379, 2_103_487],
    "r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - -": [46, 2079, 89_890],
}


def perft(fen, depth, chess960=False):
    return sum(n for _, n in leaves_by_move(position_of(board_from_fen(fen, chess960)), depth))


@pytest.mark.parametrize("fen", PUBLISHED)
def test_standard_positions(fen):
    counts = PUBLISHED[fen]
    assert [perft(fen, depth + 1) for depth in range(len(counts))] == counts


@pytest.mark.parametrize("suite", ["standard", "chess960"])
def test_suites(test_data, suite):
    lines = (test_data / "perft" / f"{suite}.epd").read_text().strip().splitlines()
    assert len(lines) > 100
    for line in lines:
        fen, *fields = line.split(";")
        counts = [tuple(map(int, field.strip()[1:].split())) for field in fields if field.strip()]
        depth, leaves = max([count for count in counts if count[1] <= MOST_LEAVES] or [min(counts)])
        assert perft(fen, depth, suite == "chess960") == leaves, line


@pytest.mark.parametrize("chess960", [False, True])
def test_no_castling_with_a_rook_that_shields_the_king(chess960):
    assert perft("4k3/8/8/8/8/8/8/rR2K1N1 w Q - 0 1", 1, chess960) == 11
