"""PV leaves give many labels from one search: the last position of each of the best lines.

A line's score is what the engine's evaluation made of its last position, which is kept if it is
quiet. Most of a shallow search's cost is in starting it, so sixteen lines take only about four
times as long as one.
"""

import functools
from collections.abc import Iterator

from core.bitboards import WHITE
from core.convert import written_move
from core.jit.records import memory_of
from core.moves import MAX_MOVES, MoveList, add_move
from lab.data.batches import GameBatch, GameSeed, random_opening
from lab.data.compiled.leaves import ILLEGAL, KEPT, PvLeaf, pack_pv_leaf
from lab.data.compiled.packing import NO_RESULT
from lab.data.game import CompiledGame
from lab.data.kernel import DATA_KERNEL
from lab.data.labelling import LARGEST_KEPT_SCORE
from lab.data.notation import fen_of
from lab.data.players import PlayerSpec, UciPlayer, checked_move, parsed_move
from lab.data.position_file import game_mark
from lab.data.sparring import Sparring
from lab.jobs.workspace import Workspace
from lab.uci.process import EngineError
from lab.uci.search import ScoredPv

EVEN, DECIDED, WON = 200, 400, 1200
GAMES_FOR_ONE_PLAYED_OUT = 12  # until it is won, and not just decided
MOST_TAKEBACKS = 10
STUCK_PLIES = 24  # without a capture or pawn move; more positions would be much the same


def label_batch(workspace: Workspace, batch: GameBatch[PlayerSpec]) -> bytes:
    spec = batch.spec
    DATA_KERNEL.load()
    with spec.player(workspace) as labeller, workspace.borrow(Sparring, Sparring) as sparring:
        assert isinstance(labeller, UciPlayer)
        labeller.forget()
        sparring.forget()
        return b"".join(
            record
            for seed in batch.games
            for record in pv_leaves(labeller, sparring, spec.skip, seed)
        )


def pv_leaves(
    labeller: UciPlayer, sparring: Sparring, skip: int, seed: GameSeed
) -> Iterator[bytes]:
    """Yield one game's PV leaves. After each of the engine's moves, `skip` plies have no labels.

    Play so shallow is soon decided by a blunder. To reach even endings, the game then goes back
    to its last even position, and on with the engine's next best move.
    """
    game, leaf, number = random_opening(seed), PvLeaf(), seed.number
    leaf.packed.result, leaf.packed.game = NO_RESULT, game_mark(number)  # no game goes through them
    last_even: CompiledGame | None = None
    other_lines: list[ScoredPv] = []
    takebacks, largest_lead = 0, DECIDED if number % GAMES_FOR_ONE_PLAYED_OUT else WON
    while goes_on(game):
        (move, score), lines = labeller.analyse(game)
        sign, lead = 1 if game.pos.side == WHITE else -1, abs(score or 0)
        for line in lines:
            if is_kept(game, line, leaf):
                leaf.packed.score = sign * line.centipawns
                yield bytes(memory_of(leaf.packed))
        whites_lead = sign * (score or 0)
        if lead <= EVEN:
            last_even, other_lines = game.copy(), lines[1:]
        elif not last_even:  # the opening has decided the game
            return
        elif lead > largest_lead:
            if not other_lines or takebacks == MOST_TAKEBACKS:
                return
            game, whites_lead, takebacks = last_even.copy(), 0, takebacks + 1
            move = checked_move(game, other_lines.pop(0).moves.partition(" ")[0])
        game.play(move)
        for _ in range(skip):
            if goes_on(game):
                game.play(sparring.move(game, whites_lead))


def goes_on(game: CompiledGame) -> bool:
    return game.result() is None and game.pos.halfmove_clock < STUCK_PLIES


def is_kept(game: CompiledGame, line: ScoredPv, leaf: PvLeaf) -> bool:
    """Pack the line's leaf, and tell whether to keep it. A score of 0 is often a repetition."""
    if not 0 < abs(line.centipawns) <= LARGEST_KEPT_SCORE:
        return False
    verdict = pack_pv_leaf(game.pos, game.ply, _moves_in(line.moves), leaf)
    if verdict == ILLEGAL:
        raise EngineError(
            f"gave the illegal line {line.moves[:40]!r} in {fen_of(game.pos, game.ply)}"
        )
    return verdict == KEPT


@functools.lru_cache(maxsize=20_000)
def _moves_in(text: str) -> MoveList:
    moves = MoveList()
    for word in text.split()[:MAX_MOVES]:
        add_move(moves, written_move(parsed_move(word)))
    return moves
