import chess
import pytest
from chess.engine import Cp, Mate
from playwright.sync_api import expect

from lab.analysis.as_pgn import annotated_game
from lab.analysis.judging import judge_game
from lab.analysis.reading import read_playable
from lab.analysis.results import Analysis, BestLine
from lab.report.analysis import analysis_page
from tests.lab.pages import HOSTILE_NAMES, downloaded, drawn, fits_a_phone, names_stay_text
from tests.lab.support import fake, refusal, taipan

PAWN_ENDING = "8/4P1k1/8/8/8/8/p7/4K3 w - - 0 1"
TAGS = '[White "{}"]\n[Black "{}"]\n'.format(*(it.replace("\\", "\\\\") for it in HOSTILE_NAMES))
GAMES = f'{TAGS}\n1. f3 e5 2. g4 Nc6 *\n\n{TAGS}[FEN "{PAWN_ENDING}"]\n\n1. Kd2 a1=Q 0-1\n'
# For each position of each game, the lines that the engine is taken to have found.
FOUND = [
    [
        [(Cp(20), "e4 e5 Nf3"), (Cp(15), "d4"), (Cp(-70), "Nh3")],
        [(Cp(-100), "e5")],
        [(Cp(-100), "e4")],
        [(Mate(-1), "Qh4#")],
        [(Cp(-150), "h4")],
    ],
    [[(Cp(0), "e8=N+")], [(Cp(-900), "a1=Q")], [(Cp(-900), "e8=Q")]],
]


def best_lines(board, lines):
    return tuple(
        BestLine(score, tuple(map(board.copy().push_san, line.split())), tuple(line.split()))
        for score, line in lines
    )


@pytest.fixture
def analysis(tab, tmp_path):
    (pgn := tmp_path / "games.pgn").write_text(GAMES)
    games = []
    for game, lines in zip(read_playable([pgn], False, None), FOUND, strict=True):
        board, found = game.start.copy(), []
        for move, at_ply in zip([*game.moves, chess.Move.null()], lines, strict=True):
            found.append(best_lines(board, at_ply))
            board.push(move)
        games.append(judge_game(game, found))
    analysis = Analysis("<img src=y>", "depth 9", games)
    (tmp_path / "page.html").write_text(analysis_page(analysis), encoding="utf-8")
    tab.goto((tmp_path / "page.html").as_uri())
    expect(tab.locator("#fen")).to_have_value(chess.STARTING_FEN)
    return analysis


def square(name):
    return f"[data-square={name}]"


def arrows(tab):
    return {it.get_attribute("data-move") for it in tab.locator(".arrow").all()}


def test_each_move_has_its_arrows_its_verdict_and_a_better_line(analysis, tab):
    assert tab.locator("#moves button").all_inner_texts() == ["f3?", "e5", "g4??", "Nc6??"]
    tab.keyboard.press("ArrowRight")
    assert arrows(tab) == {"f2f3", "e2e4"} and "mistake" in tab.inner_text("#note")
    tab.click("#line button >> nth=2")
    assert drawn(tab) == "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R"
    tab.keyboard.press("ArrowRight")
    assert arrows(tab) == {"e7e5"}
    tab.click(".graph circle >> nth=2")
    assert arrows(tab) == {"b8c6", "d8h4"} and "missing mate in 1" in tab.inner_text("#note")
    tab.click("#listing tr >> nth=1")
    expect(tab.locator("#fen")).to_have_value(PAWN_ENDING)
    pgn = annotated_game(analysis.games[1], f"{analysis.engine}, depth 9")
    assert downloaded(tab, "#download-game") == pgn
    assert f"{HOSTILE_NAMES[1]} loses most in the opening" in tab.inner_text("body")
    assert names_stay_text(tab) and fits_a_phone(tab)


def test_exercises_are_solved_by_clicks_a_drag_or_typing(analysis, tab):
    note = expect(tab.locator("#note"))
    tab.click("#exercises button >> nth=0")
    assert arrows(tab) == {"f2f3"} and not tab.inner_text("#line")  # nothing gives it away
    for typed, answer in (("Ke2", "not a legal"), ("f2f3", "was played"), ("Nh3", "Try again")):
        tab.fill("#answer", typed)
        tab.keyboard.press("Enter")
        note.to_contain_text(answer)
    tab.click(square("d2"))
    tab.click(square("d4"))
    note.to_contain_text("Yes, d4")  # the second line, which is as good

    tab.click("#next-exercise")
    tab.click("#solution")
    note.to_have_text("e4 was best.")
    tab.click("#next-exercise")  # for which the board turns round
    tab.drag_and_drop(square("d8"), square("h4"))
    note.to_contain_text("Yes, Qh4#")
    assert tab.locator("#exercises .solved").count() == 2

    tab.click("#next-exercise")
    expect(tab.locator("#fen")).to_have_value(PAWN_ENDING)
    tab.drag_and_drop(square("e7"), square("e8"))
    tab.click("#line >> text=e8=N+")
    note.to_contain_text("Yes, e8=N+")
    tab.click("#next-exercise")
    note.to_contain_text("the last")


def test_the_command_writes_the_page_and_overwrites_nothing(tab, tmp_path, capsys):
    (pgn := tmp_path / "game.pgn").write_text(f"{TAGS}\n1. f3 e5 2. g4 Qh4# 0-1")
    page = tmp_path / "page.html"
    command = ["analyse", pgn, "--engine", fake(), "--depth", 1, "--concurrency", 1, "--html"]
    assert "both name" in refusal(capsys, *command, page, "--out", page)
    assert "also an input" in refusal(capsys, *command, pgn, "--force")
    assert taipan(*command, page) == 0
    assert "exists" in refusal(capsys, *command, page)
    tab.goto(page.as_uri())
    tab.click("#moves button >> nth=3")
    assert "0-1" in tab.inner_text("#note") and names_stay_text(tab)
