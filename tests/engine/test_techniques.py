"""Each family of the search's techniques, seen at work in the compiled search.

The bench signature shows that play has changed, and these tests which technique is broken. They
mostly use the classical evaluation, so a new network leaves them alone.
"""

import chess
import pytest

from core.bitboards import PAWN, WHITE
from core.convert import from_chess_move, legal_moves, position_of, to_chess_move
from core.jit.records import zero
from core.moves import NO_MOVE, add_move, from_to
from engine import Engine, Limits
from engine.bench import bench_boards
from engine.deepening import Variation, aspiration_search, deepen, set_root
from engine.search.alphabeta import search_root
from engine.search.correction import slot_of
from engine.search.extensions import singular_extension
from engine.search.history import HISTORY_LIMIT, update_history_on_re_search, with_gravity
from engine.search.node import piece_to_of
from engine.search.scores import (
    EXACT,
    INFINITE,
    LOWER_BOUND,
    MAX_PLY,
    NO_SCORE,
    UPPER_BOUND,
    is_win,
)
from engine.search.transposition import entry_bound, entry_depth, new_entry, probe, store, tt_key_of

pytestmark = pytest.mark.usefixtures("kernel")

NO_NULL_MOVES = MAX_PLY  # as a `null_move_min_ply`


class Trial:
    """A fresh worker on one position, with some tunables changed."""

    def __init__(self, fen, evaluation="classical", **tunables):
        self.engine = Engine(hash_mb=1, evaluation=evaluation)
        for name, value in tunables.items():
            assert hasattr(self.engine.tunables, name)
            setattr(self.engine.tunables, name, value)
        (self.worker,) = self.engine.ready_workers()
        self.set_position(fen)

    def set_position(self, fen):
        self.board = chess.Board(fen)
        self.pos = position_of(self.board)

    def move(self, uci):
        return from_chess_move(self.pos, chess.Move.from_uci(uci))

    def moves(self, ucis):
        """These moves, or all."""
        return [self.move(uci) for uci in ucis.split()] or legal_moves(self.pos)

    def search(self, depth, alpha=-INFINITE, beta=INFINITE, moves=""):
        """One call of the search, over these root moves or all. The first named is tried first."""
        set_root(self.worker, self.pos, [])
        chosen = self.moves(moves)
        self.worker.root.first_move = chosen[0] if moves else NO_MOVE
        for move in chosen:
            add_move(self.worker.root.moves, move)
        return search_root(self.worker, depth, alpha, beta)

    def nodes_to_depth(self, depth, moves=""):
        set_root(self.worker, self.pos, [])
        list(deepen(self.worker, dict.fromkeys(self.moves(moves), 0), depth))
        return self.worker.nodes

    def first_tried(self):
        """With beta so low, the first move fails high. The root has no TT move or killer."""
        self.search(1, -20_001, -20_000)
        return to_chess_move(self.worker.stack[0].pv[0], chess960=False).uci()

    def position_after(self, moves):
        board = self.board.copy()
        for uci in moves.split():
            board.push_uci(uci)
        return position_of(board)

    def depth_searched_after(self, moves):
        return entry_depth(probe(self.worker.tt, tt_key(self.position_after(moves))))


def tt_key(pos):
    return tt_key_of(pos.key, pos.halfmove_clock)


def nodes_of_some_positions(**tunables):
    return sum(Trial(board.fen(), **tunables).nodes_to_depth(10) for board in bench_boards()[:8])


@pytest.fixture(scope="module")
def usual_nodes(kernel):
    return nodes_of_some_positions()


# Histories.

QUIET_HISTORIES = "butterfly", "continuation", "pawn"
QUEEN_ATTACKED = "6k1/5ppp/8/2p5/3Q4/8/5PPP/6K1 w - - 0 1"
TWO_CAPTURES = "6k1/5ppp/4p3/3p4/p2Q4/8/5PPP/6K1 w - - 0 1"  # the pawn on d5 is guarded


