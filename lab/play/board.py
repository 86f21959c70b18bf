"""The board, drawn in a terminal."""

import chess
from rich.text import Text

LIGHT, DARK = "#af875f", "#875f5f"  # of the usual 256 colours, and both sides show on them
LIGHT_MOVED, DARK_MOVED, CHECK = "#87af5f", "#5f875f", "#d75f5f"
INK = {chess.WHITE: "bold #ffffff", chess.BLACK: "#000000"}


def draw_board(board: chess.Board, bottom: chess.Color, in_colour: bool) -> Text:
    """Draw the board. Without colour, White's pieces are capital letters and Black's small ones."""
    files = range(8) if bottom == chess.WHITE else range(7, -1, -1)
    draw_square = coloured_square if in_colour else plain_square
    text = Text("\n")
    for rank in reversed(files):
        text.append(f" {rank + 1} ")
        for file in files:
            text.append(draw_square(board, chess.square(file, rank)))
        text.append("\n")
    return text.append("  " + "".join(f"  {chess.FILE_NAMES[file]}" for file in files) + "\n")


def plain_square(board: chess.Board, square: chess.Square) -> Text:
    return Text(f" {board.piece_at(square) or '.'} ")


def coloured_square(board: chess.Board, square: chess.Square) -> Text:
    is_light = chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES
    paper = LIGHT if is_light else DARK
    if board.move_stack and square in (board.peek().from_square, board.peek().to_square):
        paper = LIGHT_MOVED if is_light else DARK_MOVED
    if board.is_check() and square == board.king(board.turn):
        paper = CHECK
    if not (piece := board.piece_at(square)):
        return Text("   ", f"on {paper}")
    solid_figure = chess.UNICODE_PIECE_SYMBOLS[piece.symbol().lower()]
    return Text(f" {solid_figure} ", f"{INK[piece.color]} on {paper}")
