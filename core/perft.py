"""Perft: counts the leaves of the move tree, to check and to time the move generator."""

from collections.abc import Callable, Iterator
from typing import Annotated

from core.jit.functions import exported
from core.jit.records import Array, Record
from core.make_move import make_move
from core.movegen import generate_moves
from core.moves import Move, MoveList
from core.position import Position, copy_position

MAX_PERFT_DEPTH = 64
DEPTH_OF_ONE_CALL = 4  # a compiled call cannot be interrupted, so each is kept short


class PerftStack(Record):
    """Perft keeps its state here, indexed by the depth that is left."""

    positions: Annotated[Array[Position], MAX_PERFT_DEPTH + 1]
    moves: Annotated[Array[MoveList], MAX_PERFT_DEPTH + 1]


@exported
def count_leaves(stack: PerftStack, depth: int) -> int:
    if depth == 0:
        return 1
    pos, moves = stack.positions[depth], stack.moves[depth]
    generate_moves(pos, moves)
    if depth == 1:
        return moves.count
    leaves = 0
    for index in range(moves.count):
        make_move(pos, moves.moves[index], stack.positions[depth - 1])
        leaves += count_leaves(stack, depth - 1)
    return leaves


def leaves_by_move(
    pos: Position, depth: int, is_stopped: Callable[[], bool] = lambda: False
) -> Iterator[tuple[Move, int]]:
    """Yield each legal move with its count ("divide"), until stopped. The depth is at least 1."""
    stack = PerftStack()
    copy_position(stack.positions[depth], pos)

    def branches(depth: int) -> Iterator[tuple[Move, int]]:
        pos, moves = stack.positions[depth], stack.moves[depth]
        generate_moves(pos, moves)
        for index in range(moves.count):
            make_move(pos, moves.moves[index], stack.positions[depth - 1])
            if depth - 1 <= DEPTH_OF_ONE_CALL:
                leaves = count_leaves(stack, depth - 1)
            else:
                leaves = sum(count for _, count in branches(depth - 1))
            if is_stopped():
                return
            yield moves.moves[index], leaves

    return branches(depth)
