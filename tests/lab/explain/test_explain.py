import json
import re
import subprocess
import sys
from pathlib import Path

import chess
import pytest

from lab.explain.estimate import estimate_nodes
from lab.explain.tictactoe import TicTacToe
from tests.lab.support import printed_json, refusal, taipan

TREE = "[[[3,5],[6,9]],[[1,2],[0,-1]]]"


def printed(capsys, *arguments):
    assert taipan("explain", *arguments) == 0
    return capsys.readouterr().out


def column(result, name):
    return [search[name] for search in result["searches"].values()]


def trees_in(page):
    return json.loads(re.search(r'id="trees"[^>]*>(.*?)</script>', page.read_text("utf-8"))[1])


@pytest.mark.parametrize(
    ("tree", "value", "leaves", "cuts"),
    [
        ("[[[-2,4],[1,5]],[[-4,-6],[0,6]]]", 4, [8, 6, 5], ["[0, 6]"]),
        (TREE, 5, [8, 5, 5], ["9", "[0, -1]"]),
        (" [ [[3, +5], [6,9,]],\n[(1, 2), [0, \N{MINUS SIGN}1]] ]", 5, [8, 5, 5], ["9", "[0, -1]"]),
        ("[[1/2, .75], 0.25]", 0.5, [3, 3, 3], []),
        ("7", 7, [1, 1, 1], []),
    ],
)
def test_typed_trees(capsys, tree, value, leaves, cuts):
    result = printed_json(capsys, "explain", "--tree", tree)
    assert [result["value"], *column(result, "value")] == [value] * 4
    assert column(result, "leaves") == leaves
    assert re.findall("cut (.*):", printed(capsys, "--tree", tree)) == cuts


def test_the_tree_shows_levels_values_the_best_line_and_reasons(capsys):
    text = printed(capsys, "--tree", TREE)
    assert re.findall(r"\* (\S+ .*=.*?5)", text) == [
        "root MAX = 5",
        "#1 MIN = 5",
        "#1 MAX = 5",
        "#2 = 5",
    ]
    assert "#2 MAX >= 6  alpha -inf, beta 5" in text
    assert "MAX can get 6 or more here, and MIN already has beta = 5 from #1 #1\n" in text
    assert "MIN can get 2 or less here, and MAX already has alpha = 5 from #1\n" in text
    assert "cut" not in printed(capsys, "--tree", TREE, "--show", "Minimax")


def test_the_empty_tictactoe_board_is_a_draw_and_its_tree_is_summarised(capsys):
    text = printed(capsys, "--tictactoe", ".........")
    assert re.search(r"Minimax +0 +549,946 +255,168", text)
    assert re.search(r"Alpha-beta +0 +18,297", text)
    assert len(text.splitlines()) < 100


@pytest.mark.parametrize(
    ("board", "value"),
    [("XO. / ... / ...", 1), ("x...o....", 0), ("xx.oo.x..", -1), ("xxxoo....", 1)],
)
def test_tictactoe_values(capsys, board, value):
    assert printed_json(capsys, "explain", "--tictactoe", board)["value"] == value


def test_chess_from_the_start(capsys):
    result = printed_json(capsys, "explain", "--depth", 3, "--evaluation", "material")
    full, pruned, ordered = column(result, "nodes")
    assert full > pruned > ordered
    assert column(result, "leaves")[0] == 8902
    assert column(result, "value") == [result["value"]] * 3
    assert 20 <= result["compiled_nodes"] < full


def test_material_and_pst_choose_differently(capsys):
    material, pst = (
        printed_json(capsys, "explain", "--depth", 2, "--evaluation", name)
        for name in ("Material", "pst")
    )
    assert material["value"] == 0
    assert material["line"][0] != pst["line"][0]


