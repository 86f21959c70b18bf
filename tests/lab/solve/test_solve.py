import chess
import pytest

from lab.solve.marking import forces_mate
from lab.solve.suite import read_suite
from tests.lab.support import FAULTS, fake, printed_json, refusal, taipan, traced_engines

# The scripted engine always plays Ra8. With the king on g6 that mates; from f6 it does not.
MATE, CHECK = "7k/8/6K1/8/8/8/8/RR6 w - -", "7k/8/5K2/8/8/8/8/R7 w - -"
CASES = [
    (f"{CHECK} bm Ra8+;", True),
    (f"{CHECK} 0 1 BM Kf7, Ra1-a8!; free text, bm Kg6", True),
    (f"{CHECK} bm Kf7;", False),
    (f"{CHECK} am Ra8;", False),
    (f"{CHECK} am a1a7;", True),
    (f"{MATE} bm Rb1-b8; ce +M1;", True),
    (f"{MATE} dm 1;", True),
    (f"{CHECK} dm 2;", False),
    (f"{CHECK} bm #9;", True),
    (f"{CHECK} bm #-9;", False),
    (f'{CHECK} bm Kf7; id "Kings.1"; c8 "10 4"; c9 "f6f7 a1a8";', False),
    (f'{CHECK} id "Rooks.1"; c0 "Ra8+=10, Kg6=3";', True),
]


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "suite.epd").write_bytes("\r\n".join(line for line, _ in CASES).encode("utf-8-sig"))
    return tmp_path / "suite.epd"


def test_each_kind_of_problem_is_marked(suite, capsys):
    engine = fake(Style="script", Script="a1a8", Mate=1)
    result = printed_json(capsys, "solve", suite, "--engine", engine, "--concurrency", 2)
    assert [each["solved"] for each in result["positions"]] == [solved for _, solved in CASES]
    assert [result[key] for key in ("solved", "total", "points", "max_points")] == [7, 12, 14, 20]
    assert result["themes"]["Kings"]["points"] == 4


@pytest.mark.parametrize(("fault", "cause"), [("crash", "exited"), ("null", "illegal move")])
def test_a_failing_engine_solves_nothing(suite, capsys, fault, cause):
    suite.write_text(f"{CHECK} am Ra8;\n" * 2)
    engine = fake(Fault=fault, FaultAtPly=0)
    assert taipan("solve", suite, "--engine", engine, "--depth", 1, "--concurrency", 1) == 0
    printed = capsys.readouterr().out
    assert "solved 0 of 2" in printed and printed.count(cause) == 2


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "holds no positions"),
        (f"\n{CHECK} bm Qh5;", "suite.epd:2: 'Qh5'"),
        (f"{CHECK} id x;", "nothing to solve"),
        (f"{CHECK} dm soon;", "dm needs"),
        (f'{CHECK} c8 "10 4"; c9 "f6f7";', "c8 has 2 points"),
    ],
)
def test_a_bad_line_is_named(suite, capsys, line, cause):
    suite.write_text(line)
    assert cause in refusal(capsys, "solve", suite)


@pytest.mark.parametrize(
    ("name", "tasks"),
    [
        ("title.epd", [(("f3f7",), None)]),
        ("nul-line-ends.epd", [(("d1d8",), None)]),
        ("detached-check.epd", [(("d1d8",), None)]),
        ("no-semicolons.epd", [(("d1d8",), 1)]),
        ("mated-bm.epd", [((), 1), ((), -1)]),
    ],
)
def test_suites_as_people_write_them(name, tasks):
    assert [(problem.best, problem.mate) for problem in read_suite(FAULTS / name)] == tasks


def test_a_bad_line_costs_a_warning(suite, capsys):
    knights = "4k3/8/8/8/8/8/2P5/1N2KN2 w - -1 12"
    suite.write_text(f'{CHECK} bm Qh5;\n{knights} id x bm c3 c4 am Nd2 ? c1 "bm e4"\n')
    (problem,) = read_suite(suite)
    assert (problem.best, problem.avoid) == (("c2c3", "c2c4"), ("b1d2", "f1d2"))
    assert (problem.name, problem.fen[-5:]) == ("x", " 1 12")
    assert "line 1: 'Qh5'" in capsys.readouterr().err


@pytest.mark.parametrize(("score", "solved"), [(-2, True), (-3, False), (2, False)])
def test_being_mated_is_solved_by_seeing_it(suite, capsys, score, solved):
    suite.write_text(f"{CHECK} bm #-2;")
    engine = fake(Style="script", Script="a1a8", Mate=score)
    (answer,) = printed_json(capsys, "solve", suite, "--engine", engine)["positions"]
    assert (answer["expected"], answer["solved"]) == ("mated in 2", solved)


def test_chess960_needs_its_flag_and_is_sent_with_file_letters(suite, tmp_path, capsys):
    suite.write_text("rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w KQkq - bm e4;")
    assert "add --chess960" in refusal(capsys, "solve", suite)
    (trace := tmp_path / "trace").mkdir()
    assert taipan("solve", suite, "--engine", fake(Trace=trace), "--chess960", "--depth", 1) == 0
    assert any(" w CAca " in line for sent in traced_engines(trace).values() for line in sent)


def test_stalemate_is_not_mate():
    board = chess.Board("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1")
    assert not forces_mate(board, board.parse_san("Qf7"), 3)
    assert forces_mate(board, board.parse_san("Qf6+"), 2)


@pytest.mark.parametrize(
    ("name", "size", "mates", "points"),
    [
        ("wacnew", 300, 0, 0),
        ("zugzwang", 30, 0, 0),
        ("mate_in_2", 880, 880, 0),
        ("mate_in_3", 1277, 1277, 0),
        ("STS1-STS15_LAN_v3", 1500, 0, 15_000),
    ],
)
def test_public_suites_are_read_as_they_are(test_data, name, size, mates, points):
    problems = read_suite(test_data / "suites" / f"{name}.epd")
    assert len(problems) == size
    assert sum(problem.mate is not None for problem in problems) == mates
    assert sum(max(problem.points.values(), default=0) for problem in problems) == points


def test_the_mate_prover_finds_exactly_the_published_keys(test_data):
    for problem in read_suite(test_data / "suites/mate_in_2.epd")[:5]:
        board = chess.Board(problem.fen)
        keys = {move.uci() for move in list(board.legal_moves) if forces_mate(board, move, 2)}
        assert keys == set(problem.best)
