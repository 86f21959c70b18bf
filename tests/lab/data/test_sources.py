import gzip

import chess
import chess.pgn
import numpy as np
import pytest

from core.errors import InputError
from lab.data import text as text_reader
from lab.data.compiled.packing import BLACK_WINS, DRAW, NO_RESULT, NO_SCORE, WHITE_WINS
from lab.data.labels import Viewpoint
from lab.data.result_scale import ResultScale
from lab.data.text import format_lines
from tests.games import random_game
from tests.lab.data.samples import read
from tests.lab.support import FAULTS

EPD = "8/8/4k3/8/8/6K1/2P5/8 b - -"  # it holds "1/2", and Black is to move
FEN = f"{EPD} 0 1"


@pytest.fixture
def labels(tmp_path):
    def of_text(text, viewpoint=None, results=None):
        (tmp_path / "data.txt").write_text(text, encoding="utf-8")
        return read(tmp_path / "data.txt", viewpoint, results)[["score", "result"]].tolist()

    return of_text


@pytest.mark.parametrize("position", [EPD, FEN])
@pytest.mark.parametrize(
    ("label", "score", "result"),
    [
        (' c9 "1-0";', NO_SCORE, WHITE_WINS),
        (" c9 0-1", NO_SCORE, BLACK_WINS),
        (' c0 "won 1-0; later"; c9 "1/2-1/2"; id "x";', NO_SCORE, DRAW),
        (" [1.0]", NO_SCORE, WHITE_WINS),
        ("; [0.5]", NO_SCORE, DRAW),
        (" [0,5]", NO_SCORE, DRAW),
        (" [0-1]", NO_SCORE, BLACK_WINS),
        (" [1.0] 35", 35, WHITE_WINS),
        (" 1/2-1/2", NO_SCORE, DRAW),
        (" 1-0", NO_SCORE, WHITE_WINS),
        (" 0-1", NO_SCORE, BLACK_WINS),
        (" 0.5", NO_SCORE, DRAW),
        (" 1", NO_SCORE, WHITE_WINS),
        (" | 35 | 1.0", 35, WHITE_WINS),
        ("|-35|0|", -35, BLACK_WINS),
        (" | 99999 | *", 32000, NO_RESULT),
        (",35,1", -35, DRAW),
        (",35,2", -35, BLACK_WINS),
        (",-35,0", 35, WHITE_WINS),
        (";35;1", -35, DRAW),
        (";35;0,5", -35, DRAW),
        (";1,0", NO_SCORE, WHITE_WINS),
        ("\t0,5", NO_SCORE, DRAW),
        ("\t35\t2", -35, BLACK_WINS),
        (",35,1.0", -35, BLACK_WINS),
        (",-217", -217, NO_RESULT),
        (",#-3", -32000, NO_RESULT),
        (" acd 9; ce 35;", -35, NO_RESULT),
        (' ce 35; c9 "1-0";', -35, WHITE_WINS),
        (' c1 "0-1"; acd 9; ce -35;', 35, BLACK_WINS),
        (" c1 1; ce 35;", -35, NO_RESULT),
        (" [0.64]", 100, NO_RESULT),  # by Elo's formula, 100 promises 64%
        (",35,NaN", -35, NO_RESULT),
        (" [-1]", NO_SCORE, BLACK_WINS),
        (",35,1-0", -35, WHITE_WINS),
    ],
)
def test_each_spelling_gives_whites_labels(labels, position, label, score, result):
    assert labels(position + label) == [(score, result)]


def test_the_viewpoint_can_be_stated(labels):
    assert labels(f"{FEN} | 35 | 1.0", Viewpoint.MOVER) == [(-35, BLACK_WINS)]
    assert labels(f"{FEN} | 35 | 1.0", Viewpoint.MOVER_SCORE) == [(-35, WHITE_WINS)]
    assert labels(f"{FEN},35,2", Viewpoint.WHITE) == [(35, WHITE_WINS)]
    assert labels(f"{FEN} 1-0", Viewpoint.MOVER) == [(NO_SCORE, WHITE_WINS)]


