"""The quiet positions of a PGN game, labelled with its result."""

import chess

from core.convert import from_chess_move
from core.fen import board_from_fen
from core.jit.records import memory_of
from lab.data.compiled.packing import NO_SCORE, Packed, is_quiet, pack
from lab.data.game import CompiledGame
from lab.data.labels import GAME_RESULTS
from lab.match.positions import parse_move
from lab.stats.pgn import PgnGame

ORTHODOX = ("standard", "chess", "normal", "from position")
CHESS960 = ("chess960", "chess 960", "fischerandom", "fischerrandom", "fischer random")
NOT_DECIDED_BY_PLAY = ("time forfeit", "abandoned", "illegal move", "stalled connection")


def game_positions(pgn: PgnGame, mark: int) -> bytes:
    """Raises ValueError for a game that cannot be used."""
    variant = pgn.tags.get("variant", "").lower() or ORTHODOX[0]
    if variant not in ORTHODOX + CHESS960:
        raise ValueError(f"a game of {variant[:20]!r}")
    if pgn.result not in GAME_RESULTS:
        raise ValueError("a game without a result")
    if (termination := pgn.tags.get("termination", "").lower()) in NOT_DECIDED_BY_PLAY:
        raise ValueError(f"a game that ended by {termination}")
    board = board_from_fen(pgn.tags.get("fen") or chess.STARTING_FEN, variant in CHESS960)
    game, packed, records = CompiledGame(board), Packed(), bytearray()
    packed.game, packed.result, packed.score = mark, GAME_RESULTS[pgn.result], NO_SCORE
    for word in pgn.move_words():
        played = parse_move(board, word)
        move = from_chess_move(game.pos, played)
        if is_quiet(game.pos, move):
            pack(game.pos, game.ply, packed)
            records += memory_of(packed)
        board.push(played)
        game.play(move)
    return bytes(records)
