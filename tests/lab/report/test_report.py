import html
import json
import random
import re
import shlex

import chess
import chess.pgn
import pytest
from playwright.sync_api import expect

from tests.lab.pages import (
    HOSTILE_NAMES,
    PIECES_ON,
    downloaded,
    drawn,
    fits_a_phone,
    names_stay_text,
    placement,
)
from tests.lab.support import fake, match_arguments, read_games, refusal, taipan

EVERY_GAME = f"""async () => {{
  const seen = [];
  for (const game of games) {{
    await choose(game);
    byId("end").click();
    seen.push([viewer.positions.map(fenOf), ({PIECES_ON})(viewer.board.svg)]);
  }}
  return seen;
}}"""
LINES_IN_CELLS = """cells => cells.map((cell) => {
  const text = new Range();
  text.selectNodeContents(cell);
  return text.getClientRects().length;
})"""


def random_game(generator, number):
    """Castles and takes en passant whenever it can, as chance seldom would."""
    board = chess.Board.from_chess960_pos(generator.randrange(960)) if number % 2 else chess.Board()
    while board.ply() < 130 and (moves := list(board.legal_moves)):
        rare = [*board.generate_castling_moves(), *board.generate_legal_ep()]
        keeping_rights = [m for m in moves if not board.castling_rights & (1 << m.from_square)]
        board.push(generator.choice(rare or keeping_rights or moves))
    game = chess.pgn.Game.from_board(board)
    game.headers["White"], game.headers["Black"] = (
        HOSTILE_NAMES[number % 2],
        HOSTILE_NAMES[1 - number % 2],
    )
    game.headers["Result"] = generator.choice(["1-0", "0-1", "1/2-1/2"])
    return game, board


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("report"), random.Random(1)
    games, boards = zip(*(random_game(generator, number) for number in range(52)), strict=True)
    (folder / "games.pgn").write_text("\n\n".join(map(str, games)))
    page = folder / "report.html"
    assert taipan("stats", folder / "games.pgn", "--sprt", 0, 5, "--html", page) == 0
    return page, boards


def test_the_page_is_self_contained_and_names_stay_text(report):
    text = report[0].read_text(encoding="utf-8")
    assert not any(name in text for name in HOSTILE_NAMES)
    assert all(name in html.unescape(re.search("<h1>(.*)</h1>", text)[1]) for name in HOSTILE_NAMES)
    assert not re.search(r'(?:src|href)="(?!#|data:)', text)
    assert all(part in text for part in ("Crosstable", "<figcaption>Elo", "<figcaption>LLR"))


def test_an_earlier_report_is_replaced_only_when_asked(tmp_path, capsys):
    games, page = tmp_path / "games.pgn", tmp_path / "page.html"
    games.write_text('[White "A"]\n[Black "B"]\n1. e4 1-0')
    page.write_text("mine")
    assert "exists" in refusal(capsys, "stats", games, "--html", page)
    assert page.read_text() == "mine"
    assert taipan("stats", games, "--html", page, "--force") == 0
    assert "A scored 1 of 1" in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(("matches", "numbers"), [(1, [2, 1]), (2, [1, 2, 3, 4])])
def test_no_two_games_of_a_report_share_a_number(matches, numbers, tmp_path):
    files, page = [tmp_path / f"{match}.pgn" for match in range(matches)], tmp_path / "page.html"
    game = '[White "A"]\n[Black "B"]\n[TaipanGame "{}"]\n1. e4 1-0\n\n'
    for file in files:
        file.write_text(game.format(2) + game.format(1))
    assert taipan("stats", *files, "--html", page) == 0
    games = re.search(r'<script id="games".*?>(.*?)</script>', page.read_text(encoding="utf-8"))
    assert [row[0] for row in json.loads(games[1])["listing"]] == numbers


