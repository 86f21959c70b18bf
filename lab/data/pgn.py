"""The quiet positions of PGN games, labelled with the result and any scores in the comments."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from core.convert import from_chess_move, position_of
from core.jit.records import memory_of
from core.make_move import make_move
from core.position import Position
from lab.data.compiled.packing import MAX_SCORE, NO_RESULT, NO_SCORE, Packed, is_quiet, pack
from lab.data.labels import Viewpoint
from lab.data.position_file import POSITION, Positions, game_mark, positions_from
from lab.formats.endings import FORFEITS, termination_of
from lab.formats.movetext import AnnotatedMoves, is_book, names_its_viewpoint
from lab.formats.pgn import WHITES_HALF_POINTS, PgnGame, play_through, read_games, starting_board
from lab.formats.skips import Skips
from lab.progress import note

POSITIONS_AT_ONCE = 1 << 14


def pgn_batches(
    path: Path, blocks: Iterable[str], viewpoint: Viewpoint | None
) -> Iterator[Positions]:
    """Stream the positions of a file's games, with White's labels."""
    records, skips = bytearray(), Skips(path, "games skipped")
    has_games, has_engine_scores, book_moves = False, False, 0
    for number, game in enumerate(read_games(path, blocks)):
        moves = game.annotated_moves()
        is_by_setting = any(moves.scores) and not names_its_viewpoint(game.movetext)
        are_movers = not is_by_setting or viewpoint != Viewpoint.WHITE
        book = _book_plies(moves, is_by_setting)
        try:
            records += _game_positions(game, moves, book, game_mark(number), are_movers)
        except ValueError as error:
            skips.add(game.line, error)
            continue
        has_games, book_moves = True, book_moves + len(book)
        has_engine_scores |= is_by_setting
        if len(records) >= POSITIONS_AT_ONCE * POSITION.itemsize:
            yield positions_from(records)
            records = bytearray()
    if skips.count and not has_games:
        raise skips.refusal("holds no games")
    yield positions_from(records)
    skips.warn()
    if book_moves:
        note(f"{path}: {book_moves:,} book moves are left out")
    if has_engine_scores and not viewpoint:
        note(
            f"{path}: taking the engines' scores as the mover's; if they are not, give --viewpoint"
        )


def _book_plies(moves: AnnotatedMoves, is_engine_game: bool) -> set[int]:
    """Find the moves that are marked as book, or that open an engine's game without a comment."""
    plies = {ply for ply, remark in enumerate(moves.remarks) if is_book(remark)}
    if is_engine_game:
        comments = enumerate(zip(*moves[1:], strict=True))
        plies.update(range(next(ply for ply, comment in comments if any(comment))))
    return plies


def _game_positions(
    game: PgnGame, moves: AnnotatedMoves, book: set[int], mark: int, are_movers: bool
) -> bytearray:
    """Pack a game's quiet positions. Raises ValueError for a game that cannot be used."""
    board = starting_board(game)
    result = WHITES_HALF_POINTS.get(game.result, NO_RESULT)
    if result == NO_RESULT and not any(moves.scores):
        raise ValueError("a game without a result")
    if (termination := termination_of(game)) in FORFEITS:
        raise ValueError(f"a forfeit ({termination})")
    pos, after, packed, records = position_of(board), Position(), Packed(), bytearray()
    packed.game, packed.result, first_ply = mark, result, board.ply()
    words = game.move_words()
    if len(words) > len(moves.words) and (book or any(moves.scores)):
        raise ValueError("moves run together, so their comments cannot be placed")
    scores = dict(enumerate(moves.scores))
    for ply, played in enumerate(play_through(board, words)):
        move, score = from_chess_move(pos, played), scores.get(ply)
        if ply not in book and (score or result != NO_RESULT) and is_quiet(pos, move):
            sign = -1 if are_movers and not board.turn else 1
            packed.score = sign * _centipawns(score) if score else NO_SCORE
            pack(pos, first_ply + ply, packed)
            records += memory_of(packed)
        make_move(pos, move, after)
        pos, after = after, pos
    return records


def _centipawns(score: str) -> int:
    return round(max(-MAX_SCORE, min(100 * float(score.replace("M", "9999")), MAX_SCORE)))
