"""Plays a game, and has the teacher label positions like those that a search would score in it.

A search spends its time a few arbitrary moves away from the game. So a sample is the end of a
short random walk from a position of the game. Half of the walks go on through their captures to a
quiet position; the rest do not, as a search also evaluates positions with pieces hanging.
"""

from typing import Annotated

from core.bitboards import WHITE
from core.jit.functions import compiled, exported, inline
from core.jit.intrinsics import divide, popcount
from core.jit.records import Array, Pointer, Record
from core.moves import NO_MOVE
from core.position import (
    Position,
    copy_position,
    has_insufficient_material,
    in_check,
    occupied_squares,
)
from eval.endings import can_mate_bare_king
from lab.data.compiled.packing import NO_RESULT, Packed, pack
from lab.teacher.compiled.inference import Teacher, teacher_score
from lab.teacher.compiled.player import (
    MATED,
    QuickPlayer,
    choose_move,
    quiescence_score,
    random_below,
    random_safe_move,
    set_position,
    static_score,
    step,
)

MOST_SAMPLES = 2048  # of one game
LONGEST_WALK = 6  # in plies
HALF_KEPT_AT = 500  # the score at which half of the samples are dropped
LUCKIEST = 1 << 16
LEVEL, DECIDED = 200, 700  # scores, in centipawns
MOST_TAKEBACKS = 4
STUCK_PLIES = 30  # without a capture or a pawn move; more positions would be much the same
ENDING = 14  # pieces; with no more, the player may take a dead draw for a win
LARGEST_LABEL = 5000


class Sampler(Record):
    player: QuickPlayer  # first, to be aligned
    teacher: Pointer[Teacher]
    pawn: int  # in the teacher's units
    last_level: Position
    count: int
    samples: Annotated[Array[Packed], MOST_SAMPLES]


@exported
def sample_game(sampler: Sampler, start: Position, ply: int, random_plies: int) -> None:
    """Play one game and fill `samples`. The caller gives them the game's number.

    Play so shallow is soon decided by a blunder. To reach level endings, the game then goes back
    to its last level position, from where chance takes it another way.
    """
    player, pos = sampler.player, sampler.player.frames[0].pos
    set_position(player, start)
    for _ in range(random_plies):
        ply += advance(player, random_safe_move(player, 0))
    copy_position(sampler.last_level, pos)
    sampler.count, takebacks, level_ply = 0, 0, ply
    while pos.halfmove_clock < STUCK_PLIES and not has_insufficient_material(pos):
        lead = quiescence_score(player, 0, MATED, -MATED)
        if abs(lead) > LEVEL and is_quiet_ending(player):
            lead = max(-abs(lead), min(teacher_label(sampler, pos), abs(lead)))
        if abs(lead) <= LEVEL:
            copy_position(sampler.last_level, pos)
            level_ply = ply
        for _ in range(1 + random_below(player, 2)):  # more would be quicker, but too alike
            add_sample(sampler, ply)
        is_decided = abs(lead) > DECIDED or can_mate_bare_king(pos)
        if not is_decided and advance(player, choose_move(player, lead)):
            ply += 1
        elif takebacks < MOST_TAKEBACKS:
            set_position(player, sampler.last_level)
            ply, takebacks = level_ply, takebacks + 1
        else:
            break


@inline
def is_quiet_ending(player: QuickPlayer) -> bool:
    """Tell whether the teacher can judge the game's position, after its quiescence search."""
    frame = player.frames[0]
    return is_ending(frame.pos) and frame.best_move == NO_MOVE and not in_check(frame.pos)


@inline
def is_ending(pos: Position) -> bool:
    return popcount(occupied_squares(pos)) <= ENDING


@inline
def advance(player: QuickPlayer, move: int) -> bool:
    """Play a move in the game, if there is one."""
    if move == NO_MOVE:
        return False
    step(player, 0, move)
    set_position(player, player.frames[1].pos)
    return True


@compiled
def add_sample(sampler: Sampler, game_ply: int) -> None:
    """Label the end of a random walk. The more lopsided it is, the likelier it is dropped."""
    player = sampler.player
    ply = random_walk(player, 1 + random_below(player, LONGEST_WALK))
    if random_below(player, 2):
        ply = quiet_leaf(player, ply)
    pos = player.frames[ply].pos
    if in_check(pos) or can_mate_bare_king(pos) or has_insufficient_material(pos):
        return  # the network never scores these

    luck = random_below(player, LUCKIEST)
    is_level = is_level_enough(static_score(player, ply), luck)
    if sampler.count == MOST_SAMPLES or not (is_level or is_ending(pos)):
        return
    label = teacher_label(sampler, pos)
    if is_level or is_level_enough(label, luck):
        packed = sampler.samples[sampler.count]
        pack(pos, game_ply + ply, packed)
        packed.score, packed.result = label if pos.side == WHITE else -label, NO_RESULT
        sampler.count += 1


@inline
def is_level_enough(score: int, luck: int) -> bool:
    """With random `luck`, this holds with a chance of 1 / (1 + (score / HALF_KEPT_AT) ** 2)."""
    return (LUCKIEST - luck) * score * score <= luck * HALF_KEPT_AT * HALF_KEPT_AT


@inline
def random_walk(player: QuickPlayer, plies: int) -> int:
    """Play up to so many random safe moves, and return the ply that is reached."""
    for ply in range(plies):
        move = random_safe_move(player, ply)
        if move == NO_MOVE:
            return ply
        step(player, ply, move)
    return plies


@inline
def quiet_leaf(player: QuickPlayer, ply: int) -> int:
    """Follow the quiescence search's principal variation, and return the ply of its leaf."""
    while True:
        quiescence_score(player, ply, MATED, -MATED)
        if player.frames[ply].best_move == NO_MOVE:
            return ply
        step(player, ply, player.frames[ply].best_move)
        ply += 1


@inline
def teacher_label(sampler: Sampler, pos: Position) -> int:
    """Return the teacher's score in centipawns, for the side to move."""
    score = divide(100 * teacher_score(sampler.teacher[0], pos), sampler.pawn)
    return max(-LARGEST_LABEL, min(score, LARGEST_LABEL))