def test_a_quiet_move_that_fails_high_gains_history_and_one_tried_before_it_loses():
    trial = Trial(QUEEN_ATTACKED, history_bonus_by_eval_gain=0)
    root, history = trial.worker.stack[0], trial.worker.history
    root.last_piece_to, root.piece_to_2_back, root.piece_to_4_back = earlier = [100, 200, 300]
    assert trial.search(1, -1, 0, "h2h3 d4d2") >= 0
    for uci, sign in [("d4d2", 1), ("h2h3", -1)]:
        move = trial.move(uci)
        assert sign * sum(history.butterfly[WHITE][from_to(move)]) > 0
        by_earlier_move = [row[piece_to_of(trial.pos, move)] for row in history.continuation]
        assert [index for index, value in enumerate(by_earlier_move) if value] == earlier
        assert all(sign * by_earlier_move[index] > 0 for index in earlier)
        assert sign * sum(row[piece_to_of(trial.pos, move)] for row in history.pawn) > 0


def test_a_capture_that_fails_high_gains_history_and_one_tried_before_it_loses():
    trial = Trial(TWO_CAPTURES)
    assert trial.search(1, -1, 0, "d4d5 d4a4") >= 0
    good, bad = (piece_to_of(trial.pos, trial.move(uci)) for uci in ("d4a4", "d4d5"))
    assert trial.worker.history.capture[good][PAWN] > 0 > trial.worker.history.capture[bad][PAWN]


def test_a_capture_gains_history_if_the_opponent_then_fails_low():
    gains = []
    for bonus in 0, 800:
        trial = Trial(TWO_CAPTURES, history_fail_low_capture_bonus=bonus, razoring_margin=20_000)
        assert trial.search(2, -1, 0, "d4a4") >= 0
        gains.append(trial.worker.history.capture[piece_to_of(trial.pos, trial.move("d4a4"))][PAWN])
    assert gains[0] < gains[1]


@pytest.mark.parametrize("kept", QUIET_HISTORIES)
@pytest.mark.parametrize("uci", ["a2a3", "g1h3"])
def test_each_history_brings_a_quiet_move_to_the_front(uci, kept):
    trial = Trial(chess.STARTING_FEN, history_bonus_by_eval_gain=0)
    trial.search(1, -501, -500, uci)
    for forgotten in QUIET_HISTORIES:
        if forgotten != kept:
            zero(getattr(trial.worker.history, forgotten))
    assert trial.first_tried() == uci


def test_the_move_of_a_tt_cutoff_gains_history():
    trial = trial_with_tt_move(chess.STARTING_FEN, "e2e4", "a7a6", 500, depth=10)
    assert trial.search(3, -1, 0, "e2e4") == -500
    child = trial.worker.stack[1]
    reply = piece_to_of(child.pos, from_chess_move(child.pos, chess.Move.from_uci("a7a6")))
    assert trial.worker.history.continuation[child.last_piece_to][reply] > 0


def test_a_move_that_is_searched_again_gains_history():
    trial = Trial(chess.STARTING_FEN)
    set_root(trial.worker, trial.pos, [])
    root, move = trial.worker.stack[0], trial.move("e2e4")
    update_history_on_re_search(trial.worker, root, move, 3)
    assert trial.worker.history.continuation[root.last_piece_to][piece_to_of(root.pos, move)] > 0


def test_without_history_a_piece_that_a_pawn_attacks_is_moved_first():
    assert Trial("6k1/5ppp/1p6/2p5/3N4/8/5PPP/6K1 w - - 0 1").first_tried().startswith("d4")


def test_history_fades_from_one_search_to_the_next():
    trial = Trial(chess.STARTING_FEN, history_kept=64)
    by_threats = trial.worker.history.butterfly[WHITE][from_to(trial.move("e2e4"))]
    by_threats[0], by_threats[3] = 4000, -4000
    trial.engine.search(chess.Board(QUEEN_ATTACKED), Limits(depth=1))
    assert (by_threats[0], by_threats[3]) == (1000, -1000)


@pytest.mark.parametrize("sign", [1, -1])
def test_gravity_keeps_a_history_within_its_limit(sign):
    value = 0
    for _ in range(100):
        value = with_gravity(value, sign * 2000)
    assert 0.99 * HISTORY_LIMIT < sign * value <= HISTORY_LIMIT


# Correction history.

A_KNIGHT_UP = chess.STARTING_FEN.replace("rnbq", "r1bq")


