"""Iterative deepening: search to depth 1, then 2, and so on, each ordering the moves for the next.

This is plain Python around the compiled search, which it calls a few times for each depth.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from core.convert import legal_moves
from core.jit.records import zero
from core.moves import NO_MOVE, Move
from core.position import Position, copy_position
from core.zobrist import Key
from engine.search.alphabeta import search_root
from engine.search.scores import (
    EXACT,
    INFINITE,
    KNOWN_WIN,
    LOWER_BOUND,
    UPPER_BOUND,
    Score,
    bound_of,
    is_decisive,
)
from engine.search.transposition import tt_key_of
from engine.search.worker import Worker
from eval.network.accumulator import refresh_accumulator
from eval.pst import pst_sum

FIRST_ASPIRATION_DEPTH = 4
NO_NODE_LIMIT = 2**62
NODES_FOR_FIRST_DEPTH = 3000  # searched whatever the limits, so that any move is a sane one


class Variation(NamedTuple):
    """A principal variation with its score, in the compiled moves."""

    moves: tuple[Move, ...]
    score: Score
    bound: int
    depth: int
    selective_depth: int


def set_root(worker: Worker, pos: Position, earlier_keys: Sequence[Key]) -> None:
    """Get a worker ready for a new search, without a limit on its nodes."""
    root = worker.stack[0]
    copy_position(root.pos, pos)
    root.tt_key = tt_key_of(pos.key, pos.halfmove_clock)
    worker.tt.salt = 0 if worker.is_selective else pos.key  # minimax trusts only its own entries
    root.pst = pst_sum(worker.evaluator, pos)
    if worker.has_network:
        refresh_accumulator(worker.network[0], worker.refresh_cache, pos, worker.accumulators[0])
    worker.accumulated_plies = 1
    root.reversible_plies = worker.game_plies = len(earlier_keys)
    root.killer, worker.stack[1].cutoff_count = NO_MOVE, 0
    for index, key in enumerate([*earlier_keys, pos.key]):
        worker.keys[index] = key
    worker.must_stop = worker.has_stopped = False
    worker.nodes, worker.node_limit = 0, NO_NODE_LIMIT
    worker.probing.hits = 0
    zero(worker.root)


def deepen(
    worker: Worker, ranks: dict[Move, int], max_depth: int, line_count: int = 1
) -> Iterator[list[Variation]]:
    """Yield the best lines whenever more is known of them, until the worker is stopped.

    `ranks` has the moves to choose from. One of a higher rank comes first, whatever its score.
    Several lines are yielded only together, each exact and all of one depth.
    """
    line_count = min(line_count, len(ranks))
    previous: list[Variation] = []
    for depth in range(1, max_depth + 1):
        worker.nodes_assured = NODES_FOR_FIRST_DEPTH * line_count if depth == 1 else 0
        lines: list[Variation] = []
        unlisted = dict(ranks)
        while len(lines) < line_count and not worker.has_stopped:
            if depth == 1 or line_count > 1:
                _offer_best_ranked(worker, unlisted)
            expected = next((line for line in previous if line.moves[0] in unlisted), None)
            for line in aspiration_search(worker, depth, expected):
                if line.bound == EXACT:
                    lines.append(line)
                    del unlisted[line.moves[0]]
                elif line_count == 1:
                    yield [line]
        if len(lines) == line_count or (lines and not previous):
            previous = sorted(lines, key=lambda line: (-ranks[line.moves[0]], -line.score))
            yield previous
        if worker.has_stopped:
            return


def _offer_best_ranked(worker: Worker, ranks: dict[Move, int]) -> None:
    best_rank, offered = max(ranks.values()), worker.root.moves
    moves = [move for move, rank in ranks.items() if rank == best_rank]
    offered.count = len(moves)
    worker.root.has_all_moves = len(moves) == len(legal_moves(worker.stack[0].pos))
    for index, move in enumerate(moves):
        offered.moves[index] = move


def aspiration_search(
    worker: Worker, depth: int, expected: Variation | None
) -> Iterator[Variation]:
    """Aspiration windows: search close around the expected score, which cuts off more.

    After a fail high or fail low, it yields the bound and widens the window; last it yields the
    exact line. A search that is stopped still yields the best of the root moves that it has
    finished, as a bound: another may be better.
    """
    root, margin = worker.stack[0], worker.tunables.aspiration_window
    alpha, beta = -INFINITE, INFINITE
    if expected and depth >= FIRST_ASPIRATION_DEPTH and not is_decisive(expected.score):
        alpha, beta = expected.score - margin, expected.score + margin
    moves = expected.moves if expected else (NO_MOVE,)
    worker.selective_depth = reduction = 0
    while True:
        worker.root.first_move = moves[0]
        score = search_root(worker, max(depth - reduction, 1), alpha, beta)
        if root.pv_length:
            moves = tuple(islice(root.pv, root.pv_length))
            score = worker.root.score
        elif worker.has_stopped:
            return
        bound = LOWER_BOUND if worker.has_stopped else bound_of(score, alpha, beta)
        yield Variation(moves, score, bound, depth, worker.selective_depth)
        if bound == EXACT or worker.has_stopped:
            return
        margin += margin // 2
        if bound == UPPER_BOUND:
            alpha, beta = max(score - margin, -INFINITE), (alpha + beta + 1) // 2
            reduction = 0
        else:
            beta = min(score + margin, INFINITE)
            # The move is good, and how good matters less. But a mate needs its whole line.
            is_reduced = worker.is_selective and abs(score) < KNOWN_WIN
            reduction = min(reduction + 1, worker.tunables.aspiration_reduction_limit) * is_reduced
