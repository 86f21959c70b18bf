"""The quiet positions of a PGN game, labelled with its result."""

from core.convert import from_chess_move
from core.jit.records import memory_of
from lab.data.compiled.packing import NO_SCORE, Packed, is_quiet, pack
from lab.data.game import CompiledGame
from lab.formats.pgn import WHITES_HALF_POINTS, PgnGame, play_through, starting_board
from lab.stats.tally import FORFEITS, termination_of


def game_positions(pgn: PgnGame, mark: int) -> bytes:
    """Raises ValueError for a game that cannot be used."""
    if pgn.result not in WHITES_HALF_POINTS:
        raise ValueError("a game without a result")
    if (termination := termination_of(pgn)) in FORFEITS:
        raise ValueError(f"a game that ended by {termination}")
    board = starting_board(pgn)
    game, packed, records = CompiledGame(board), Packed(), bytearray()
    packed.game, packed.result, packed.score = mark, WHITES_HALF_POINTS[pgn.result], NO_SCORE
    for played in play_through(board, pgn.move_words()):
        move = from_chess_move(game.pos, played)
        if is_quiet(game.pos, move):
            pack(game.pos, game.ply, packed)
            records += memory_of(packed)
        game.play(move)
    return bytes(records)
