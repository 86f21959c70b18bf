import chess
import pytest

from core.convert import from_chess_move, position_of
from eval import EVALUATIONS
from eval.breakdown import break_down
from eval.choice import load_model
from eval.parameter_file import parse_parameters
from eval.plain import plain_score
from eval.pst import pst_change, pst_sum
from eval.scorer import Scorer
from eval.terms import TERMS
from tests.games import random_boards, random_game

pytestmark = pytest.mark.usefixtures("kernel")

BOARDS = random_boards(25)


def evaluation(name):
    return Scorer(load_model(name))


@pytest.mark.parametrize("name", EVALUATIONS)
def test_swapping_the_colors_negates_the_score(name):
    score = evaluation(name).score
    assert [score(board.mirror()) for board in BOARDS] == [-score(board) for board in BOARDS]


@pytest.mark.parametrize("name", EVALUATIONS)
def test_the_terms_add_up_to_the_total(name):
    scorer = evaluation(name)
    for board in BOARDS[::4]:
        breakdown = break_down(scorer, board)
        shares = {key: share.blended for key, share in breakdown.terms.items()}
        network = shares.pop("network.beyond_the_terms", 0)
        assert sum(shares.values()) * breakdown.scale + network == pytest.approx(
            breakdown.total, abs=2.5
        )


def test_material_is_the_schoolbook_count():
    values, score = {"p": 100, "n": 300, "b": 300, "r": 500, "q": 900}, evaluation("material").score
    for board in BOARDS:
        count = board.board_fen().count
        assert score(board) == sum(v * (count(p.upper()) - count(p)) for p, v in values.items())


def test_compiled_tables_equal_plain_python():
    pst = evaluation("pst")
    assert all(pst.score(board) == plain_score(pst.parameters, board) for board in BOARDS)


def test_a_table_reads_like_a_diagram():
    diagram = [[0] * 8 for _ in range(8)]
    diagram[0][1] = 77  # b8
    score = Scorer(
        parse_parameters(f"format=1\n[pst.knight]\nmiddlegame={diagram}\nendgame={diagram}")
    ).score
    assert score(chess.Board("1N2k3/8/8/8/8/8/8/4K3 w - - 0 1")) == 77
    assert score(chess.Board("4k3/8/8/8/8/8/8/1n2K3 w - - 0 1")) == -77


@pytest.mark.parametrize("chess960", [False, True])
def test_the_incremental_sum_equals_the_one_from_scratch(chess960):
    evaluator = evaluation("pst").evaluator
    for seed in range(25):
        running = None
        for board, move in random_game(seed, chess960):
            pos = position_of(board)
            from_scratch = pst_sum(evaluator, pos)
            assert running in (None, from_scratch)
            running = from_scratch + pst_change(evaluator, pos, from_chess_move(pos, move))


@pytest.mark.parametrize(
    ("key", "fen", "expected"),
    [
        ("pawns.isolated", "4k3/pp6/8/8/8/8/P1P2PP1/4K3 w", 2),
        ("pawns.doubled", "4k3/p7/8/8/2P5/2P5/2P5/4K3 w", 2),
        ("pawns.backward", "4k3/8/8/2p5/2P5/1P6/8/4K3 w", 1),
        ("pawns.supported", "4k3/8/8/4P3/3P4/2P5/8/4K3 w", 2),
        ("pawns.phalanx", "4k3/8/8/8/3PP3/8/P7/4K3 w", 2),
        ("passed.rank", "4k3/p7/8/1P4P1/6P1/3P4/8/4K3 w", 2),
        ("passed.blocked", "3nk3/3P4/8/8/8/7P/8/4K3 b", 1),
        ("passed.unstoppable", "8/8/8/P3k3/8/8/8/4K3 w", 1),
        ("passed.unstoppable", "8/8/8/P3k3/8/8/8/4K3 b", 0),
        ("pieces.bishop_pair", "2b1k3/p7/8/8/8/8/8/2B1KB2 w", 1),
        ("pieces.outpost", "4k3/7p/8/3N2N1/4PP2/8/8/4K3 w", 1),
        ("pieces.rook_open_file", "4k3/p7/8/8/8/8/7P/R2RK2R w", 1),
        ("pieces.rook_half_open_file", "4k3/p7/8/8/8/8/7P/R2RK2R w", 1),
        ("pieces.pinned", "4k3/4n3/8/8/8/8/8/3KR3 w", -1),
        ("threats.by_pawn", "4k3/8/2n1r3/3P4/8/8/8/K7 w", 2),
        ("threats.hanging", "4k3/8/n7/8/8/8/8/R3K3 w", 1),
        ("king.safe_check", "6k1/5ppp/8/8/8/8/8/R3K3 w", 1),
        ("king.safe_check", "1r4k1/5ppp/8/8/8/8/5PPP/R5K1 w", 0),
        ("tempo.to_move", "4k3/p7/8/8/8/8/P7/4K3 b", -1),
        ("endings.bare_king", "4k3/8/8/8/8/8/8/1NB1K3 w", 1),
        ("endings.bare_king", "4k3/8/8/8/8/8/8/1N2K1N1 w", 0),
        ("endings.edge", "k7/8/8/8/8/8/8/1NB1K3 w", 3 * 6),
        ("endings.edge", "k7/8/1R6/8/8/8/8/4K3 w", 3 * 6 + 64 - 2),
        ("endings.edge", "7k/8/8/8/3R4/8/8/K7 w", 3 * 6 + 64 - 16),
        ("endings.edge", "K7/8/8/4r3/8/8/8/7k b", -(3 * 6 + 64 - 12)),
        ("endings.approach", "k7/8/8/8/8/8/8/KR6 w", 14 - 7),
        ("endings.approach", "k7/8/2N5/8/8/8/8/KB6 w", 14 - 7 + 7 - 2),
        ("endings.corner", "7k/8/8/8/8/8/8/1NB1K3 w", 7),
        ("endings.corner", "k7/8/8/8/8/8/8/1NB1K3 w", 0),
    ],
)
def test_a_term_counts_what_its_name_says(key, fen, expected):
    classical, (term,) = evaluation("classical"), [term for term in TERMS if term.key == key]
    classical.score(chess.Board(fen))
    assert sum(classical.evaluator.coefficients[index] for index in term.indices) == expected


def test_mobility_is_indexed_by_the_number_of_useful_squares():
    classical, (term,) = evaluation("classical"), [t for t in TERMS if t.key == "mobility.knight"]
    classical.score(chess.Board("4k3/8/8/8/p7/8/8/N3K3 w"))  # the pawn guards b3, which leaves c2
    assert [classical.evaluator.coefficients[index] for index in term.indices][:3] == [0, 1, 0]


@pytest.mark.parametrize(
    ("fen", "most"),
    [
        ("4k3/8/8/8/8/8/8/1N2K1N1 w", 0.1),
        ("4k3/8/4b3/8/8/8/8/R3K3 w", 0.2),
        ("7k/8/8/7P/8/8/8/1B2K3 w", 0),
        ("4k3/8/4b3/8/1P1P4/8/8/2B1K3 w", 0.5),
    ],
)
def test_drawish_endings_are_scaled_down(fen, most):
    scorer = evaluation("classical")
    assert break_down(scorer, chess.Board(fen)).scale <= most
    assert break_down(scorer, chess.Board("7k/8/8/7P/8/8/8/2B1K3 w")).scale == 1  # the right bishop
