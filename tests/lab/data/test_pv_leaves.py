import chess
import pytest

from core.convert import position_of, written_move
from core.moves import MoveList, add_move
from lab.compiling import load_kernel
from lab.data.compiled.leaves import ILLEGAL, KEPT, UNSUITED, PvLeaf, pack_pv_leaf
from lab.data.kernel import DATA_KERNEL
from lab.data.notation import fen_of
from lab.data.position_file import HEADER_SIZE
from lab.uci.search import ScoredPv, SearchResult
from tests.lab.data.samples import decoded
from tests.lab.support import fake, refusal, taipan

VALUES = {"p": 100, "n": 300, "b": 300, "r": 500, "q": 900}


def by_lines(out, *more, engine="option.Evaluation=material"):
    teacher = ["--engine", engine, "--depth", 1, "--lines", 8, "--skip", 2, "--concurrency", 1]
    return ["datagen", "--positions", 1500, "--out", out, *teacher, *more]


def test_each_label_is_the_evaluation_of_its_own_position(kernel, tmp_path, capsys):
    out, again = tmp_path / "ends.bin", tmp_path / "again.bin"
    assert taipan(*by_lines(out)) == 0
    records = decoded(out)
    for board, score, result, _ in records:
        count = board.board_fen().count
        material = sum(value * (count(it.upper()) - count(it)) for it, value in VALUES.items())
        is_bare = 1 in map(int.bit_count, board.occupied_co)
        assert score == pytest.approx(material, rel=0.15, abs=20) or is_bare, board.fen()
        assert board.is_valid() and not board.is_check() and result == 3
    assert len({score // 100 for _, score, *_ in records}) > 8

    again.write_bytes(out.read_bytes()[: HEADER_SIZE + 900 * 32])
    assert taipan(*by_lines(again)) == 0
    assert again.read_bytes() == out.read_bytes()
    assert "--skip was 2" in refusal(capsys, *by_lines(out, "--skip", 3))


def test_lines_need_an_engine_that_gives_them(tmp_path, capsys):
    out = tmp_path / "ends.bin"
    assert "needs --engine" in refusal(
        capsys, "datagen", "--positions", 1, "--out", out, "--lines", 4
    )
    assert "no option MultiPV" in refusal(capsys, *by_lines(out, engine=fake()))


def test_only_the_last_exact_score_of_each_line_counts():
    output = """\
info depth 1 multipv 1 score cp 5 nodes 9 pv a2a3
info depth 1 multipv 2 score cp 4 nodes 9 pv b2b3
info depth 2 seldepth 3 multipv 1 score cp -12 nodes 99 pv e2e4 e7e5\r
info depth 2 multipv 2 score cp 4 upperbound nodes 99 pv b2b3
info depth 2 multipv 3 score mate -3 pv f2f3
info depth 2 multipv 10 score cp -70 pv g2g4
bestmove e2e4"""
    search = SearchResult.parse(output, 0)
    assert search.lines() == [ScoredPv(-12, "e2e4 e7e5"), ScoredPv(-70, "g2g4")]
    assert search.score.centipawns == -12


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("e1g1 d7d5 e5d6 e8d8 a7a8n", KEPT),
        ("a7a8q", UNSUITED),
        ("h1h2 e8e7", UNSUITED),
        ("e1g1 e1g1", ILLEGAL),
    ],
)
def test_a_line_ends_where_python_chess_says(line, verdict):
    load_kernel(DATA_KERNEL)
    board, moves, leaf = chess.Board("4k3/P2p4/8/4P3/8/8/8/4K2R w K - 0 1"), MoveList(), PvLeaf()
    for word in line.split():
        add_move(moves, written_move(chess.Move.from_uci(word)))
    assert pack_pv_leaf(position_of(board), 0, moves, leaf) == verdict
    if verdict != ILLEGAL:
        for word in line.split():
            board.push_uci(word)
        assert fen_of(leaf.pos, leaf.packed.ply) == board.fen()
