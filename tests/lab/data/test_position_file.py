import ctypes
import random
from collections import Counter
from pathlib import Path

import chess
import numpy as np
import pytest

from core.convert import position_of
from core.errors import InputError
from core.fen import board_from_fen, require_playable
from core.jit.records import memory_of
from core.position import Position
from eval.wdl import material_on
from lab.compiling import load_kernel
from lab.data.compiled.packing import Packed, set_up, unpack
from lab.data.kernel import DATA_KERNEL
from lab.data.material import has_hunted_king, total_material, whites_lead
from lab.data.position_file import HEADER_SIZE, read_header
from tests.games import random_boards, random_game
from tests.lab.data.samples import board_of, decoded, packed, read
from tests.lab.support import refusal, taipan

SAMPLE = Path(__file__).with_name("format1.bin")


def test_format_1_still_opens(tmp_path):
    assert taipan("convert", SAMPLE, tmp_path / "out.txt") == 0
    assert (tmp_path / "out.txt").read_text() == SAMPLE.with_suffix(".txt").read_text()
    assert read_header(SAMPLE).labels == "nobody: they are made up"


@pytest.mark.parametrize("chess960", [False, True])
def test_positions_survive_the_binary_form(tmp_path, chess960):
    boards = [board.copy(stack=False) for n in range(12) for board, _ in random_game(n, chess960)]
    assert any(board.has_legal_en_passant() for board in boards)
    fens = [board.shredder_fen() if chess960 else board.fen() for board in boards]
    text = "".join(f"{fen} | {n - 900} | {n % 3 / 2}\n" for n, fen in enumerate(fens))
    (tmp_path / "in.txt").write_text(text)
    assert taipan("convert", tmp_path / "in.txt", tmp_path / "data") == 0
    assert taipan("convert", tmp_path / "data", tmp_path / "back") == 0

    lines = (tmp_path / "back").read_text().splitlines()
    assert chess960 or lines == text.splitlines()
    for n, (board, score, result, _) in enumerate(decoded(tmp_path / "data")):
        board.chess960 = chess960
        written = chess.Board(lines[n].partition(" |")[0], chess960=chess960)
        assert board.shredder_fen() == written.shredder_fen() == boards[n].shredder_fen()
        assert (score, result) == (n - 900, n % 3)


def test_damaged_records_are_judged_as_python_chess_judges_their_boards():
    chance, verdicts = random.Random(1), set()
    for record in np.tile(packed(random_boards(8)), 8):
        damaged = bytearray(record.tobytes())
        damaged[chance.randrange(24)] ^= 1 << chance.randrange(8)
        stored, pos = Packed.from_buffer(damaged), Position()
        board = board_of(stored.occupied, bytes(stored.pieces), stored.ply, stored.halfmove_clock)
        board.chess960, board.ep_square = True, None
        try:
            require_playable(board)
        except InputError:
            board = None
        verdicts.add(is_sound := unpack(stored, pos))
        assert is_sound == (board is not None)
        if is_sound:
            assert memory_of(pos.board) == memory_of(position_of(board).board)
    assert verdicts == {True, False}


def test_the_compiled_check_of_a_position_agrees_with_core_fen():
    load_kernel(DATA_KERNEL)
    chance, verdicts = random.Random(2), Counter()
    for board in random_boards(6, every=1):
        for _ in range(chance.randrange(3)):
            piece = chess.Piece.from_symbol(chance.choice("PNRQKpnrqk"))
            board.set_piece_at(chance.randrange(64), chance.choice([piece, None]))
        rights = chance.choice(["-", "KQkq", "Kq", "HAha", "Ff", "Bg"])
        passed = chess.square_name(board.ep_square or chance.randrange(16, 48))
        fen = f"{board.board_fen()} {chance.choice('wb')} {rights} {passed}"
        pos, squares = Position(), (ctypes.c_uint8 * 64)()
        for square, piece in board.piece_map().items():
            squares[square] = piece.piece_type + 8 * (not piece.color)
        given = chess.Board(fen, chess960=True)
        is_sound = set_up(pos, squares, not given.turn, given.castling_rights, given.ep_square)
        verdicts[is_sound] += 1
        if is_sound:
            assert pos.key == position_of(board_from_fen(fen, chess960=True)).key, fen
        else:
            with pytest.raises(InputError, match="impossible position"):
                board_from_fen(fen, chess960=True)
    assert min(verdicts[True], verdicts[False]) > 50


def test_material_is_counted_as_on_a_board():
    boards = random_boards(5)
    positions = packed(boards)
    assert total_material(positions).clip(max=78).tolist() == list(map(material_on, boards))
    worth = dict(zip("PNBRQpnbrq", (1, 3, 3, 5, 9, -1, -3, -3, -5, -9), strict=True))
    leads = [sum(worth.get(letter, 0) for letter in board.board_fen()) for board in boards]
    assert whites_lead(positions).tolist() == leads


def test_a_king_is_hunted_when_it_is_bare_and_faces_pieces():
    ranks = {"R7": True, "bn6": True, "q1p5": True, "PPPPPP2": False, "NPP5": False, "Qp6": False}
    boards = [chess.Board(f"7k/8/8/8/{rank}/8/8/7K w - -") for rank in ranks]
    assert has_hunted_king(packed(boards)).tolist() == list(ranks.values())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data.replace(b'"format": 1', b'"format": 2'), "format 2 is newer"),
        (lambda data: data[:30], "the header is damaged"),
        (lambda data: data[:300], "the header is damaged"),
        (lambda data: data[:HEADER_SIZE], "holds no labelled positions"),
        (lambda data: data + bytes(32), "position 6 is damaged"),
        (lambda data: data[:-1] + b"\x09", "position 5 is damaged"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, capsys, damage, message):
    (tmp_path / "bad.bin").write_bytes(damage(SAMPLE.read_bytes()))
    assert message in refusal(capsys, "convert", tmp_path / "bad.bin", tmp_path / "out.txt")
    assert not (tmp_path / "out.txt").exists()


def test_a_file_that_is_cut_short_keeps_its_whole_positions(tmp_path, capsys):
    (tmp_path / "cut.bin").write_bytes(SAMPLE.read_bytes()[:-5])
    assert len(read(tmp_path / "cut.bin")) == 4
    assert "part of a position" in capsys.readouterr().err


def test_convert_replaces_a_file_only_when_asked(tmp_path, capsys):
    out = tmp_path / "out.txt"
    out.write_text("precious")
    assert "--force" in refusal(capsys, "convert", SAMPLE, out)
    assert out.read_text() == "precious"
    assert taipan("convert", SAMPLE, out, "--force") == 0
    assert out.read_text().startswith(chess.STARTING_FEN)