def test_black_is_min_and_a_mate_is_named(capsys):
    text = printed(capsys, "--fen", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1", "--depth", 2)
    assert "* root MIN = -M1" in text
    assert "* Ra1# = -M1" in text


def test_a_long_search_is_refused_with_the_estimate(capsys):
    message = refusal(capsys, "explain", "--depth", 7)
    nodes = int(re.search("([0-9,]+) nodes and take about", message)[1].replace(",", ""))
    assert nodes == pytest.approx(3_320_034_397, rel=0.25)  # the sum of the published perft counts


def test_the_estimate_allows_for_games_that_end_early():
    assert estimate_nodes(TicTacToe("." * 9), 12)[-1] == pytest.approx(549_946, rel=0.15)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--tree", "[[1,2],[3]"], "brackets do not match"),
        (["--tree", "[[1,2],[]]"], "empty pair"),
        (["--tree", "[1,x]"], "x is not a number"),
        (["--tree", "[1,1/0]"], "1/0 is not a number"),
        (["--tree", "[1,True]"], "True is not a number"),
        (["--tree", "[1,1e400]"], "too large"),
        (["--tree", "[1 2]"], "commas"),
        (["--tree", ""], "commas"),
        (["--tree", "[" * 60 + "1" + "]" * 60], "levels deep"),
        (["--tree", "[1]", "--depth", 2], "--depth is for"),
        (["--tree", "[1]", "--evaluation", "pst"], "chess only"),
        (["--tree", "[1]", "--matrix", "[[1]]"], "only one of"),
        (["--tree", "[1]", "--html", "no/such/page.html"], "no folder"),
        (["--tree", "[1]", "--html", ".", "--force"], "is a folder"),
        (["--matrix", "[[1,2],[3]]"], "ragged matrix: row 2 has length 1"),
        (["--matrix", "[1,2]"], "row 1 is not a list"),
        (["--tictactoe", "xo"], "needs 9 squares"),
        (["--tictactoe", "x0......."], "'0' is not"),
        (["--tictactoe", "xx......."], "2 x and 0 o"),
        (["--tictactoe", "xxxooo..."], "both"),
        (["--tictactoe", "xxxoo.o.."], "after x had won"),
        (["--tictactoe", "oooxx.xx."], "after o had won"),
        (["--fen", "8/8/8/8/8/8/8/K7 w"], "Black has 0 kings"),
        (["--evaluation", "nonesuch"], "nonesuch"),
    ],
)
def test_bad_input_is_named(capsys, arguments, cause):
    assert cause in refusal(capsys, "explain", *arguments)


def test_the_page_has_each_board_and_needs_no_network(tmp_path):
    page = tmp_path / "page.html"
    assert taipan("explain", "--depth", 2, "--html", page) == 0
    assert not re.search(r"(src|href)=.?(http|//)", page.read_text("utf-8"))
    trees = trees_in(page)
    assert list(trees) == ["minimax", "alpha-beta", "ordered"]
    for first in trees["alpha-beta"]["children"]:
        replies = first["children"] + first.get("cut", [])
        assert len(replies) == 20
        assert ("cut" in first) == ("why_cut" in first)
        for reply in replies:
            board = chess.Board()
            board.push_san(first["move"])
            board.push_san(reply["move"])
            assert reply["picture"] == board.fen()


def test_a_page_is_replaced_only_when_asked(capsys, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("mine")
    assert "exists" in refusal(capsys, "explain", "--tree", TREE, "--html", page)
    assert page.read_text() == "mine"
    assert taipan("explain", "--tree", TREE, "--html", page, "--force") == 0
    assert trees_in(page)["alpha-beta"]["value"] == "= 5"


def test_the_page_does_not_replace_the_evaluation_that_it_explains(tmp_path, capsys):
    (file := tmp_path / "mine.toml").write_text("mine")
    command = ["explain", "--evaluation", file, "--html", file, "--force"]
    assert "is also an input" in refusal(capsys, *command)


def test_small_games_need_no_compiled_code():
    script = (
        "from lab.cli import run_command; from engine.kernel import KERNEL\n"
        "KERNEL.start = KERNEL.wait = KERNEL.load = None\n"
        "for given in ['--tree=[1]', '--matrix=[[1]]', '--tictactoe=xoxo.....']:\n"
        "    assert run_command(['explain', given]) == 0"
    )
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], check=True)