@pytest.mark.parametrize(
    ("fen", "move", "sign"),
    [
        ("r3k3/7p/8/1N6/8/8/5PPP/6K1 b - - 0 1", "h7h6", 1),  # the knight will fork
        ("7k/8/8/8/8/1p6/p7/6KN b - - 0 1", "b3b2", -1),  # nothing stops the pawns
    ],
)
def test_correction_history_moves_the_evaluation_toward_what_the_search_found(fen, move, sign):
    trial = Trial(fen)
    trial.search(4, moves=move)
    trial.board.push_uci(move)
    trial.set_position(trial.board.fen())
    trial.search(1)
    root = trial.worker.stack[0]
    assert sign * (root.static_eval - root.raw_eval) > 0


@pytest.mark.parametrize(
    ("other", "is_alike"),
    [
        ("1n2k3/p7/8/8/8/8/P7/1BN1K3 w", False),
        ("1n2k3/p7/8/8/8/P7/8/1NB1K3 w", True),
        ("4k3/p7/2n5/8/8/8/P7/1NB1K3 w", True),
    ],
    ids=["pieces swapped", "pawn moved", "their piece moved"],
)
def test_the_non_pawn_correction_goes_by_one_sides_pieces(other, is_alike):
    slots = []
    for trial in Trial("1n2k3/p7/8/8/8/8/P7/1NB1K3 w"), Trial(other):
        set_root(trial.worker, trial.pos, [])
        slots.append(slot_of(trial.worker.stack[0], WHITE))
    assert (slots[0] == slots[1]) == is_alike


def test_a_known_win_is_not_corrected():
    trial = Trial("8/8/8/4k3/8/8/8/1BB1K3 w - - 0 1")
    for correction in trial.worker.history.correction[0]:
        correction.by_side[WHITE] = HISTORY_LIMIT
    trial.search(1)
    assert trial.worker.stack[0].static_eval == trial.worker.stack[0].raw_eval


def test_a_networks_lead_counts_for_more_with_pieces_on_the_board():
    for fen, sign in (A_KNIGHT_UP, 1), ("4k3/ppp5/8/8/8/8/PPP5/1N2K3 w", -1):
        trial = Trial(fen, "nnue", network_scale=1024)
        trial.search(1)
        root = trial.worker.stack[0]
        assert sign * (root.static_eval - root.raw_eval) > 0


@pytest.mark.parametrize(("evaluation", "ratio"), [("nnue", 1.5), ("classical", 1)])
def test_network_scale_scales_only_a_network(evaluation, ratio):
    low, high = (
        Trial(A_KNIGHT_UP, evaluation, network_scale=scale, material_scaling=0).search(1)
        for scale in (800, 1200)
    )
    assert high == pytest.approx(ratio * low, rel=0.02) and low > 200


# Quiescence search.


def test_quiescence_stores_no_exact_score():
    trial = Trial(QUEEN_ATTACKED)
    assert trial.search(1, moves="h2h3") < 0
    assert entry_bound(probe(trial.worker.tt, tt_key(trial.position_after("h2h3")))) == UPPER_BOUND


def test_a_futile_capture_raises_the_bound_by_its_margin():
    fen = "6k1/5ppp/8/2p5/3P4/8/Q4PPP/6K1 w"
    narrow, wide = (
        Trial(fen, quiescence_futility_margin=it).search(1, 0, 1, "h2h3") for it in (100, 250)
    )
    assert narrow - wide == 150


# Draws.


def test_shuffling_does_not_find_the_entries_from_long_before():
    early, late = (chess.STARTING_FEN.replace("0 1", f"{clock} 30") for clock in (2, 40))
    trial = Trial(early)
    trial.search(5, moves="g1f3")
    assert trial.depth_searched_after("g1f3") > 0
    trial.set_position(late)
    assert trial.depth_searched_after("g1f3") == 0


def test_a_perpetual_check_is_seen_a_ply_before_it_repeats():
    trial = Trial("7k/6p1/8/8/8/rr6/q4PPP/3Q2K1 w - - 0 1", reverse_futility_depth=0)
    assert trial.search(5, -1, 0, "d1h5") == 0


