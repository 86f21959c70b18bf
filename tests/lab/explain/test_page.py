import chess
import pytest

from tests.lab.pages import drawn, fits_a_phone
from tests.lab.support import taipan

TREE = "[[[3,5],[6,9]],[[1,2],[0,-1]]]"
MINUS = "\N{MINUS SIGN}"
# Steps to the end, and notes each change of a bound as the table shows it.
CHANGES = """() => {
  const changes = [];
  for (byId("start").click(); !byId("forward").disabled; byId("forward").click()) {
    const cell = document.querySelector("#frames .window.changed");
    const bound = cell && ["alpha", "beta"][cell.cellIndex - 2];
    if (cell) changes.push(`${byId("path").textContent}: ${bound} ${cell.textContent}`);
    if (byId("story").className) changes.push(`${byId("path").textContent}: cut-off`);
  }
  return changes;
}"""


@pytest.fixture
def explain(tab, tmp_path):
    def open_page(*arguments):
        assert taipan("explain", *arguments, "--html", tmp_path / "page.html") == 0
        tab.goto((tmp_path / "page.html").as_uri())

    return open_page


def test_stepping_shows_each_bound_change_and_each_cut_off(explain, tab):
    explain("--tree", TREE)
    assert tab.evaluate(CHANGES) == [
        *("#1 #1: alpha 3", "#1 #1: alpha 5", "#1: beta 5", "#1 #2: alpha 6", "#1 #2: cut-off"),
        *("The root: alpha 5", "#2: beta 2", "#2: cut-off"),
    ]
    tab.check("[value=minimax]")
    assert tab.evaluate(CHANGES) == []
    assert "The value is 5, from 15 nodes" in tab.inner_text("#story")


def test_the_tree_shows_only_what_the_search_has_found_so_far(explain, tab):
    explain("--tree", TREE)
    assert tab.locator(".node.cut").count() == 2
    tab.keyboard.press("Home")
    assert [it for it in tab.locator(".node :last-child").all_inner_texts() if it] == [
        f"[{MINUS}∞, +∞]"
    ]
    tab.keyboard.press("c")
    assert "MIN already has beta = 5 from #1 #1" in tab.inner_text("#story")
    assert tab.locator(".node.open :last-child").all_inner_texts()[-1] == "[6, 5]"
    assert tab.locator(".node.cut").count() == 1
    tab.keyboard.press("ArrowLeft")
    assert tab.locator(".node.cut").count() == 0
    tab.click("#next-cut")
    tab.click("#next-cut")
    assert tab.is_disabled("#next-cut") and tab.locator(".node.cut").count() == 2
    assert fits_a_phone(tab)


def test_the_board_follows_the_search(explain, tab, kernel):
    explain("--depth", 2, "--evaluation", "pst")
    tab.click("#start")
    board = chess.Board()
    for _ in range(2):
        tab.keyboard.press("ArrowRight")
        board.push_san(tab.inner_text("#path").split()[-1])
        assert drawn(tab) == board.board_fen()
    assert "leaf" in tab.inner_text("#story") and tab.is_visible(".node.selected")
