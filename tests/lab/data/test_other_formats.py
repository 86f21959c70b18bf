"""The data of other programs: scores in PGN, lichess's evaluations, `.plain` and bullet's."""

import json
import struct
import tracemalloc

import chess
import pytest

from core.errors import InputError
from lab.data import text as text_reader
from lab.data.labels import Viewpoint
from lab.data.text import format_lines
from tests.games import random_boards
from tests.lab.data.samples import read
from tests.lab.support import FAULTS, taipan

EPD = "8/8/4k3/8/8/6K1/2P5/8 b - -"


@pytest.fixture
def lines(tmp_path):
    def of_content(content, viewpoint=None):
        (tmp_path / "data").write_bytes(content.encode() if isinstance(content, str) else content)
        return [line.rstrip() for line in format_lines(read(tmp_path / "data", viewpoint))]

    return of_content


def after(moves):
    board = chess.Board()
    for move in moves.split():
        board.push_san(move)
    return board.fen()


def bullet_record(board, score, result):
    """One record, as `ChessBoard::from_raw` of the crate bulletformat makes it."""
    if board.turn == chess.BLACK:
        board, score, result = board.mirror(), -score, 2 - result
    pieces = [piece for _, piece in sorted(board.piece_map().items())]
    codes = sum(p.piece_type - 1 + 8 * (not p.color) << 4 * n for n, p in enumerate(pieces))
    kings = board.king(chess.WHITE), board.king(chess.BLACK) ^ 56
    return struct.pack(
        "<Q16shBBB3x", board.occupied, codes.to_bytes(16, "little"), score, result, *kings
    )


def test_an_engines_score_labels_the_position_before_its_move(lines):
    game = "1. e4 {book} e5 {book} 2. Nf3 {+0.30/9 1s} Nc6 {-0.25/9 1s} 3. Nxe5 {-M2/9 1s} *"
    positions = after("e4 e5"), after("e4 e5 Nf3")
    assert lines(game) == [f"{positions[0]} | 30 | *", f"{positions[1]} | 25 | *"]
    assert lines(game, Viewpoint.WHITE)[1] == f"{positions[1]} | -25 | *"
    assert lines(game.replace(" {book}", "")) == lines(game)
    assert read(FAULTS / "ccrl-comments.pgn")["score"].tolist() == [30, 20] * 4


def test_a_score_of_lichess_is_whites_and_labels_the_position_after_its_move(lines):
    game = "1. e4 { [%eval 0.17] } 1... c5 { [%eval #-3] } 2. Nf3 { [%eval 0.2] } 0-1"
    assert lines(game) == [
        f"{after('')} [0.0]",
        f"{after('e4')} | 17 | 0.0",
        f"{after('e4 c5')} | -32000 | 0.0",
    ]


def test_lichess_evaluations_give_the_best_line_of_the_deepest_search(lines, capsys):
    shallow, deep = (
        {"depth": 20, "pvs": [{"cp": 5}]},
        {"depth": 46, "pvs": [{"cp": 69}, {"cp": 163}]},
    )
    entries = [[shallow, deep], [{"depth": 9, "pvs": [{"mate": -3, "line": "e6e5"}]}], []]
    text = "".join(json.dumps({"fen": EPD, "evals": evals}) + "\n" for evals in entries)
    assert lines(text) == [f"{EPD} 0 1 | 69 | *", f"{EPD} 0 1 | -32000 | *"]
    assert "line 3: not a FEN with its evaluations" in capsys.readouterr().err


def test_plain_has_the_movers_labels(lines, capsys):
    entry = "fen {} 3 40\nmove e6e5\nscore {}\nply 79\nresult {}\ne\n".format
    whites = EPD.replace(" b ", " w ")
    text = entry(EPD, -50, -1) + entry(whites, 7, 0) + entry(EPD, 32002, 1) + entry(EPD, 1, 1)[:-2]
    assert lines(text) == [f"{EPD} 3 40 | 50 | 1.0", f"{whites} 3 40 | 7 | 0.5"]
    printed = capsys.readouterr().err
    assert "line 13: marked" in printed and "line 19: an entry without its closing e" in printed


def test_bullets_records_are_written_and_read(tmp_path, lines):
    boards = random_boards(4, every=1)
    labelled = [(board, n - 200, n % 3) for n, board in enumerate(boards)]
    text = "".join(f"{board.fen()} | {score} | {result / 2}\n" for board, score, result in labelled)
    (tmp_path / "in.txt").write_text(text)
    assert taipan("convert", tmp_path / "in.txt", tmp_path / "out.data", "--to", "bullet") == 0
    records = (tmp_path / "out.data").read_bytes()
    assert records == b"".join(bullet_record(*each) for each in labelled)
    assert lines(records) == [
        f"{board.board_fen()} w - - 0 1 | {score} | {result / 2}"
        if board.turn == chess.WHITE
        else f"{board.mirror().board_fen()} w - - 0 1 | {-score} | {1 - result / 2}"
        for board, score, result in labelled
    ]


def test_a_damaged_record_of_bullet_costs_a_warning(lines, capsys):
    sound = bullet_record(chess.Board(), 5, 1)
    in_check = bullet_record(chess.Board("4k3/8/8/8/8/8/8/K3R3 w - -"), 0, 1)
    assert len(lines(sound * 3 + b"\xff" * 32 + in_check + sound + sound[:9])) == 4
    printed = capsys.readouterr().err
    assert "position 4, position 5: damaged" in printed and "position 7: cut short" in printed


def test_labels_that_bullet_needs_and_the_data_lacks_are_named(tmp_path, capsys):
    assert taipan("convert", FAULTS / "score-only.csv", tmp_path / "out.bullet") == 0
    assert "8 positions have no result" in capsys.readouterr().err


def test_scores_from_the_wrong_side_in_pgn_are_refused(lines):
    moves = "1... Ke5 {+9.00/9 1s} 2. Kh3 {+9.00/9 1s} 1-0"
    with pytest.raises(InputError, match="--viewpoint"):
        lines(f'[FEN "8/8/4k3/8/8/6K1/2Q5/8 b - - 0 1"]\n{moves}\n' * 20)


@pytest.mark.parametrize(
    "line", [f"{EPD} [0.5]", json.dumps({"fen": EPD, "evals": [{"depth": 1, "pvs": [{"cp": 1}]}]})]
)
def test_memory_does_not_grow_with_the_file(tmp_path, monkeypatch, line):
    monkeypatch.setattr(text_reader, "ENTRIES_AT_ONCE", 256)
    peaks = []
    for count in (1, 4000, 12_000):
        (tmp_path / "in").write_text(f"{line:60}\n" * count)
        tracemalloc.start()
        assert taipan("convert", tmp_path / "in", tmp_path / "out.bin", "--force") == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] - peaks[1] < 8000 * 16  # half of what the records alone would take