# Null-move pruning and zugzwang.


def test_a_side_that_is_ahead_even_after_passing_has_no_move_searched():
    a_queen_down = chess.STARTING_FEN.replace("RNBQ", "RNB1")
    usual, without = (Trial(a_queen_down, reverse_futility_depth=0) for _ in range(2))
    without.worker.null_move_min_ply = NO_NULL_MOVES
    assert all(trial.search(8, -1, 0, "e2e4 d2d4") < 0 for trial in (usual, without))
    assert usual.depth_searched_after("d2d4") == 0 < without.depth_searched_after("d2d4")


def test_a_side_with_only_pawns_never_passes():
    usual, without = (Trial("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1") for _ in range(2))
    without.worker.null_move_min_ply = NO_NULL_MOVES
    assert usual.nodes_to_depth(10) == without.nodes_to_depth(10)


def test_the_verification_search_finds_a_zugzwang_that_the_null_move_hides():
    """After Ra6, Black is safe if it may pass, and is mated after any move."""
    fen, depth = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 20
    only_null_move = {"reverse_futility_depth": 0}
    verified = Trial(fen, **only_null_move)
    unverified = Trial(fen, **only_null_move, null_move_verification_depth=100)
    assert is_win(verified.search(depth, 2000, 2001, "a1a7 a1a6"))  # the second leads to a cut node
    assert unverified.search(depth, 2000, 2001, "a1a7 a1a6") <= 2000


def test_razoring_does_not_miss_a_mate_that_captures_a_pawn():
    trial = Trial("rn3rk1/ppp2ppp/2q5/6NQ/8/8/5PPP/6K1 b - - 0 1")
    assert is_win(-trial.search(2, -1, 0, "a7a6"))


# Singular extension and multi-cut.

QUEEN_TRADE = "rnbqkb1r/ppp2ppp/5n2/4p3/4P3/5N2/PPP2PPP/RNBQKB1R w KQkq - 0 5"


def trial_with_tt_move(fen, root_move, tt_move, score, depth, **tunables):
    """The position after the root move has an entry that is just too shallow for a TT cutoff."""
    trial = Trial(fen, **tunables)
    pos = trial.position_after(root_move)
    move = from_chess_move(pos, chess.Move.from_uci(tt_move))
    store(trial.worker.tt, tt_key(pos), new_entry(move, score, NO_SCORE, depth - 2, LOWER_BOUND, 1))
    return trial


@pytest.mark.parametrize(
    ("fen", "root_move", "tt_move", "extension"),
    [
        ("3qk3/4pppp/8/8/8/8/4PPPP/3QK3 w - - 0 1", "d1d8", "e8d8", 1),
        (chess.STARTING_FEN, "e2e4", "e7e5", 0),
    ],
)
def test_only_a_singular_move_is_extended(fen, root_move, tt_move, extension):
    depth, plain = 8, {"shallow_singular_margin": 5000, "alpha_reduction_depth": 0}
    trial = trial_with_tt_move(fen, root_move, tt_move, -200, depth, **plain)
    trial.search(depth, moves=root_move)
    without = trial_with_tt_move(fen, root_move, tt_move, -200, depth, singular_depth=100, **plain)
    without.search(depth, moves=root_move)
    line = f"{root_move} {tt_move}"
    assert trial.depth_searched_after(line) == without.depth_searched_after(line) + extension


@pytest.mark.parametrize(
    ("depth", "gap", "plies"), [(9, 5, 1), (9, 15, 2), (9, 25, 3), (10, 25, 1)]
)
def test_a_wider_gap_extends_more_but_not_at_the_roots_depth(depth, gap, plies):
    trial = Trial(chess.STARTING_FEN, double_extension_margin=10, triple_extension_margin=20)
    set_root(trial.worker, trial.pos, [])
    trial.worker.root.depth = 10
    entry = new_entry(trial.move("e2e4"), 0, NO_SCORE, depth, LOWER_BOUND, 0)
    assert singular_extension(trial.worker, 0, entry, depth, gap, False) == plies


def test_extensions_do_not_explode_where_all_moves_but_one_are_known_draws():
    trial = Trial("k7/1p6/8/P1K5/8/4B3/8/8 w - - 0 1", "nnue")
    assert trial.nodes_to_depth(16) < 1_000_000  # ten million, if double extensions had no limit


