"""Plays games from random openings, and keeps their quiet positions with score and result."""

from core.bitboards import WHITE
from core.jit.records import memory_of
from lab.data.batches import GameBatch, GameSeed, random_opening
from lab.data.compiled.packing import (
    BLACK_WINS,
    DRAW,
    WHITE_WINS,
    Packed,
    is_quiet,
    pack,
)
from lab.data.game import CompiledGame
from lab.data.kernel import DATA_KERNEL
from lab.data.players import Player, PlayerSpec
from lab.data.position_file import game_mark
from lab.jobs.workspace import Workspace

GAMES_IN_BATCH = 4  # they share the engine's memory, which takes longer to clear than a move
LOPSIDED_START = 500
LARGEST_KEPT_SCORE = 5000  # beyond it lie mates and proven wins
WON_SCORE, WON_PLIES = 1000, 6
DRAWN_SCORE, DRAWN_PLIES, DRAWN_FROM_PLY = 10, 20, 80


def play_batch(workspace: Workspace, batch: GameBatch[PlayerSpec]) -> bytes:
    DATA_KERNEL.load()
    with batch.spec.player(workspace) as player:
        player.forget()
        return b"".join(labelled_game(player, seed) for seed in batch.games)


def labelled_game(player: Player, seed: GameSeed) -> bytes:
    """Play a game and return its packed positions, or none if the opening has decided it."""
    game = random_opening(seed)
    kept: list[Packed] = []
    scores: list[int | None] = []
    while (result := game.result()) is None and (result := adjudication(game, scores)) is None:
        move, score = player.choose(game)
        if score is not None and game.pos.side != WHITE:
            score = -score
        if not scores and abs(score or 0) > LOPSIDED_START:
            return b""
        if score is not None and abs(score) <= LARGEST_KEPT_SCORE and is_quiet(game.pos, move):
            kept.append(Packed())
            pack(game.pos, game.ply, kept[-1])
            kept[-1].score = score
        scores.append(score)
        game.play(move)
    for packed in kept:
        packed.result, packed.game = result, game_mark(seed.number)
    return b"".join(map(memory_of, kept))


def adjudication(game: CompiledGame, scores: list[int | None]) -> int | None:
    """Return a result if the game has no more to teach. `scores` are White's, one for each ply."""
    if len(scores) >= WON_PLIES and abs(scores[-1] or 0) >= WON_SCORE:
        recent = [score or 0 for score in scores[-WON_PLIES:]]
        if min(recent) >= WON_SCORE or max(recent) <= -WON_SCORE:
            return WHITE_WINS if recent[0] > 0 else BLACK_WINS
    is_stuck = game.ply >= DRAWN_FROM_PLY and game.pos.halfmove_clock >= DRAWN_PLIES
    if is_stuck and all(abs(score or 0) <= DRAWN_SCORE for score in scores[-DRAWN_PLIES:]):
        return DRAW
    return None
