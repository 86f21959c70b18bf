"""FEN and UCI text for compiled positions, many times as fast as by way of python-chess."""

import ctypes
import functools

import chess

from core.bitboards import BLACK, KING, WHITE, piece_of
from core.convert import to_chess_move
from core.jit.records import memory_of
from core.moves import Move
from core.position import NO_EN_PASSANT, Position
from lab.data.compiled.packing import MAX_HALFMOVE_CLOCK, Packed, pack, set_up

LETTERS = b"1PNBRQK??pnbrqk?"  # by piece
TO_LETTERS = bytes.maketrans(bytes(range(len(LETTERS))), LETTERS)
TO_PIECES = bytes.maketrans(LETTERS, bytes(range(len(LETTERS))))
EXPANSION = str.maketrans({str(count): "1" * count for count in range(2, 9)})
EN_PASSANT_SQUARES = {"-": NO_EN_PASSANT} | {name: n for n, name in enumerate(chess.SQUARE_NAMES)}
EMPTY_RUNS = [("1" * length, str(length)) for length in range(8, 1, -1)]
USUAL_RIGHTS = {(chess.E1, chess.H1): "K", (chess.E1, chess.A1): "Q"}


class FenPacker:
    """Turns the fields of a FEN into a record without labels. The data kernel must be loaded."""

    def __init__(self) -> None:
        self._pos, self._packed, self._board = Position(), Packed(), (ctypes.c_uint8 * 64)()
        self._packed_bytes, self._board_bytes = memory_of(self._packed), memory_of(self._board)

    def pack(
        self, placement: str, turn: str, rights: str, passed: str, clock: str, move_number: str
    ) -> memoryview:
        """Return the record, which is valid until the next call. Raises ValueError."""
        ranks = placement.translate(EXPANSION).split("/")[::-1]
        if set(map(len, ranks)) != {8}:
            raise ValueError("a rank of the FEN does not have eight squares")
        self._board_bytes[:] = "".join(ranks).encode().translate(TO_PIECES)
        rooks = 0
        if rights != "-":
            last_rank, first_rank = placement.partition("/")[0], placement.rpartition("/")[2]
            rooks = _castling_rooks(rights, last_rank, first_rank)
        side, en_passant = "wb".index(turn), EN_PASSANT_SQUARES[passed]
        if not set_up(self._pos, self._board, side, rooks, en_passant):
            raise ValueError("an impossible position")
        self._pos.halfmove_clock = min(int(clock or 0), MAX_HALFMOVE_CLOCK)
        pack(self._pos, 2 * max(int(move_number or 1) - 1, 0), self._packed)
        return self._packed_bytes


@functools.lru_cache(maxsize=1 << 14)
def _castling_rooks(rights: str, last_rank: str, first_rank: str) -> int:
    """Read the rights as Chess960's if that explains them all, and else as perhaps left over."""
    fen = f"{last_rank}/8/8/8/8/8/8/{first_rank} w {rights} -"
    rooks = chess.Board(fen, chess960=True).clean_castling_rights()
    if rooks.bit_count() == len(rights) or not set(rights) <= set("KQkq"):
        return rooks
    return chess.Board(fen).clean_castling_rights()


def fen_of(pos: Position, ply: int) -> str:
    """Write a FEN. Castling rights that only Chess960 has are given as the rook's file."""
    board = bytes(memory_of(pos.board))
    letters = board.translate(TO_LETTERS).decode()
    placement = "/".join([letters[start : start + 8] for start in range(56, -1, -8)])
    for run, digit in EMPTY_RUNS:
        placement = placement.replace(run, digit)
    rights = "-"
    if rooks := pos.castling_rooks:
        white_king, black_king = (board.index(piece_of(color, KING)) for color in (WHITE, BLACK))
        rights = _rights(white_king, rooks & 255) + _rights(black_king & 7, rooks >> 56).lower()
    passed = "-" if pos.en_passant == NO_EN_PASSANT else chess.SQUARE_NAMES[pos.en_passant]
    return f"{placement} {'wb'[pos.side]} {rights} {passed} {pos.halfmove_clock} {ply // 2 + 1}"


@functools.cache
def _rights(king: int, rooks: int) -> str:
    return "".join(
        USUAL_RIGHTS.get((king, rook), "ABCDEFGH"[rook]) for rook in chess.scan_reversed(rooks)
    )


@functools.cache
def uci_of(move: Move, chess960: bool = False) -> str:
    return to_chess_move(move, chess960).uci()
