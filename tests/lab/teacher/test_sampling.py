from collections import Counter

import chess
import numpy as np
import pytest

from core.convert import position_of
from eval.choice import load_model
from eval.scorer import Scorer
from lab.data.position_file import HEADER_SIZE, POSITION, read_header
from lab.data.sources import read_sources
from lab.teacher.compiled.inference import teacher_score
from lab.teacher.file import read_teacher
from tests.lab.data.samples import decoded
from tests.lab.support import refusal, taipan

POSITIONS = 70_000  # more than one batch


def by_teacher(file, out, *more):
    return ["datagen", "--teacher", file, "--positions", POSITIONS, "--out", out, *more]


@pytest.fixture(scope="module")
def labelled(teacher_file):
    out = teacher_file.with_name("labelled.bin")
    assert taipan(*by_teacher(teacher_file, out, "--concurrency", 1)) == 0
    return out


@pytest.fixture(scope="module")
def records(labelled):
    return decoded(labelled)


def test_each_label_is_the_teachers_score_of_a_sound_position(teacher_file, labelled, records):
    teacher = read_teacher(teacher_file)
    for board, score, result, _ in records[::7]:
        board.chess960 = True
        assert board.is_valid() and not board.is_check() and result == 3, board.fen()
        for_white = teacher_score(teacher, position_of(board)) * (1 if board.turn else -1)
        assert score == int(100 * for_white / 361), board.fen()
    assert read_header(labelled).labels.startswith("the Stockfish network nn-ad9b42354671")


def test_the_positions_are_varied_and_mostly_level(kernel, records):
    crowded = [board for board, *_ in records if board.occupied.bit_count() > 16]
    assert len({board.king(chess.WHITE) for board in crowded}) > 36
    boards, scores, _, games = zip(*records[::7], strict=True)
    assert len({board.epd() for board in boards}) > 0.99 * len(boards)
    assert len(set(games)) > POSITIONS / 200
    assert np.median(np.abs(scores)) < 250
    by_pieces = Counter(len(board.piece_map()) for board in boards)
    assert min(by_pieces[count] for count in range(4, 33)) > 0.01 * len(boards)
    assert sum(bool(board.castling_rights & ~chess.BB_CORNERS) for board in boards) > 50

    material = Scorer(load_model("material")).score
    drawn_endings = [it for it, score in zip(boards, scores, strict=True) if abs(score) < 50]
    assert sum(len(it.piece_map()) < 8 and abs(material(it)) > 150 for it in drawn_endings) > 50


def test_a_run_that_lost_its_end_goes_on_to_the_same_file(teacher_file, labelled, tmp_path, capsys):
    out = tmp_path / "again.bin"
    out.write_bytes(labelled.read_bytes()[: HEADER_SIZE + (POSITIONS - 100) * 32 + 5])
    assert "--seed was 1" in refusal(capsys, *by_teacher(teacher_file, out, "--seed", 2))
    assert taipan(*by_teacher(teacher_file, out, "--concurrency", 2)) == 0
    assert out.read_bytes() == labelled.read_bytes()


def test_games_start_from_the_openings_whatever_their_clock(teacher_file, tmp_path):
    book, out = tmp_path / "endings.epd", tmp_path / "endings.bin"
    book.write_text("8/3p1k2/8/r7/8/8/3P1K2/7R w - - 60 80\n")
    more = ["--openings", book, "--positions", 2000, "--concurrency", 1]
    assert taipan(*by_teacher(teacher_file, out, *more)) == 0
    boards = [board for board, *_ in decoded(out)]
    assert max(len(it.piece_map()) for it in boards) == 6
    assert any(
        it.piece_type_at(chess.D2) == it.piece_type_at(chess.D7) == chess.PAWN for it in boards
    )


def test_the_same_positions_with_other_labels_get_a_warning(labelled, tmp_path, capsys):
    content = bytearray(labelled.read_bytes())
    np.frombuffer(content, POSITION, offset=HEADER_SIZE)["score"] //= 2
    (relabelled := tmp_path / "relabelled.bin").write_bytes(content)
    (later := tmp_path / "later.bin").write_bytes(content[:HEADER_SIZE] + content[-32 * 9000 :])
    read_sources([labelled, later], None)
    assert "start alike" not in capsys.readouterr().err
    read_sources([labelled, relabelled], None)
    assert "start alike" in capsys.readouterr().err


def test_bad_input_is_refused(teacher_file, tmp_path, capsys):
    out, short = tmp_path / "new.bin", tmp_path / "short.nnue"
    assert "no such file" in refusal(capsys, *by_teacher(tmp_path / "missing", out))
    assert "not a file" in refusal(capsys, *by_teacher(tmp_path, out))
    assert "without a search" in refusal(capsys, *by_teacher(teacher_file, out, "--depth", 3))
    assert "no network" in refusal(capsys, *by_teacher(teacher_file, out, "--evaluation", "pst"))
    assert not out.exists()
    short.write_bytes(teacher_file.read_bytes()[:9999])
    assert "cut short" in refusal(capsys, *by_teacher(short, out, "--concurrency", 1))
