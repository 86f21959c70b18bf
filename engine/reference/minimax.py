"""Minimax, and alpha-beta, for any game in which two players take turns.

One player, MAX, wants the value high. The other, MIN, wants it low.
"""

import math
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

Move = TypeVar("Move")


class TwoPlayerGame(Protocol[Move]):
    """A game at some point in its course."""

    def moves(self) -> Sequence[Move]:
        """Return the moves in the order to try them. There are none once the game is over."""

    def play(self, move: Move) -> None: ...

    def undo(self) -> None: ...

    def is_max_to_move(self) -> bool: ...

    def value(self) -> float:
        """Return the result for MAX if the game is over, and otherwise a guess at it."""


class Verdict(NamedTuple, Generic[Move]):
    value: float
    line: tuple[Move, ...]  # the play that leads to it


# Is told what each move turned out to be worth, and the alpha and beta it was searched with.
Watcher = Callable[[float, float, float], None]


def minimax(game: TwoPlayerGame[Move], depth: int, watch: Watcher | None = None) -> Verdict[Move]:
    """Try every move, and take the one that is best for the player whose turn it is."""
    moves = game.moves() if depth > 0 else ()
    if not moves:
        return Verdict(game.value(), ())
    verdicts = []
    for move in moves:
        game.play(move)
        reply = minimax(game, depth - 1, watch)
        if watch:
            watch(reply.value, -math.inf, math.inf)
        game.undo()
        verdicts.append(Verdict(reply.value, (move, *reply.line)))
    choose = max if game.is_max_to_move() else min
    return choose(verdicts, key=lambda verdict: verdict.value)


def alpha_beta(
    game: TwoPlayerGame[Move],
    depth: int,
    alpha: float = -math.inf,
    beta: float = math.inf,
    watch: Watcher | None = None,
) -> Verdict[Move]:
    """Return minimax's answer, without trying the moves that cannot change it.

    By choosing otherwise further up, MAX can be sure of `alpha` and MIN of `beta`. Once the two
    meet, one of the players will not let the game come here, and the other moves do not matter.
    A value outside the window is therefore only a bound.
    """
    moves = game.moves() if depth > 0 else ()
    if not moves:
        return Verdict(game.value(), ())
    is_max, verdicts = game.is_max_to_move(), []
    for move in moves:
        game.play(move)
        reply = alpha_beta(game, depth - 1, alpha, beta, watch)
        if watch:
            watch(reply.value, alpha, beta)
        game.undo()
        verdicts.append(Verdict(reply.value, (move, *reply.line)))
        if is_max:
            alpha = max(alpha, reply.value)
        else:
            beta = min(beta, reply.value)
        if alpha >= beta:
            break
    choose = max if is_max else min
    return choose(verdicts, key=lambda verdict: verdict.value)
