"""Remakes the two files in `books`: `python -m lab.books.derive SOURCE_BOOK`."""

import heapq
import itertools
import sys
from collections.abc import Callable, Iterator

import chess
import chess.polyglot

from books import BOOK, OPENINGS
from engine import Engine, Limits
from lab.books.polyglot import BookMove, book_bytes, book_move
from lab.compiling import load_kernel
from lab.files import replace_file
from lab.progress import Progress

BOOK_MOVES, BOOK_PLIES, BOOK_DEPTH = 12_000, 30, 8
OPENING_COUNT, OPENING_PLIES, OPENING_DEPTH = 5000, 12, 9
WORST_BOOK_SCORE = -70  # in centipawns, for the side that has moved
MOST_UNEVEN_OPENING = 90

Choices = list[chess.polyglot.Entry]


def likeliest_first(
    choices_in: Callable[[chess.Board], Choices], plies: int
) -> Iterator[tuple[chess.Board, Choices]]:
    """Yield each position once, in the order of the chance that play by weight reaches it."""
    arrival = itertools.count()  # breaks ties, as boards have no order
    waiting, seen = [(-1.0, next(arrival), chess.Board())], set()
    while waiting:
        chance, _, board = heapq.heappop(waiting)
        if (key := chess.polyglot.zobrist_hash(board)) in seen:
            continue
        seen.add(key)
        choices = choices_in(board) if board.ply() < plies else []
        yield board, choices
        total = sum(choice.weight for choice in choices)
        for choice in choices:
            entry = chance * choice.weight / total, next(arrival), after(board, choice.move)
            heapq.heappush(waiting, entry)


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = board.copy(stack=False)
    board.push(move)
    return board


def score(engine: Engine, board: chess.Board, depth: int) -> int:
    """Search the position, and return the score for the side to move."""
    line = engine.search(board, Limits(depth=depth)).lines[0]
    if line.centipawns is not None:
        return line.centipawns
    return 10_000 if line.mate and line.mate > 0 else -10_000


def derive_book(source: chess.polyglot.MemoryMappedReader, engine: Engine) -> bytes:
    def sound_choices(board: chess.Board) -> Choices:
        return [
            choice
            for choice in source.find_all(board)
            if -score(engine, after(board, choice.move), BOOK_DEPTH) >= WORST_BOOK_SCORE
        ]

    weights: dict[BookMove, int] = {}
    with Progress("book moves", BOOK_MOVES) as progress:
        for board, choices in likeliest_first(sound_choices, BOOK_PLIES):
            weights |= {book_move(board, choice.move): choice.weight for choice in choices}
            progress.advance(len(choices))
            if len(weights) >= BOOK_MOVES:
                break
    return book_bytes(weights)


def derive_openings(source: chess.polyglot.MemoryMappedReader, engine: Engine) -> str:
    """Choose balanced openings. All are of one length, so that none leads into another."""
    openings = []
    with Progress("openings", OPENING_COUNT) as progress:
        for board, _ in likeliest_first(lambda board: list(source.find_all(board)), OPENING_PLIES):
            is_candidate = board.ply() == OPENING_PLIES and not board.is_check()
            if is_candidate and abs(score(engine, board, OPENING_DEPTH)) <= MOST_UNEVEN_OPENING:
                counters = f"hmvc {board.halfmove_clock}; fmvn {board.fullmove_number};"
                openings.append(f"{board.epd()} {counters}\n")
                progress.advance()
                if len(openings) == OPENING_COUNT:
                    break
    return "".join(openings)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    load_kernel()
    with chess.polyglot.open_reader(sys.argv[1]) as source:
        replace_file(OPENINGS, derive_openings(source, Engine(evaluation="classical")))
        replace_file(BOOK, derive_book(source, Engine(evaluation="classical")))


if __name__ == "__main__":
    main()