def test_multi_cut_ends_a_node_where_a_second_move_reaches_beta():
    depth, tt_score, beta = 9, -300, -500
    unpruned = {"reverse_futility_depth": 0, "tt_probcut_margin": 2000}
    trial = trial_with_tt_move(chess.STARTING_FEN, "e2e4", "e7e5", tt_score, depth, **unpruned)
    trial.worker.null_move_min_ply = NO_NULL_MOVES
    assert beta <= -trial.search(depth, -beta, 1 - beta, "e2e4") < tt_score
    assert trial.depth_searched_after("e2e4 e7e5") == 0


# Reductions.


def test_late_move_reductions_save_nodes(usual_nodes):
    assert nodes_of_some_positions(lmr_base=0, lmr_growth=0) > 1.5 * usual_nodes


def test_a_late_move_is_searched_less_deeply_unless_it_beats_the_best():
    depth = 7
    trial = Trial(chess.STARTING_FEN, reverse_futility_depth=0, lmr_base=4096)
    trial.worker.null_move_min_ply = NO_NULL_MOVES
    assert trial.search(depth, 300, 301, "e2e4 a2a3 h2h3") <= 300
    third, second = sorted(map(trial.depth_searched_after, ["a2a3", "h2h3"]))
    assert 0 < third < second  # the root reduces from its third move on

    trial = Trial(QUEEN_ATTACKED, lmr_base=4096)
    trial.worker.history.butterfly[WHITE][from_to(trial.move("g2g3"))][0] = HISTORY_LIMIT
    assert trial.search(depth, -1, 0, "h2h3 g2g3 d4d2") >= 0
    assert trial.worker.root.move_number == 3
    assert trial.depth_searched_after("d4d2") >= second


def test_a_node_without_a_tt_move_is_reduced_by_a_ply():
    depth, trial, searched = 5, Trial(chess.STARTING_FEN, alpha_reduction_depth=0), []
    for _ in range(2):  # the first search leaves a TT move for the second
        trial.search(depth, moves="e2e4")
        searched.append(trial.depth_searched_after("e2e4"))
    assert searched == [depth - 2, depth - 1]


def test_the_moves_after_one_that_raises_alpha_are_reduced_by_a_ply():
    usual, without = (Trial(chess.STARTING_FEN, alpha_reduction_depth=it) for it in (13, 0))
    for trial in usual, without:
        trial.search(5, moves="e2e4")
    assert usual.depth_searched_after("e2e4") < without.depth_searched_after("e2e4")


@pytest.mark.parametrize(
    ("fen", "is_reduced"),
    [(chess.STARTING_FEN, True), ("1r2k3/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", False)],
)
def test_a_fail_high_at_the_root_is_searched_less_deeply_unless_it_is_a_known_win(fen, is_reduced):
    depth, trial = 6, Trial(fen)
    score = trial.search(depth)
    too_low = Variation((trial.worker.stack[0].pv[0],), score - 200, EXACT, depth - 1, 0)
    searches = aspiration_search(trial.worker, depth, too_low)
    assert next(searches).bound == LOWER_BOUND
    next(searches)
    assert trial.worker.root.depth == depth - is_reduced


def test_the_root_is_stored_unless_moves_were_left_out():
    trial = Trial(chess.STARTING_FEN)
    trial.nodes_to_depth(5, moves="a2a3")
    assert trial.depth_searched_after("") == 0
    trial.nodes_to_depth(5)
    assert trial.depth_searched_after("") >= 4


# Pruning by the static evaluation.


@pytest.mark.parametrize(
    "switched_off",
    [
        {"reverse_futility_depth": 0},
        {"futility_margin": 20_000, "late_move_pruning_count": 1000},
        {"see_quiet_margin": 20_000, "see_noisy_margin": 20_000, "see_check_margin": 20_000},
    ],
    ids=["reverse futility", "futility and late move", "SEE"],
)
def test_pruning_saves_nodes(usual_nodes, switched_off):
    assert nodes_of_some_positions(**switched_off) > 1.05 * usual_nodes