def test_columns_with_half_points_count_to_one(labels):
    assert labels(f"{FEN},0,1\n{FEN},0,0.5") == [(0, BLACK_WINS), (0, DRAW)]
    with pytest.raises(InputError, match="a win or a draw"):
        labels(f"{FEN},0,2\n{FEN},0,0.5")


def test_columns_in_which_nobody_would_win_are_refused(labels):
    text = "".join(f"{FEN},{score},{score % 2}\n" for score in range(40))
    with pytest.raises(InputError, match="all 0 or 1"):
        labels(text)
    assert labels(f"{text}{FEN},0,2")[1] == (-1, DRAW)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (FEN, "no label"),
        (f"{FEN} [7]", "not a result"),
        (f"{FEN} | 0.35 | 1.0", "whole centipawns"),
        (f"{FEN} | inf | 1.0", "whole centipawns"),
        ("8/8/4k3/8/8/6K1/2P5/9 b - - 1-0", "no FEN"),
        ("8/8/4k3/8/8/6K2/2P5/7 b - - 1-0", "eight squares"),
        ("8/8/4k3/8/8/8/2P5/8 b - - 1-0", "impossible"),
        ("8/8/4k3/8/8/4R1K1/8/8 w - - 1-0", "impossible"),
    ],
)
def test_a_bad_line_is_skipped_and_named(labels, capsys, line, cause):
    assert labels(f"{FEN} 1-0\n\n{line}\n") == [(NO_SCORE, WHITE_WINS)]
    warning, summary = capsys.readouterr().err.splitlines()
    assert "line 3" in warning
    assert cause in warning
    assert "White wins 1, draws 0, Black wins 0" in summary


def test_a_file_of_mostly_bad_lines_is_refused(labels):
    with pytest.raises(InputError, match=r"20 of 21 lines cannot be read \(line 2"):
        labels(f"{FEN} | 1\n" + f"{FEN} | soon\n" * 20)


def test_a_file_reads_the_same_as_a_spreadsheet_saves_it(tmp_path):
    saved = f'\ufefffen,score,result\r\n"{FEN}","35","2"\r\n,,\r\n# end\r\n'
    (tmp_path / "data.csv.gz").write_bytes(gzip.compress(saved.encode()))
    assert list(format_lines(read(tmp_path / "data.csv.gz"))) == [f"{FEN} | -35 | 0.0\n"]


@pytest.mark.parametrize(("label", "kind"), [("-900 | 1.0", "scores"), ("900 | 0.0", "results")])
def test_labels_that_run_against_material_are_refused(labels, label, kind):
    queen_up = "8/8/4k3/8/8/6K1/2Q5/8"
    text = f"{queen_up} w - - | 900 | 1.0\n" * 90 + f"{queen_up} b - - | {label}\n" * 30
    with pytest.raises(InputError, match=f"Black to move, the {kind} run against .* --viewpoint"):
        labels(text)


@pytest.mark.parametrize("chess960", [False, True])
def test_pgn_gives_the_quiet_positions_of_its_finished_games(tmp_path, capsys, chess960):
    expected, games = [], []
    for seed, result in enumerate(["1-0", "*", "1/2-1/2", "0-1"]):
        for board, move in random_game(seed, chess960, plies=80):
            is_quiet = not (board.is_check() or board.is_capture(move) or move.promotion)
            if is_quiet and result != "*":
                expected.append((board.board_fen(), {"1-0": 2, "0-1": 0}.get(result, 1), seed + 1))
        games.append(chess.pgn.Game.from_board(board))
        games[-1].headers["Result"] = result
    (tmp_path / "games").write_text("\n\n".join(map(str, games)) + '\n\n[Result "1-0"]\n\n1. e5')
    positions = read(tmp_path / "games")
    placements = [line.split()[0] for line in format_lines(positions)]
    assert list(zip(placements, positions["result"], positions["game"], strict=True)) == expected
    assert "games skipped: 2" in capsys.readouterr().err


def test_the_scale_of_results_is_decided_for_the_whole_file(labels, monkeypatch):
    assert np.bincount(read(FAULTS / "minus-one.txt")["result"]).tolist() == [2, 10, 8]
    monkeypatch.setattr(text_reader, "ENTRIES_AT_ONCE", 2)
    for last, one, zero in [
        (0.5, WHITE_WINS, BLACK_WINS),
        (2, DRAW, BLACK_WINS),
        (-1, WHITE_WINS, DRAW),
    ]:
        found = labels("".join(f"{FEN} [{number}]\n" for number in ("0-1", 1, 0, 1, last)))
        assert [result for _, result in found[:4]] == [BLACK_WINS, one, zero, one]


