import base64
import html
import json
import random
import re
import shutil
import subprocess

import chess
import chess.pgn
import pytest

from tests.lab.support import refusal, taipan

NAMES = ["</script><img src=x>", "<b>&amp; $\\frac$"]
# Runs in the page: steps to the end of every game, and reads the board that is drawn.
PROBE = """<script>(async () => {
  const boards = [];
  for (const game of games) {
    await choose(game);
    byId("end").click();
    const pieces = [...document.querySelectorAll("#squares use")];
    boards.push(pieces.map((use) => ["href", "x", "y"].map((name) => use.getAttribute(name))));
  }
  console.log("PROBE" + btoa(JSON.stringify({
    boards, title: byId("game-title").textContent, images: document.images.length })));
})()</script>"""


def random_game(generator, number):
    """Castles and takes en passant whenever it can, as chance seldom would."""
    board = chess.Board.from_chess960_pos(generator.randrange(960)) if number % 2 else chess.Board()
    while board.ply() < 130 and (moves := list(board.legal_moves)):
        rare = [*board.generate_castling_moves(), *board.generate_legal_ep()]
        keeping_rights = [m for m in moves if not board.castling_rights & (1 << m.from_square)]
        board.push(generator.choice(rare or keeping_rights or moves))
    game = chess.pgn.Game.from_board(board)
    game.headers["White"], game.headers["Black"] = NAMES[number % 2], NAMES[1 - number % 2]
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
    assert not any(name in text for name in NAMES)
    assert all(name in html.unescape(re.search("<h1>(.*)</h1>", text)[1]) for name in NAMES)
    assert not re.search(r'(?:src|href)="(?!#)', text)
    assert all(part in text for part in ("Crosstable", "<figcaption>Elo", "<figcaption>LLR"))


def test_an_earlier_report_is_replaced_only_when_asked(tmp_path, capsys):
    games, page = tmp_path / "games.pgn", tmp_path / "page.html"
    games.write_text('[White "A"]\n[Black "B"]\n1. e4 1-0')
    page.write_text("mine")
    assert "exists" in refusal(capsys, "stats", games, "--html", page)
    assert page.read_text() == "mine"
    assert taipan("stats", games, "--html", page, "--force") == 0
    assert "A scored 1 of 1" in page.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_replays_every_game_as_python_chess_does(report, tmp_path):
    page, boards = report
    probed = tmp_path / "probed.html"
    probed.write_text(page.read_text(encoding="utf-8") + PROBE, encoding="utf-8")
    seen = json.loads(base64.b64decode(console_line(probed, "PROBE")))
    assert seen["images"] == 0 and all(name in seen["title"] for name in NAMES)
    for board, pieces in zip(boards, seen["boards"], strict=True):
        drawn = {chess.square(int(x) // 45, 7 - int(y) // 45): name for name, x, y in pieces}
        assert drawn == {
            square: f"#{'white' if piece.color else 'black'}-{chess.piece_name(piece.piece_type)}"
            for square, piece in board.piece_map().items()
        }


def console_line(page, prefix):
    """Open the page with no network, and wait for it to log a word that starts with `prefix`."""
    options = ["--headless", "--no-sandbox", "--enable-logging=stderr", "--disable-gpu"]
    options += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={page.parent / 'user'}"]
    command = ["chromium", *options, page.as_uri()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as browser:
        try:
            for line in browser.stderr:
                assert "Uncaught" not in line
                if found := re.search(rf"{prefix}([\w+/=]+)", line):
                    return found[1]
        finally:
            browser.terminate()
    pytest.fail("the browser ended without an answer")
