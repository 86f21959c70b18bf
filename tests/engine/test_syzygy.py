"""The decoder, against python-chess and against files that are not what they should be."""

import os
import random
import re
import shutil
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.syzygy
import pytest

from core.convert import position_of
from core.errors import InputError
from engine.syzygy.files import TableFiles
from engine.syzygy.header import WDL
from engine.syzygy.indexing import PLACINGS, leader_placings
from engine.syzygy.material import key_of_name, name_of_key
from engine.syzygy.probe import DRAWN, LOSS, UNKNOWN, ProbeStack, probe_wdl
from engine.syzygy.prober import Prober
from engine.syzygy.records import OPEN
from tests.made_up_tables import write_table
from tests.syzygy import compare, compare_made_up, random_position

pytestmark = pytest.mark.usefixtures("kernel")

QUIET_KQVKR = chess.Board("8/8/8/4k3/8/5r2/8/KQ6 b - - 0 1")


@pytest.fixture
def tables(test_data):
    return test_data / "syzygy"


@pytest.fixture
def copied(tables, tmp_path):
    for file in tables.iterdir():
        shutil.copyfile(file, tmp_path / file.name)
    return tmp_path


@pytest.mark.parametrize(("kind", "count"), [("wdl", 3500), ("dtz", 700)])
def test_real_tables_are_read_as_python_chess_reads_them(tables, kind, count):
    tally, differences = compare(tables, kind, count)
    assert not differences and tally["tables"] >= 35 and tally["en passant"] > 0


@pytest.mark.parametrize(
    "ending",
    "KNNNvK KRRvKBB KQRvKQR KQRBvKNN KQRBNvKQ KRPvKR KPPvKP KPPvKPP KPPPPPvK KRPPvKRP".split(),  # noqa: SIM905
)
def test_larger_endings_are_indexed_as_python_chess_indexes_them(tmp_path, ending):
    assert not compare_made_up(tmp_path, ending, 60)


def test_the_wide_maps_of_long_dtz_tables(tmp_path):
    assert not compare_made_up(tmp_path, "KQRvKQR", 60, "dtz")


def test_a_losing_capture_en_passant_is_forced_where_the_table_sees_stalemate(tables, tmp_path):
    write_table(tmp_path, "KQPvKP", verdicts=[DRAWN, DRAWN])
    prober = Prober(TableFiles(f"{tmp_path}{os.pathsep}{tables}"))
    boards = [chess.Board(f"8/8/k7/Pp6/8/8/5q2/7K w - {square} 0 1") for square in ("-", "b6")]
    assert [prober.wdl(position_of(board)) for board in boards] == [DRAWN, LOSS]


def test_en_passant_changes_verdicts_as_in_python_chess(tables):
    prober, oracle = Prober(TableFiles(str(tables))), chess.syzygy.open_tablebase(tables)
    board, changed = chess.Board("8/8/8/Pp6/8/8/8/8 w - b6 0 1"), 0
    for white in chess.SQUARES[32:]:
        for black in chess.SQUARES[24:]:
            board.set_board_fen("8/8/8/Pp6/8/8/8/8")
            board.set_piece_at(white, chess.Piece.from_symbol("K"))
            board.set_piece_at(black, chess.Piece.from_symbol("k"))
            if board.is_valid() and chess.popcount(board.occupied) == 4:
                verdict = prober.wdl(position_of(board))
                assert verdict == oracle.probe_wdl(board), board.fen()
                assert prober.dtz(position_of(board)) == oracle.probe_dtz(board), board.fen()
                changed += verdict != oracle.probe_wdl(chess.Board(f"{board.board_fen()} w"))
    assert changed > 0
    assert prober.dtz(position_of(chess.Board("8/8/8/8/Pp6/3k4/8/K7 b - a3 0 1"))) == 3


def test_names_and_counts_are_those_of_the_format():
    names = list(chess.syzygy.tablenames(piece_count=7))
    assert [name_of_key(key_of_name(name)) for name in names] == names
    assert {count: len(leader_placings(count)) for count in PLACINGS} == PLACINGS


@pytest.mark.parametrize("fen", ["4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", chess.STARTING_BOARD_FEN])
def test_castling_rights_and_too_many_pieces_are_unknown(tables, fen):
    files = TableFiles(str(tables))
    assert probe_wdl(files.wdl_tables, position_of(chess.Board(fen)), ProbeStack()) == UNKNOWN