def test_a_stray_number_is_skipped_but_two_scales_need_the_flag(labels, capsys):
    halves = f"{FEN} [0.5]\n{FEN} [1]\n" * 5
    assert len(labels(f"{halves}{FEN} [-1]")) == 10
    assert "line 11: -1 does not fit" in capsys.readouterr().err
    with pytest.raises(InputError, match="--results"):
        labels(halves + f"{FEN} [-1]\n" * 2)
    many = f"{FEN},0,1\n{FEN},0,0\n" * 20
    assert labels(many, Viewpoint.WHITE, ResultScale.POINTS)[:2] == [
        (0, WHITE_WINS),
        (0, BLACK_WINS),
    ]


def test_a_guessed_viewpoint_is_said(capsys):
    assert read(FAULTS / "white-commas.csv")["score"][1] == 162
    assert "scores as the mover's" in (printed := capsys.readouterr().err)
    assert "--viewpoint" in printed
    assert read(FAULTS / "white-commas.csv", Viewpoint.WHITE)["score"][1] == -162
    assert "--viewpoint" not in capsys.readouterr().err


def test_numbered_rows_scores_alone_and_probabilities_are_read(labels):
    numbered, scored = read(FAULTS / "pandas.csv"), read(FAULTS / "score-only.csv")
    whites = [-217, -228, -241, -322, -349, -339, -161, -426]
    assert numbered["score"].tolist() == scored["score"].tolist() == whites
    assert (set(numbered["result"]), set(scored["result"])) == ({BLACK_WINS}, {NO_RESULT})
    chances = 1 / (1 + 10 ** (-read(FAULTS / "probability-labels.txt")["score"] / 400))
    assert chances == pytest.approx([0.62, 0.55], abs=0.001)
    assert labels(f"{FEN},35\n{FEN},1\n{FEN},-9") == [(n, NO_RESULT) for n in (35, 1, -9)]


@pytest.mark.parametrize(
    ("header", "row", "label"),
    [
        ("result,score,fen", f"2,35,{FEN}", (-35, BLACK_WINS)),
        (",FEN,Ply,Game Result", f'7,"{FEN}",35,0.0', (NO_SCORE, BLACK_WINS)),
        ("id;white_wdl;Position;WhiteEval", f"a;0,5;{FEN};35", (35, DRAW)),
        ("FEN,Evaluation", f"{FEN},+1", (1, NO_RESULT)),
        ("fen\tstm_score", f"{EPD}\t35", (-35, NO_RESULT)),
        ("fen,line,depth,knodes,cp,mate", f"{EPD},e6e5,30,9,,-4", (-32000, NO_RESULT)),
        ("# wdl | fen | cp", f"1.0 | {FEN} | 35", (35, WHITE_WINS)),
        ("My FEN data, with result", f"{FEN} [1.0]", (NO_SCORE, WHITE_WINS)),
    ],
)
def test_a_header_names_the_columns(labels, header, row, label):
    assert labels(f"{header}\n{row}\n{header}\n{row}") == [label] * 2


def test_a_heading_may_hold_a_slash(labels):
    assert labels(f"fen,win/loss,score/cp\n{chess.STARTING_FEN},x,35") == [(35, NO_RESULT)]


def test_chess960_rights_survive_in_either_spelling(tmp_path):
    start = "rkrnnbbq/pppppppp/8/8/8/8/PPPPPPPP/RKRNNBBQ w"
    (tmp_path / "data").write_text(f"{start} KQkq - 0 1 1-0\n")
    for path in (tmp_path / "data", FAULTS / "chess960-no-variant-rights-lost.pgn"):
        assert next(format_lines(read(path))) == f"{start} CAca - 0 1 [1.0]\n"


def test_a_forfeit_is_no_training_data():
    with pytest.raises(InputError, match=r"pgn:1: a forfeit \(rules infraction\)"):
        read(FAULTS / "rules-infraction.pgn")
