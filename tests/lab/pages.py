"""What the tests of the web pages share."""

from pathlib import Path

import chess

HOSTILE_NAMES = ["</script><img src=x>", "<b>&amp; $\\frac$"]
PHONE = {"width": 375, "height": 740}
PIECES_ON = """board => [...board.querySelectorAll("use")].map(
  (use) => ["href", "x", "y"].map((name) => use.getAttribute(name)))"""


def placement(pieces):
    """The first field of the FEN of a board that is drawn with White at the bottom."""
    board = chess.BaseBoard.empty()
    for name, x, y in pieces:
        colour, kind = name.removeprefix("#").split("-")
        piece = chess.Piece(chess.PIECE_NAMES.index(kind), colour == "white")
        board.set_piece_at(chess.square(int(x) // 45, 7 - int(y) // 45), piece)
    return board.board_fen()


def drawn(tab, board=".board"):
    return placement(tab.eval_on_selector(board, PIECES_ON))


def downloaded(tab, button):
    with tab.expect_download() as download:
        tab.click(button)
    return Path(download.value.path()).read_text(encoding="utf-8")


def fits_a_phone(tab):
    tab.set_viewport_size(PHONE)
    return tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def names_stay_text(tab):
    text = tab.inner_text("body")
    return all(name in text for name in HOSTILE_NAMES) and not tab.locator("img").count()