def test_files_are_let_go_as_soon_as_their_tables_are(tables):
    """Windows lets nobody move or delete a file that is still mapped."""
    files = TableFiles(str(tables))
    file = weakref.ref(files.usable(key_of_name("KQvK"), ".rtbw"))
    del files
    assert file() is None


def test_only_the_files_that_a_probe_needs_are_opened(tables):
    files = TableFiles(str(tables))
    assert not files.used
    Prober(files).wdl(position_of(QUIET_KQVKR))
    assert [file.path for file in files.used] == [str(tables / "KQvKR.rtbw")]


def test_threads_that_open_the_same_tables_at_once_agree(tables):
    chance, oracle = random.Random(4), chess.syzygy.open_tablebase(tables)
    boards = [random_position(chance, file.stem) for file in sorted(tables.glob("*.rtbw"))]
    positions, files = [position_of(board) for board in boards], TableFiles(str(tables))
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: list(map(Prober(files).wdl, positions)), range(8)))
    assert answers == 8 * [[oracle.probe_wdl(board) for board in boards]]


@pytest.mark.parametrize("suffix", [".rtbw", ".rtbz"])
@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data, folder: b"", "empty"),
        (lambda data, folder: data[:-1], "truncated"),
        (lambda data, folder: data[:-64], "truncated"),
        (lambda data, folder: data[:80], "truncated"),
        (lambda data, folder: b"<html>" + data[6:], "not a Syzygy"),
        (lambda data, folder: data[:4] + (folder / "KQvKB.rtbw").read_bytes()[4:], "not hold"),
    ],
)
def test_a_truncated_or_foreign_file_is_refused_by_name(copied, suffix, damage, cause):
    file = copied / f"KQvKR{suffix}"
    file.write_bytes(damage(file.read_bytes(), copied))
    with pytest.raises(InputError, match=f"{re.escape(str(file))}.*{cause}"):
        Prober(TableFiles(str(copied))).dtz(position_of(QUIET_KQVKR))


@pytest.mark.parametrize("name", ["KQvKR.rtbw", "KPvKP.rtbw", "KRvKN.rtbz", "KBBvK.rtbw"])
def test_random_damage_gives_an_answer_or_a_refusal(copied, name):
    chance, sound, causes = random.Random(name), (copied / name).read_bytes(), set()
    positions = [position_of(random_position(chance, name[:-5])) for _ in range(25)]
    for _ in range(60):
        data = bytearray(sound)
        start = int(len(data) ** chance.random())  # most often in the header
        length = min(chance.choice([1, 1, 8, 4000]), len(data) - start)
        data[start : start + length] = chance.choice([chance.randbytes, bytes])(length)
        (copied / name).unlink()
        (copied / name).write_bytes(data)
        prober = Prober(TableFiles(str(copied)))
        try:
            for pos in positions:
                assert abs(prober.wdl(pos)) <= 2 and abs(prober.dtz(pos)) < 10_000
        except InputError as error:
            causes.add(str(error).removeprefix(f"{copied / name} is not used: "))
    assert {"its header is damaged", "its contents are damaged"} <= causes


@pytest.mark.parametrize("fill", [bytes, random.Random(7).randbytes], ids=["zeros", "noise"])
def test_a_damaged_block_is_refused_and_not_misread(tables, copied, fill):
    sound = (tables / "KRvKN.rtbw").read_bytes()
    (copied / "KRvKN.rtbw").write_bytes(sound[:40_960] + fill(40_960) + sound[81_920:])
    oracle, files = Prober(TableFiles(str(tables))), TableFiles(str(copied))
    table, chance, tally = (
        files.usable(key_of_name("KRvKN"), WDL).table,
        random.Random(8),
        Counter(),
    )
    for _ in range(1000):
        pos, table.state = position_of(random_position(chance, "KRvKN")), OPEN
        verdict = probe_wdl(files.wdl_tables, pos, ProbeStack())
        tally["refused" if verdict == UNKNOWN else verdict == oracle.wdl(pos)] += 1
    assert tally["refused"] > 20 * tally[False] and tally[True] > 0
