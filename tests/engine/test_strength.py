import itertools

import chess
import pytest

from engine import Engine, Limits
from engine.strength import HIGHEST_ELO, LOWEST_ELO, RUNGS, level_for
from tests.games import KIWIPETE, random_boards

pytestmark = pytest.mark.usefixtures("kernel")

FREE_QUEEN = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3"
GUARDED_PAWN = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"


def choices(elo, fen):
    """The level's move with each of many seeds."""
    engine, moves = Engine(hash_mb=1), []
    for seed in range(400):
        engine.set_strength(elo, seed)
        moves.append(engine.search(chess.Board(fen), Limits(depth=50)).move.uci())
    return moves


def test_a_higher_level_is_better_in_every_way():
    levels = [level_for(elo) for elo in range(LOWEST_ELO, HIGHEST_ELO + 1)]
    for low, high in itertools.pairwise(levels):
        assert low.nodes <= high.nodes and low.noise >= high.noise
        assert low.carelessness >= high.carelessness
    for rung in RUNGS:
        assert level_for(rung.elo) == pytest.approx(rung)
    with pytest.raises(ValueError, match=f"from {LOWEST_ELO} to {HIGHEST_ELO}"):
        level_for(LOWEST_ELO - 1)


def test_a_beginner_is_greedy_and_careless_but_not_random():
    assert set(choices(LOWEST_ELO, FREE_QUEEN)) == {"f3h4"}
    assert 12 <= choices(LOWEST_ELO, GUARDED_PAWN).count("f3e5") <= 200
    assert "f3e5" not in choices(2000, GUARDED_PAWN)


def test_a_level_plays_alike_whatever_the_evaluation_the_threads_and_the_clock():
    plain, other = Engine(), Engine(evaluation="material", threads=2)
    for engine in (plain, other):
        engine.set_strength(1900)
    for board in random_boards(2, every=20):
        first = plain.search(board, Limits(movetime_ms=10**6))
        second = other.search(board, Limits(clock_ms=10**8))
        assert first.move == second.move and first.nodes <= 3000
        assert board.legal_moves.count() == 1 or first.lines == second.lines


def test_the_options_limit_the_engine_only_while_the_limit_is_on(host):
    def answer():
        host.ask("ucinewgame")
        last = host.go("depth 10", KIWIPETE).last
        return last["nodes"], last["cp"], last["pv"]

    full = answer()
    assert host.set("UCI_Elo", 2000) == "" and answer() == full
    assert host.set("UCI_LimitStrength", "true") == ""
    assert answer()[0] == level_for(2000).nodes
    assert "error" in host.set("UCI_Elo", HIGHEST_ELO + 1)
    assert host.set("UCI_LimitStrength", "false") == "" and answer() == full


@pytest.mark.parametrize("elo", [1500, None])
def test_a_club_player_and_the_network_know_the_basic_mates(elo):
    engine, defender = Engine(hash_mb=1), Engine(hash_mb=1, evaluation="classical")
    engine.set_strength(elo)
    for piece in "QR":
        board = chess.Board(f"8/8/8/4k3/8/8/8/3{piece}K3 w - - 0 1")
        while not board.is_game_over(claim_draw=True):
            board.push((engine if board.turn else defender).search(board, Limits(nodes=2000)).move)
        assert board.is_checkmate(), piece


def test_a_search_for_mate_is_not_limited_and_each_line_gets_its_own_nodes():
    engine = Engine()
    engine.set_strength(LOWEST_ELO)
    board = chess.Board("r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1")
    assert engine.search(board, Limits(mate=2)).lines[0].mate == 2
    engine.set_strength(HIGHEST_ELO)
    engine.multipv = 3
    nodes = engine.search(chess.Board(), Limits(depth=50)).nodes
    assert 0 <= nodes - 3 * RUNGS[-1].nodes < 10  # a few moves may be made as the search unwinds
