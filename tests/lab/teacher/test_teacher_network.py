import os
import re
import subprocess

import numpy as np
import pytest

from core.convert import position_of
from core.errors import InputError
from eval.choice import SHIPPED_NETWORK
from eval.wdl import material_on
from lab.teacher.compiled.inference import teacher_score
from lab.teacher.file import COMPRESSED, _Cursor, read_teacher
from lab.teacher.kernel import TEACHER_KERNEL
from tests.games import random_boards


def compared_with(program, file):
    """Each position, our score for White, and the pawns that the engine's `eval` prints."""
    boards = random_boards(45, every=4) + random_boards(15, every=4, chess960=True)
    boards = [board for board in boards if not board.is_check()]
    commands = ["setoption name UCI_Chess960 value true"]
    commands += [f"position fen {board.fen()}\neval" for board in boards]
    output = subprocess.run(program, input="\n".join(commands), capture_output=True, text=True)
    printed = map(float, re.findall(r"NNUE evaluation +([+-]\S+)", output.stdout))
    teacher = read_teacher(file)
    scores = [teacher_score(teacher, position_of(it)) * (1 if it.turn else -1) for it in boards]
    assert len(boards) > 2000
    return zip(boards, scores, printed, strict=True)


def test_scores_are_those_of_stockfish_15_1(stockfish, teacher_file):
    for board, score, printed in compared_with(stockfish, teacher_file):
        assert round(score / 361, 2) == printed, board.fen()


@pytest.mark.skipif("TAIPAN_STOCKFISH_17" not in os.environ, reason="needs Stockfish 17.1")
def test_scores_are_those_of_stockfish_17_1(tmp_path):
    program, export = os.environ["TAIPAN_STOCKFISH_17"], "export_net large.nnue small.nnue\n"
    subprocess.run(program, input=export, cwd=tmp_path, capture_output=True, text=True, check=True)
    TEACHER_KERNEL.load()
    for board, score, printed in compared_with(program, tmp_path / "large.nnue"):
        material = min(max(material_on(board), 17), 78) / 58  # its pawn depends on the material
        pawn = np.polyval([-13.50030198, 40.92780883, -36.82753545, 386.83004070], material)
        assert round(score / pawn, 2) == printed, board.fen()
    with pytest.raises(InputError, match="another architecture"):
        read_teacher(tmp_path / "small.nnue")


def compressed(packed):
    return _Cursor(COMPRESSED + len(packed).to_bytes(4, "little") + packed)


def test_leb128_gives_the_examples_of_the_dwarf_standard():
    TEACHER_KERNEL.load()
    packed = bytes.fromhex("02 7e ff00 817f 8001 807f 8101 ff7e ffffffff07 8080808078")
    expected = [2, -2, 127, -127, 128, -128, 129, -129, 2**31 - 1, -(2**31)]
    assert list(compressed(packed).numbers("<i4", 10)) == expected
    for damaged, count in (packed, 9), (packed, 11), (packed[:-1], 10), (b"\xff" * 99 + b"\0", 1):
        with pytest.raises(ValueError, match="damaged"):
            compressed(damaged).numbers("<i4", count)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda sound: sound[:-1], "cut short"),
        (lambda sound: sound[:100], "cut short"),
        (lambda sound: sound + b"\n", "more follows"),
        (lambda sound: sound[:4] + b"\x92\x3c\x10\x1c" + sound[8:99], "another architecture"),
        (lambda sound: sound[:-1060] + bytes(1024) + sound[-36:], "architecture of Stockfish 15,"),
        (lambda sound: b"", "no Stockfish network"),
        (lambda sound: SHIPPED_NETWORK.read_bytes(), "a Taipan network"),
    ],
)
def test_any_other_file_is_refused_by_name(teacher_file, tmp_path, change, cause):
    (tmp_path / "other.nnue").write_bytes(change(teacher_file.read_bytes()))
    with pytest.raises(InputError, match=f"other.nnue.*{cause}"):
        read_teacher(tmp_path / "other.nnue")