def test_a_browser_replays_every_game_as_python_chess_does(report, tab):
    page, boards = report
    tab.goto(page.as_uri())
    for board, (fens, pieces) in zip(boards, tab.evaluate(EVERY_GAME), strict=True):
        assert placement(pieces) == board.board_fen()
        replayed = board.root()
        for fen, move in zip(fens, [*board.move_stack, chess.Move.null()], strict=True):
            assert fen == replayed.fen()
            replayed.push(move)
    assert names_stay_text(tab) and fits_a_phone(tab)
    games = downloaded(tab, "#download-list")
    (copy := page.with_name("copy.pgn")).write_text(games, encoding="utf-8")
    assert [game.end().board().fen() for game in read_games(copy)] == [it.fen() for it in boards]


@pytest.fixture(scope="module")
def tournament(tmp_path_factory):
    out = tmp_path_factory.mktemp("tournament") / "match"
    names = [*HOSTILE_NAMES, 'An engine with a "rather long" name, 17.1']
    engines = [
        fake(f"name={shlex.quote(name)}", Style=style, Score=-250)
        for name, style in zip(names, ("random", "greedy", "Mate In One"), strict=True)
    ]
    assert taipan(*match_arguments(out, *engines, "--games", 4, "--resign-at", 200, 6)) == 0
    return out


def test_buttons_keys_moves_and_the_graph_step_through_a_game(tournament, tab):
    board = (game := read_games(tournament / "games.pgn")[0]).board()
    fens = [board.fen(), *(node.board().fen() for node in game.mainline())]
    tab.goto((tournament / "report.html").as_uri())
    fen = expect(tab.locator("#fen"))
    fen.to_have_value(fens[1])  # after the opening
    for key, ply in (("ArrowRight", 2), ("End", -1), ("ArrowLeft", -2), ("Home", 0)):
        tab.keyboard.press(key)
        fen.to_have_value(fens[ply])
    for button, ply in (("#forward", 1), ("#moves button >> nth=3", 4), ("#back", 3)):
        tab.click(button)
        fen.to_have_value(fens[ply])
    assert "-2.50 for the mover, depth 3" in tab.inner_text("#note")
    tab.click(".graph", position={"x": tab.locator(".graph").bounding_box()["width"] - 9, "y": 9})
    fen.to_have_value(fens[-1])
    tab.keyboard.press("f")
    assert drawn(tab) == fens[-1].split()[0][::-1]
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.click("#copy-fen")
    expect(tab.locator("#copy-fen")).to_have_text("Copied")
    assert tab.evaluate("navigator.clipboard.readText()") == fens[-1]


def test_filters_choose_the_games_to_list_and_to_download(tournament, tab):
    saved = (tournament / "games.pgn").read_text(encoding="utf-8")
    tab.goto((tournament / "report.html").as_uri())
    assert downloaded(tab, "#download-list") == saved
    assert downloaded(tab, "#download-game") == saved[: saved.index("[Event", 1)]
    games = [game.headers for game in read_games(tournament / "games.pgn")]
    name = HOSTILE_NAMES[0]
    own = [tags for tags in games if name in (tags["White"], tags["Black"])]
    won = [tags for tags in own if tags["Result"] == ("1-0" if tags["White"] == name else "0-1")]
    for menu, choice, wanted in (("#engine", name, own), ("#winner", f"won by {name}", won)):
        tab.select_option(menu, choice)
        numbers = tab.locator("#listing td:first-child").all_inner_texts()
        assert numbers == [tags["TaipanGame"] for tags in wanted]
    assert len(games) > len(own) > len(won) == downloaded(tab, "#download-list").count("[Event")
    tab.fill("#number", "11")
    expect(tab.locator("#game-title")).to_contain_text("Game 11:")
    assert tab.locator("#listing tr").count() == len(games)


def test_no_figure_wraps_or_is_hidden(tournament, tab):
    tab.goto((tournament / "report.html").as_uri())
    lines = tab.eval_on_selector_all(".tables td:not(:first-child, :empty)", LINES_IN_CELLS)
    assert set(lines) == {1}
    hidden = "all => all.map((table) => table.scrollWidth - table.clientWidth)"
    assert set(tab.eval_on_selector_all(".tables section", hidden)) == {0}
