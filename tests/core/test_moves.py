"""The compiled rules against python-chess."""

from collections import Counter

import chess
import pytest

from core.convert import earlier_keys, from_chess_move, legal_moves, position_of, to_chess_move
from core.exchange import see_at_least
from core.jit.records import memory_of
from core.legality import is_legal
from core.make_move import likely_key_after, make_move
from core.moves import CASTLING, EN_PASSANT, PROMOTION, flag_of
from core.position import Position, has_insufficient_material
from tests.games import KIWIPETE, random_boards, random_game

pytestmark = pytest.mark.usefixtures("kernel")


@pytest.mark.parametrize("chess960", [False, True])
def test_random_games(chess960):
    """The whole record, with its keys, is the same whether played into or set up afresh."""
    flags, position_by_key = Counter(), {}
    for seed in range(40):
        pos = None
        for board, move in random_game(seed, chess960):
            fresh = position_of(board)
            assert memory_of(pos or fresh) == memory_of(fresh), board.fen()
            generated = [to_chess_move(move, chess960).uci() for move in legal_moves(fresh)]
            assert sorted(generated) == sorted(map(str, board.legal_moves)), board.fen()
            assert fresh.checkers == int(board.checkers())
            assert has_insufficient_material(fresh) == board.is_insufficient_material()
            assert position_by_key.setdefault(fresh.key, board.epd()) == board.epd()
            pos = Position()
            make_move(fresh, from_chess_move(fresh, move), pos)
            flags[flag_of(from_chess_move(fresh, move))] += 1
    assert len(set(position_by_key.values())) == len(position_by_key)
    assert all(flags[flag] >= 5 for flag in (CASTLING, EN_PASSANT, *range(PROMOTION, 8)))


def test_the_likely_key_is_right_unless_the_move_is_special_or_changes_a_right():
    checked = Counter()
    for seed in range(5):
        for board, move in random_game(seed, False):
            pos, after = position_of(board), board.copy(stack=False)
            after.push(move)
            is_en_passant_open = board.has_legal_en_passant() or after.has_legal_en_passant()
            keeps_rights = after.castling_rights == board.castling_rights
            if keeps_rights and not is_en_passant_open and not move.promotion:
                assert likely_key_after(pos, from_chess_move(pos, move)) == position_of(after).key
                checked[board.is_capture(move)] += 1
    assert min(checked[True], checked[False]) >= 50


@pytest.mark.parametrize(
    "fen",
    [
        KIWIPETE,
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 b kq - 0 1",
        "8/8/8/2k5/2pPp3/8/8/2R1K3 b - d3 0 1",
        "4k3/8/8/8/1b6/8/4r3/R3K2R w KQ - 0 1",
        "1r2k1r1/1P6/8/8/8/8/8/RK5R w HAgb - 0 1",
    ],
)
def test_is_legal_judges_every_16_bit_number(fen):
    pos = position_of(chess.Board(fen, chess960=True))
    assert [move for move in range(1 << 16) if is_legal(pos, move)] == sorted(legal_moves(pos))


def test_is_legal_judges_the_moves_of_other_positions():
    positions = [position_of(board) for board in random_boards(6, chess960=True)]
    all_moves = {move for pos in positions for move in legal_moves(pos)}
    for pos in positions:
        assert {move for move in all_moves if is_legal(pos, move)} == set(legal_moves(pos))


def test_an_en_passant_capture_that_a_pin_forbids_is_not_hashed():
    board = chess.Board("8/8/8/8/k3p2R/8/3P4/4K3 w - - 0 1")
    before, played = position_of(board), Position()
    make_move(before, from_chess_move(before, chess.Move.from_uci("d2d4")), played)
    assert played.key == position_of(chess.Board("8/8/8/8/k2Pp2R/8/8/4K3 b - - 0 1")).key


def test_earlier_keys_go_back_to_the_last_pawn_move_or_null_move():
    board, keys = chess.Board(), []
    for san in ["e4", "e5", "Nf3", "Nf6", "Be2", "Be7", "O-O", "--", "Re1", "Nc6"]:
        keys.append(position_of(board).key)
        board.push_san(san)
        if san == "O-O":
            assert earlier_keys(board) == keys[2:]
    assert earlier_keys(board) == keys[-2:]


def test_exchange_suite(test_data):
    checked = 0
    for line in (test_data / "suites" / "see.epd").read_text().splitlines():
        fen, san, value = (field.strip() for field in line.split(";")[:3])
        board = chess.Board(fen)
        try:
            move = board.parse_san(san)
        except chess.AmbiguousMoveError:
            continue
        pawns = (
            chess.BB_KING_ATTACKS[move.to_square]
            & board.pawns
            & ~chess.BB_SQUARES[move.from_square]
        )
        if pawns and chess.BB_SQUARES[move.to_square] & chess.BB_BACKRANKS:
            continue  # a promotion by the recapture, which the estimate does not see
        pos = position_of(board)
        encoded = from_chess_move(pos, move)
        assert see_at_least(pos, encoded, int(value)), line
        assert not see_at_least(pos, encoded, int(value) + 1), line
        checked += 1
    assert checked > 60
