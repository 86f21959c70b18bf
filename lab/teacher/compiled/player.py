"""A very quick player, to carry games on between labels: one ply, and then a quiescence search.

The engine's own search would take many times as long as the teacher does for a label.
"""

from typing import Annotated

from core.bitboards import KING, NO_PIECE, PAWN, QUEEN, kind_of
from core.exchange import see_at_least, see_value
from core.jit.functions import compiled, inline
from core.jit.intrinsics import multiply_high, multiply_low
from core.jit.records import Array, Pointer, Record, UInt64, Unsigned
from core.make_move import make_move
from core.movegen import add_noisy_moves, generate_moves
from core.moves import NO_MOVE, Move, MoveList, is_promotion, promoted_kind
from core.position import Position, captured_kind, copy_position, in_check, is_noisy, moved_piece
from eval.network.accumulator import (
    Accumulator,
    RefreshCache,
    refresh_accumulator,
    update_accumulator,
)
from eval.network.inference import network_score
from eval.network.weights import Weights

DEEPEST = 24
MATED = -20_000
NOISE = 24  # in centipawns, added to each move's score
URGE_TO_PROGRESS = 3  # in centipawns for each ply without a capture or a pawn move
FUTILITY_MARGIN = 200
LEAD_FOR_HALF_THE_MOVES = 200
RANDOM_TRIES = 6

# Knuth's linear congruential generator. Only its upper bits are used, as the lower are poor.
MULTIPLIER, INCREMENT = Unsigned(6364136223846793005), Unsigned(1442695040888963407)


class Frame(Record):
    pos: Position
    moves: MoveList
    best_move: Move  # as the last quiescence search here found it; none for standing pat


class QuickPlayer(Record):
    accumulators: Annotated[Array[Accumulator], DEEPEST + 1]  # first, to be aligned
    cache: RefreshCache
    frames: Annotated[Array[Frame], DEEPEST + 1]  # by ply from the game's position
    network: Pointer[Weights]
    random_state: UInt64
    urge_to_walk: int  # in centipawns, for moving the king


@inline
def random_below(player: QuickPlayer, count: int) -> int:
    player.random_state = multiply_low(player.random_state, MULTIPLIER) + INCREMENT
    return multiply_high(player.random_state, count)


@compiled
def set_position(player: QuickPlayer, pos: Position) -> None:
    copy_position(player.frames[0].pos, pos)
    refresh_accumulator(player.network[0], player.cache, pos, player.accumulators[0])


@compiled
def step(player: QuickPlayer, ply: int, move: Move) -> None:
    """Set up the frame at the next ply."""
    before, after = player.frames[ply].pos, player.frames[ply + 1].pos
    make_move(before, move, after)
    old, new = player.accumulators[ply], player.accumulators[ply + 1]
    update_accumulator(player.network[0], player.cache, before, move, after, old, new)


@inline
def static_score(player: QuickPlayer, ply: int) -> int:
    return network_score(player.network[0], player.frames[ply].pos, player.accumulators[ply])


@compiled
def quiescence_score(player: QuickPlayer, ply: int, alpha: int, beta: int) -> int:
    """Try the captures that lose no material, or in check the evasions until one saves the king."""
    frame = player.frames[ply]
    pos, moves = frame.pos, frame.moves
    frame.best_move, moves.count = NO_MOVE, 0
    stand_pat = best = MATED if in_check(pos) and ply < DEEPEST else static_score(player, ply)
    if best >= beta or ply == DEEPEST:
        return best
    if in_check(pos):
        generate_moves(pos, moves)
    else:
        add_noisy_moves(pos, moves)
    while moves.count and best < beta:
        move = take_greediest(pos, moves)
        if best > MATED:
            is_futile = (
                not in_check(pos) and stand_pat + gain_of(pos, move) < alpha - FUTILITY_MARGIN
            )
            if is_futile or not is_noisy(pos, move):
                break
            if not see_at_least(pos, move, 0):
                continue
        step(player, ply, move)
        score = -quiescence_score(player, ply + 1, -beta, -max(alpha, best))
        if score > best:
            best, frame.best_move = score, move
    return best


@inline
def gain_of(pos: Position, move: Move) -> int:
    is_queening = is_promotion(move) and promoted_kind(move) == QUEEN
    return see_value(captured_kind(pos, move)) + is_queening * see_value(QUEEN)


@inline
def take_greediest(pos: Position, moves: MoveList) -> Move:
    best = 0
    for index in range(1, moves.count):
        if gain_of(pos, moves.moves[index]) > gain_of(pos, moves.moves[best]):
            best = index
    move = moves.moves[best]
    moves.count -= 1
    moves.moves[best] = moves.moves[moves.count]
    return move


@compiled
def random_safe_move(player: QuickPlayer, ply: int) -> Move:
    """Return a move that loses no material at once, if a few tries find one, or else none."""
    pos, moves = player.frames[ply].pos, player.frames[ply].moves
    generate_moves(pos, moves)
    for _ in range(min(moves.count, RANDOM_TRIES)):
        move = moves.moves[random_below(player, moves.count)]
        if see_at_least(pos, move, 0):
            return move
    return NO_MOVE


@compiled
def choose_move(player: QuickPlayer, lead: int) -> Move:
    """Return a good move in the game's position, or none if there is no move.

    The side that leads overlooks some of its quiet moves, since level games teach the most.
    """
    pos, moves = player.frames[0].pos, player.frames[0].moves
    generate_moves(pos, moves)
    best_move, best = NO_MOVE, 2 * MATED
    while moves.count:
        index = random_below(player, moves.count)
        move, moves.count = moves.moves[index], moves.count - 1
        moves.moves[index] = moves.moves[moves.count]
        is_overlooked = random_below(player, LEAD_FOR_HALF_THE_MOVES + max(lead, 0)) < lead
        is_skipped = (is_overlooked and not is_noisy(pos, move)) or not see_at_least(pos, move, 0)
        if is_skipped and best_move != NO_MOVE:
            continue
        bonus = random_below(player, NOISE) + urge_for(player, pos, move)
        step(player, 0, move)
        score = bonus - quiescence_score(player, 1, MATED, bonus - best)
        if score > best:
            best_move, best = move, score
    return best_move


@inline
def urge_for(player: QuickPlayer, pos: Position, move: Move) -> int:
    """Return a move's bonus. Without it, most games would be shuffled to an early draw."""
    kind = kind_of(moved_piece(pos, move))
    if kind == PAWN or captured_kind(pos, move) != NO_PIECE:
        return URGE_TO_PROGRESS * pos.halfmove_clock
    return player.urge_to_walk if kind == KING else 0
